"""Workbooks and Parquet files."""

import io

import openpyxl
import pandas as pd
import pytest

from knnviz.data.io import limits
from knnviz.data.io.formats import read
from knnviz.data.io.records import ReadOptions
from knnviz.data.loading import load
from knnviz.errors import InputError

ROWS = [["Trees"], [], [None, "size", 2020, 2021], [None, 1.125, 3, 4], [None, 2.375, 5, "#N/A"]]


def workbook(far_cell=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    book.save(file)
    return file.getvalue()


def test_workbook_skips_its_cover_and_title():
    raw = workbook(Cover=[["Read me"]], Data=ROWS, More=[["a"], [1]])
    reading = read(raw, "misnamed.csv", ReadOptions())
    assert (reading.sheets, reading.options.sheet) == (("Cover", "Data", "More"), "Data")
    assert load(raw).table.fillna(0).to_dict("list") == {
        "size": [1.125, 2.375],
        "2020": [3, 5],
        "2021": [4, 0],
    }
    assert load(raw, sheet="More").table.to_dict("list") == {"a": [1]}
    with pytest.raises(InputError, match=r'no sheet "Less".*"Data"'):
        load(raw, sheet="Less")


def test_numbers_typed_as_text_sit_beside_true_numbers():
    rows = [["true", "typed", "grouped"], [1.125, "0,5", "1.250"], [2.375, "1,75", 980], [3, "2,5", "2.000"]]
    assert load(workbook(Data=rows)).table.to_numpy().T.tolist() == [
        [1.125, 2.375, 3],
        [0.5, 1.75, 2.5],
        [1250, 980, 2000],
    ]


def test_far_off_cell_is_refused_before_the_sheet_is_laid_out():
    with pytest.raises(InputError, match="row 900,000 and column 702"):
        load(workbook("ZZ900000", Data=ROWS))


def test_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(InputError, match="unpacks to"):
        load(workbook(Data=ROWS))


def test_parquet_keeps_its_index_as_a_column():
    frame = pd.DataFrame({"size": [1.5, 2.5], "kind": ["a", "b"]}, pd.Index(["p", "q"], name="tree"))
    table = load(frame.to_parquet()).table
    assert table.to_dict("list") == {"tree": ["p", "q"], "size": [1.5, 2.5], "kind": ["a", "b"]}
    assert table.index.equals(pd.RangeIndex(2))


def test_running_out_of_memory_is_not_called_damage(monkeypatch):
    raw = pd.DataFrame({"a": [1.5, 2.5]}).to_parquet()
    monkeypatch.setattr("pyarrow.parquet.ParquetFile.read", lambda file: bytes(2**60))
    with pytest.raises(MemoryError):
        load(raw)


def test_room_for_a_sheet_is_asked_for_before_the_library_would_abort(monkeypatch):
    pd.DataFrame({"a": [1.5, 2.5]}).to_excel(saved := io.BytesIO(), index=False)
    monkeypatch.setattr("knnviz.data.io.binary._BYTES_A_CELL", 2**58)
    with pytest.raises(MemoryError):
        load(saved.getvalue())
