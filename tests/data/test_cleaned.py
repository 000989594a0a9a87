"""In the cleaned table, every cell that was not changed is written as it came."""

import csv
import io
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal
from pyarrow import parquet

import knnviz as kv
from knnviz.data.changes import DropColumn, Exclude, MarkMissing, MergeCase, Relabel, SetTarget
from knnviz.workspace.exports import cleaned_table
from tests.workspaces import scene_of

HEADER = ["code", "region", "phone", "dose", "floor", "rate", "count", "count", " note ", "class"]
ROWS = [
    [
        f"{i + 1:03}",
        ["EU", "NA", "APAC"][i % 3],
        f"+49 (0)30 {1000 + i}",
        "<0.5" if i == 3 else f"{i}.50",
        "4b" if i == 5 else str(i),
        f"{80 + i % 19}%",
        "" if i == 7 else str(581511 + 7 * i % 50),
        f"-{i}e-3",
        [" padded ", "a, b", "'=kept", "-", "Yes", "yes.", 'say "x"', "@handle"][i % 8],
        ["01", "02"][i % 2],
    ]
    for i in range(130)
]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def cells(raw, *changes, separator=","):
    text = cleaned_table(scene_of(raw, *changes)).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=separator))


@pytest.mark.parametrize("separator", ",;\t")
def test_one_new_label_changes_one_cell(separator):
    expected = [HEADER, *(row.copy() for row in ROWS)]
    expected[1 + 4][-1] = "02"
    raw = as_csv([HEADER, *ROWS], separator)
    assert cells(raw, Relabel("class", (4,), (2,)), separator=separator) == expected


def test_rows_columns_and_codes_go_as_asked():
    raw = as_csv([["Survey of 2020"], [], HEADER, *ROWS])
    expected = [row[:2] + row[3:] for row in (HEADER, *ROWS[2:])]
    expected[1 + 9 - 2][3] = ""
    assert cells(raw, Exclude((0, 1)), DropColumn("phone"), MarkMissing("floor", ("9",))) == expected


@pytest.mark.parametrize(
    ("raw", "changes", "expected"),
    [
        (b"1.10,2,a\n2.0,3,b\n3,4,a\n", [], "1.10,2,a\r\n2.0,3,b\r\n3,4,a\r\n"),
        (b"x;y\n1,50;2,0\n2,5;3,10\n", [Relabel("y", (0,), (2.75,))], "x;y\r\n1,50;2,75\r\n2,5;3,10\r\n"),
        (b'"a" "b"\n"r1" 1.0 x\n"r2" 2.5 y\n', [], ",a,b\r\nr1,1.0,x\r\nr2,2.5,y\r\n"),
        (b"a, b\n1.5, x\n2.5, y\n", [], "a, b\r\n1.5, x\r\n2.5, y\r\n"),
        (b"g,y\nAA,1\nAa,2\nAA,1\nBB,2\n", [MergeCase()], "g,y\r\nAA,1\r\nAA,2\r\nAA,1\r\nBB,2\r\n"),
    ],
)
def test_the_file_keeps_its_way_of_writing(raw, changes, expected):
    assert cleaned_table(scene_of(raw, *changes)).decode("utf-8-sig") == expected


@pytest.mark.parametrize("text", ["=1+1", " =A1", "@SUM(A1)", "+cmd|' /C calc'!A0", "-2+HYPERLINK (x)"])
def test_only_a_cell_that_a_spreadsheet_would_run_is_guarded(text):
    raw = as_csv([["a", text], [1.5, text], [2.5, "plain"]])
    assert cells(raw) == [["a", f"'{text}"], ["1.5", f"'{text}"], ["2.5", "plain"]]


FRAME = {"code": ["001", "NA", "+49 30"], "count": [2**60 + 1, None, 3], "size": [1.125, 2.0, 0.1]}
WRITTEN = [list(FRAME), ["001", str(2**60 + 1), "1.125"], ["NA", "", "2"], ["+49 30", "3", "0.1"]]


def test_a_workbook_keeps_its_values():
    saved = io.BytesIO()
    pd.DataFrame(FRAME | {"count": [581511, None, 3]}).to_excel(saved, index=False)
    assert cells(saved.getvalue(), SetTarget(None)) == [WRITTEN[0], ["001", "581511", "1.125"], *WRITTEN[2:]]


def test_a_parquet_file_keeps_its_values():
    saved = io.BytesIO()
    parquet.write_table(pa.table(FRAME | {"size": pa.array(FRAME["size"], pa.float32())}), saved)
    assert cells(saved.getvalue(), SetTarget(None)) == WRITTEN


def test_built_in_data_can_be_cleaned_too():
    scene = scene_of("iris", Exclude((0,)), Relabel("species", (1,), ("virginica",)))
    assert_frame_equal(kv.load(cleaned_table(scene)).table, scene.data.table.reset_index(drop=True))


SHARED = Path(__file__).parents[3] / "shared"


@pytest.mark.parametrize("name", ["real/ames_train.csv", "real/horse-colic.csv", "tables/penguins.csv"])
def test_a_real_file_comes_back_cell_for_cell(name):
    if not SHARED.is_dir():
        pytest.skip("The real tables are not beside this checkout.")
    raw = (SHARED / name).read_bytes()
    assert cells(raw) == list(csv.reader(io.StringIO(raw.decode())))
