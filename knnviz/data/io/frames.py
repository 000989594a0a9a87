"""Formats that name and type their own columns: Parquet, Stata, NumPy, ARFF and JSON."""

import io
import json
import re
from typing import Any

import pandas as pd

from knnviz.data.io import limits, vectors
from knnviz.data.io.containers import damage
from knnviz.errors import InputError

_PARQUET = b"PAR1\x15"
_STATA = rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01"
_SPSS = (b"$FL2", b"$FL3")
_ARFF = r"(?:\s*+%.*+)*+\s*+@relation\s"
_JSON = r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*[\[\]]'


def binary_frame(raw: bytes, *, verbatim: bool = False) -> pd.DataFrame | None:
    """None for any other format. `verbatim` keeps whole numbers whole beside a missing one."""
    if raw.startswith(_SPSS):
        raise InputError(
            "The file is an SPSS file, which knnviz cannot read. In SPSS, save it as CSV or .xlsx."
        )
    if raw.startswith(_PARQUET):
        with damage("Parquet file"):
            return _parquet(raw, verbatim)
    if raw.startswith(vectors.NPY):
        with damage(".npy file"):
            return vectors.read_npy(raw)
    if re.match(_STATA, raw):
        with damage("Stata file"):
            frame = pd.read_stata(io.BytesIO(raw))
        # A labelled column may be numbers with a label for one code, which its text will show.
        return frame.astype(dict.fromkeys(frame.select_dtypes("category"), "str"))
    return None


def text_frame(text: str) -> pd.DataFrame | None:
    """None unless the text is ARFF or JSON."""
    text = text.lstrip("\ufeff")
    if re.match(_ARFF, text, re.IGNORECASE):
        return _arff(text)
    return _json(text) if re.match(_JSON, text) else None


def _parquet(raw: bytes, verbatim: bool) -> pd.DataFrame:
    from pyarrow import parquet

    file = parquet.ParquetFile(io.BytesIO(raw))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_unpacked(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
    frame = file.read().to_pandas(types_mapper=pd.ArrowDtype if verbatim else None)
    if isinstance(frame.index, pd.RangeIndex) and frame.index.name is None:
        return frame.reset_index(drop=True)
    return frame.reset_index(allow_duplicates=True)


def _arff(text: str) -> pd.DataFrame:
    # SciPy's reader takes no text attributes, sparse rows or accents. scikit-learn reads OpenML with this one.
    from sklearn.externals import _arff

    try:
        content = _arff.loads(text.replace("\r\n", "\n"))
    except _arff.ArffException as error:  # Its own text fails on a cell with a percent sign.
        cause = error.message.replace("%d", str(error.line), 1).rstrip(".")[:200]
        raise InputError(f"The ARFF file cannot be read: {cause}. Correct that.") from None
    except (ValueError, IndexError):
        raise InputError("The ARFF file is damaged. Save it again, or as CSV.") from None
    names, types = zip(*content["attributes"], strict=True) if content["attributes"] else ((), ())
    limits.check_table(len(content["data"]), len(names))
    frame = pd.DataFrame(content["data"], columns=list(names))
    return frame.astype(
        {name: "category" for name, kind in zip(names, types, strict=True) if isinstance(kind, list)}
    )


def _json(text: str) -> pd.DataFrame:
    lines = [line for line in text.split("\n") if line.strip()]
    one_a_line = len(lines) > 1 and all(line.rstrip().endswith("}") for line in lines[:2])
    try:
        content = [json.loads(line) for line in lines] if one_a_line else json.loads(text)
        return _tabulated(content)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is not valid: {error.msg.lower()}, near {error.doc[error.pos :][:30]!r}."
        ) from None
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise InputError(
            "The JSON holds no table. Give a list of records, with the same keys in each."
        ) from None


def _tabulated(content: Any) -> pd.DataFrame:
    if isinstance(content, dict):
        lists = [
            part for part in content.values() if isinstance(part, list) and part and isinstance(part[0], dict)
        ]
        if len(lists) != 1:
            if not all(isinstance(part, list | dict) for part in content.values()):
                raise ValueError("not columns")
            return pd.DataFrame(content).reset_index(drop=True)  # By column, as pandas writes by default.
        content = lists[0]  # The records, beside facts about them.
    limits.check_table(len(content), 1)
    limits.check_shape(len(content), len({key for record in content for key in record}))
    if not all(isinstance(record, dict) for record in content):
        raise ValueError("not records")
    return pd.json_normalize(content)
