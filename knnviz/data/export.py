"""Tables as CSV that a spreadsheet opens safely."""

import pandas as pd

from knnviz.data.dataset import holds_numbers
from knnviz.data.io.names import unique_names

# What a spreadsheet would run: a cell that starts like a formula and is not just a signed number.
FORMULA_START = r"\s*[=@+-]|[\t\r]"
_SIGNED_NUMBER = r" *[+-]\d*\.?\d+"
# What would do more than show a wrong value: a formula proper, or a sign before a function, a command or a link.
_HARMFUL = r"^\s*(?:=|[@+-](?s:.*)(?:[A-Za-z][\w.]*\s*\(|[|!]))"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text like a formula gets a leading ', which the reader takes off."""
    columns = {
        i: column if holds_numbers(column) else _defused(column)
        for i, (_, column) in enumerate(frame.items())
    }
    return _encoded(pd.DataFrame(columns), _defused(pd.Series(frame.columns)).tolist(), ",")


def cells_as_csv(cells: pd.DataFrame, separator: str) -> bytes:
    """Rows of text, header included, as they are: `+49 30 1234` gets no leading ', but `=A1` still does."""
    columns = {}
    for name, column in cells.reset_index(drop=True).items():
        text = column.astype("str")
        columns[name] = _quoted(text, text.str.contains(_HARMFUL))
    return _encoded(pd.DataFrame(columns), False, separator)


def _encoded(frame: pd.DataFrame, header: list[str] | bool, separator: str) -> bytes:
    return frame.to_csv(index=False, header=header, sep=separator, lineterminator="\r\n").encode("utf-8-sig")


def _defused(column: pd.Series) -> pd.Series:
    text = column.astype("str")
    return _quoted(text, text.str.contains(f"^(?:{FORMULA_START})") & ~text.str.fullmatch(_SIGNED_NUMBER))


def _quoted(text: pd.Series, chosen: pd.Series) -> pd.Series:
    return text.mask(chosen, "'" + text[chosen])


def side_by_side(*tables: pd.DataFrame) -> pd.DataFrame:
    """Tables with one index. A name that comes again gets a number, so that no column is lost."""
    joined = pd.concat(tables, axis=1)
    return joined.set_axis(unique_names(list(map(str, joined.columns)), []), axis=1)
