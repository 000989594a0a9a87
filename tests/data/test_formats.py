"""Formats other than delimited text."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from knnviz.data.io import limits
from knnviz.data.io.formats import read
from knnviz.data.io.options import ReadOptions
from knnviz.data.loading import load
from knnviz.errors import InputError
from knnviz.workspace.exports import cleaned_table
from tests.workspaces import scene_of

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
    monkeypatch.setattr("knnviz.data.io.workbooks._BYTES_A_CELL", 2**58)
    with pytest.raises(MemoryError):
        load(saved.getvalue())


TREES = pd.DataFrame({"size": [1.5, 2.25, np.nan, 0.5], "count": [3, 1, 4, 1], "kind": ["oak", "é lm"] * 2})
CSV = TREES.to_csv(index=False).encode()
ARFF = """% Trees, by hand\r
@RELATION trees\r
@attribute size real\r
@attribute count integer\r
@attribute kind {oak, 'é lm'}\r
@data\r
1.5,3,oak\r
% a remark\r
2.25,1,'é lm'\r
?,4,oak\r
0.5,1,'é lm'\r
"""


def written(write):
    write(saved := io.BytesIO())
    return saved.getvalue()


def zipped(**members):
    def write(saved):
        with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


FORMATS = {
    "gz": gzip.compress(CSV),
    "bz2": bz2.compress(CSV),
    "xz": lzma.compress(CSV),
    "zip": zipped(
        **{"data/": "", "data/t.csv": CSV, "__MACOSX/._t.csv": "x", "README.txt": "x", "t.names": "x"}
    ),
    "zipped workbook": zipped(**{"t.xlsx": written(lambda saved: TREES.to_excel(saved, index=False))}),
    "json records": TREES.to_json(orient="records", indent=1).encode(),
    "json lines": TREES.to_json(orient="records", lines=True).encode(),
    "json columns": TREES.to_json().encode(),
    "json in a wrapper": f'{{"page": 1, "rows": {TREES.to_json(orient="records")}}}'.encode(),
    "arff": ARFF.encode(),
    "ods": written(lambda saved: TREES.to_excel(saved, index=False, engine="odf")),
    "stata": written(lambda saved: TREES.to_stata(saved, write_index=False)),
    "stata 118": written(lambda saved: TREES.to_stata(saved, write_index=False, version=118)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_reads_like_the_csv_and_is_cleaned_to_it(name):
    data = load(FORMATS[name])
    pd.testing.assert_frame_equal(data.table.astype({"kind": "str"}), TREES, check_dtype=False)
    assert data.target == "kind"
    assert cleaned_table(scene_of(FORMATS[name])).decode("utf-8-sig").split() == CSV.decode().split()


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_cut_short_is_refused_or_read(name):
    for length in (len(FORMATS[name]) // 3, len(FORMATS[name]) - 9):
        try:
            assert len(load(FORMATS[name][:length]).table) <= len(TREES)
        except InputError as error:
            assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS", "SPSS"),
        (zipped(**{"train.csv": CSV, "test.csv": CSV}), 'several files: "train.csv", "test.csv"'),
        (zipped(**{"[Content_Types].xml": "", "word/document.xml": ""}), "no .xlsx or .ods"),
        (gzip.compress(bytes(257) + b"ustar", mtime=0), "tar"),
        (b'{"error": "Access denied"}', "holds no table"),
        (b"[]", "no rows"),
        (ARFF.replace("?,4,oak", "?,4,ash").encode(), "ARFF file cannot be read.*ash"),
        (ARFF.replace("?,4,oak", "?,4,12%s").encode(), "ARFF file cannot be read.*12%s"),
        (b"%PDF-1.7", "PDF"),
    ],
)
def test_a_refusal_names_the_format(raw, cause):
    with pytest.raises(InputError, match=cause):
        load(raw)


@pytest.mark.parametrize("name", ["gz", "bz2", "xz", "zip"])
def test_a_compressed_file_is_unpacked_only_up_to_the_limit(name, monkeypatch):
    monkeypatch.setattr(limits, "check_bytes", lambda size: None)
    monkeypatch.setattr(limits, "MAX_BYTES", len(CSV) - 1)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        load(FORMATS[name])


def test_repeated_cells_of_an_ods_sheet_are_measured_before_they_are_laid_out():
    with zipfile.ZipFile(io.BytesIO(FORMATS["ods"])) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    row = b"<table:table-row"
    members["content.xml"] = members["content.xml"].replace(
        row, row + b' table:number-rows-repeated="900000"'
    )
    with pytest.raises(InputError, match="reaches row 4,500,000"):
        load(zipped(**members))


def test_nested_json_becomes_columns():
    records = [{"size": i + 0.5, "place": {"town": "ab"[i % 2]}} for i in range(3)]
    assert list(load(json.dumps(records).encode()).table) == ["size", "place.town"]


def test_merged_cells_fill_what_they_cover_but_a_title_stays_a_title():
    book = openpyxl.Workbook()
    rows = [["Trees"], ["plot", "size", None], [None, "low", "high"]]
    for row in rows + [
        ["north" if i == 0 else "south" if i == 3 else None, i + 0.5, i + 1.5] for i in range(6)
    ]:
        book.active.append(row)
    for cells in ("A1:C1", "A2:A3", "B2:C2", "A4:A6", "A7:A9"):
        book.active.merge_cells(cells)
    table = load(written(book.save)).table
    assert list(table) == ["plot", "size low", "size high"]
    assert table["plot"].tolist() == ["north"] * 3 + ["south"] * 3


def test_a_workbooks_fractions_become_categories_as_they_look():
    assert load(workbook(Data=ROWS), kinds={"size": "category"}).table["size"].tolist() == ["1.125", "2.375"]


def test_a_column_of_vectors_is_one_column_and_many_features():
    vectors = np.random.default_rng(0).normal(size=(9, 3))
    frame = pd.DataFrame({"vector": [*vectors[:8], None], "label": list("abc") * 3})
    data = load(frame.to_parquet())
    assert (list(data.table), list(data.X)) == (["vector", "label"], ["vector[0]", "vector[1]", "vector[2]"])
    np.testing.assert_array_equal(data.X, [*vectors[:8], [np.nan] * 3])
    assert load(frame[:2], like=data).X.equals(data.X[:2])
    assert scene_of(frame.to_parquet()).columns == tuple(data.X)
    with pytest.raises(InputError, match="holds vectors"):
        load(frame, "vector")


def test_a_file_object_that_was_already_read_is_read_again():
    (file := io.BytesIO(CSV)).read()
    assert len(load(file).table) == 4
