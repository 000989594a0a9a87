"""Matching values to known categories, however they arrived."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal, InvalidOperation
from typing import Any, cast

import numpy as np
import pandas as pd

from knnviz.text import counted, exact_text, listed, quoted

_TRUTHS = {"true": Decimal(1), "false": Decimal(0)}


def match_categories(values: Iterable[Any], known: Iterable[Any]) -> np.ndarray:
    """For each value, the position of the known category that it stands for, or -1. Both must be distinct.

    A value matches as it is; or else as the same number or truth (1, 1.0 and "1"; True and "True"); or else as the
    same word, whatever its case or closing dot. It is matched in those ways only if just one category fits.
    """
    given, categories = _as_index(values), _as_index(known)
    positions = categories.get_indexer(given)
    keys: tuple[Callable[[Any], Hashable], ...] = (_as_number, _as_word)
    for key in keys:
        if len(unmatched := np.flatnonzero(positions < 0)):
            known_keys = [key(category) for category in categories]
            counts = Counter(known_keys)
            places = {each: i for i, each in enumerate(known_keys) if counts[each] == 1}
            positions[unmatched] = [places.get(key(given[i]), -1) for i in unmatched]
    return positions


def match_names(wanted: Iterable[Any], given: Iterable[Any]) -> dict[Any, Any]:
    """For each wanted column that is there, its given name: the same, or else the only one in another case."""
    wanted, given = list(wanted), list(given)
    exact = set(wanted) & set(given)
    spare: dict[str, list[Any]] = {}
    for name in given:
        if name not in exact:
            spare.setdefault(" ".join(str(name).split()).casefold(), []).append(name)
    folded = {name: " ".join(str(name).split()).casefold() for name in wanted if name not in exact}
    rivals = Counter(folded.values())
    alike = {
        name: spare[key][0] for name, key in folded.items() if rivals[key] == len(spare.get(key, ())) == 1
    }
    return {name: name for name in exact} | alike


def describe_unseen(cells: pd.Series, *, is_target: bool = False) -> str:
    """A sentence about the cells of a column whose categories are not among the training rows."""
    values = [exact_text(value) for value in cells.astype(object).value_counts().index]
    has = f"{counted(len(cells), 'row')} {'has' if len(cells) == 1 else 'have'}"
    what = "a label that training never saw, so it is never predicted"
    if not is_target:
        what = "a category that training never saw, so it matches no neighbour"
    return f"In {quoted(cells.name)}, {has} {what}: {listed(values)}."


def tidy(text: str) -> str:
    """Text with plain characters and single spaces, and without a closing dot or a whole number's `.0`."""
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    return re.sub(r"^(-?\d+)\.0+$", r"\1", plain).removesuffix(".") or text


def is_genotype(word: str) -> bool:
    """Whether the case of a word such as `aa` or `a/a bb` carries its meaning."""
    return re.fullmatch(r"(?:([a-z])/?\1 ?)+", word.casefold()) is not None


def _as_index(values: Iterable[Any]) -> pd.Index:
    """An index of objects is used as it is, because it keeps its hash table from one prediction to the next."""
    is_ready = isinstance(values, pd.Index) and values.dtype == object
    return cast(pd.Index, values) if is_ready else pd.Index(list(values), dtype=object)


def _as_number(value: Any) -> Hashable:
    text = str(value).strip()
    try:
        number = _TRUTHS[text.lower()] if text.lower() in _TRUTHS else Decimal(text)
    except InvalidOperation:
        return text
    return number if number.is_finite() and "_" not in text else text


def _as_word(value: Any) -> Hashable:
    word = tidy(str(value))
    return word if is_genotype(word) else word.casefold()
