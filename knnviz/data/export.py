"""Tables as CSV that a spreadsheet opens safely."""

import pandas as pd

from knnviz.data.dataset import holds_numbers

# What a spreadsheet would run: a cell that starts like a formula and is not just a signed number.
FORMULA_START = r"\s*[=@+-]|[\t\r]"
_SIGNED_NUMBER = r" *[+-]\d*\.?\d+"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text like a formula gets a leading ', which the reader takes off."""
    columns = {
        i: column if holds_numbers(column) else _defused(column)
        for i, (_, column) in enumerate(frame.items())
    }
    header = _defused(pd.Series(frame.columns)).tolist()
    return pd.DataFrame(columns).to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")


def _defused(column: pd.Series) -> pd.Series:
    text = column.astype("str")
    runs = text.str.contains(f"^(?:{FORMULA_START})") & ~text.str.fullmatch(_SIGNED_NUMBER)
    return text.mask(runs, "'" + text[runs])
