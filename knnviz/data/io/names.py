"""Column names, and what they say about a column."""

import re
from collections.abc import Sequence

from knnviz.text import listed

_ID_WORDS = {"id", "uuid", "guid"}
# `userid`, but not the likes of `acid`, `paid` or `humid`.
_JOINED_ID = re.compile(
    r"(user|cust(omer)?|client|patient|emp(loyee)?|student|member|person|passenger|subject|respondent|account"
    r"|order|product|item|movie|book|row|record|sample|case|session|transaction|loan|house|store|player|obs)id"
)
_NUMBERED = re.compile(r"no|code|key|.*(number|num|nummer|nr|numero|número|numéro|번호|番号|编号)")
_CODE_WORDS = {"zip", "zipcode", "postal", "postcode", "plz", "fips", "phone", "telephone", "isbn", "ssn"}
_QUANTITIES = {
    *("age", "experience", "tenure", "duration", "years", "months", "hours", "minutes"),
    *("height", "weight", "length", "width", "area", "volume", "distance", "mileage", "speed"),
    *("count", "quantity", "population", "price", "salary", "wage", "fare", "rent"),
}
_SIGNED = {
    "change",
    "diff",
    "difference",
    "delta",
    "gain",
    "loss",
    "growth",
    "net",
    "log",
    "ln",
    "z",
    "delay",
    "gap",
}


def words(name: str) -> list[str]:
    """`PassengerId` and `passenger_id` both give `passenger`, `id`."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def says_identifier(name: str) -> bool:
    parts = words(name)
    return parts[0] in _ID_WORDS or parts[-1] in _ID_WORDS or _JOINED_ID.fullmatch(parts[-1]) is not None


def says_numbered(name: str) -> bool:
    """Whether a name ends like `CLIENTNUM` or `Kundennummer`, which a count may do too."""
    return _NUMBERED.fullmatch(words(name)[-1]) is not None


def says_code(name: str) -> bool:
    """Whether digits under this name label something instead of measuring it."""
    parts = [part for part in words(name) if part not in ("code", "number", "no")]
    return says_identifier(name) or (bool(parts) and parts[-1] in _CODE_WORDS)


def unique_names(given: Sequence[str], notes: list[str]) -> list[str]:
    """Name the blanks and number the repeats, never taking a name that the table already uses."""
    reserved, names, repeats = set(given), dict[str, None](), []
    for position, name in enumerate(given):
        base = name or ("index" if position == 0 and any(given) else f"column {position + 1}")
        candidate, copy = base, 1
        while candidate in names or (candidate != name and candidate in reserved):
            copy += 1
            candidate = f"{base} ({copy})"
        names[candidate] = None
        if name and copy > 1:
            repeats.append(candidate)
    if repeats:
        notes.append(f"Repeated column names were numbered: {listed(repeats)}.")
    if any(given) and (blanks := [new for new, old in zip(names, given, strict=True) if not old]):
        notes.append(f"Columns without a name are called {listed(blanks)}.")
    return list(names)


def says_never_negative(name: str) -> bool:
    """Whether a name is that of an age, a size, a count or a price, and not of a change in one."""
    parts = set(words(name))
    return bool(parts & _QUANTITIES) and not parts & _SIGNED
