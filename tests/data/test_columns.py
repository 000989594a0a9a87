"""Cells become numbers, categories or gaps."""

import pytest

from knnviz.data.io.formats import read
from knnviz.data.io.records import ReadOptions
from knnviz.data.loading import load


def file_of(cells):
    return ("value,other\n" + "".join(f'"{cell}",0.5\n' for cell in cells)).encode()


def values(cells, **options):
    column = load(file_of(cells), None, encoding="utf-8", **options).table["value"]
    return column.astype(object).where(column.notna(), None).tolist()


@pytest.mark.parametrize(
    ("cells", "right"),
    [
        (["1", "", " ", "NA", "N/A", "NaN", "null", "?", "None", "2"], [1, *[None] * 8, 2]),
        (["None", "Brick", "NA", "None"], ["None", "Brick", None, "None"]),
        (["$1,200.50", "-$3", "($4.00)", "5"], [1200.5, -3, -4, 5]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["12 kg", "7.5 kg"], [12, 7.5]),
        (["−2", "３", "4-", ".5", "1e3", "12,34,567"], [-2, 3, -4, 0.5, 1000, 1234567]),
        (["1", "inf", "-Infinity", "2"], [1, None, None, 2]),
        (["1st", "2nd", "3rd"], ["1st", "2nd", "3rd"]),
        (["0", "1", "2", "3+"] * 5, ["0", "1", "2", "3+"] * 5),
        (["02134", "10001"], ["02134", "10001"]),
        (["9007199254740993", "", "9007199254740992"], ["9007199254740993", None, "9007199254740992"]),
        (["setosa", "setosa ", "Setosa", "setosa.", "setosa"], ["setosa"] * 5),
        (["M"] * 20 + ["m"], ["M"] * 21),
    ],
)
def test_cells(cells, right):
    assert values(cells) == right


def test_stray_words_count_as_missing_and_are_named():
    cells = [*range(30), "broken", "see log", "inf"]
    assert values(cells) == [*range(30), None, None, None]
    assert '"broken", "see log", "inf"' in " ".join(load(file_of(cells)).notes)
    assert values(cells, kinds={"value": "category"}) == list(map(str, cells))


def test_genotypes_stay_apart_until_merged():
    cells = ["AA", "Aa", "aa", "AA"]
    assert values(cells) == cells
    assert read(file_of(cells), "t", ReadOptions()).case_variants == ("value",)
    assert values(cells, merge_case=True) == ["AA"] * 4
    assert read(file_of(["Oak", "oak"]), "t", ReadOptions()).case_variants == ()


def test_kind_can_be_set():
    assert values(["1", "1.0", "2.5", ""], kinds={"value": "category"}) == ["1", "1", "2.5", None]
    assert values(["0012", "low", "high"], kinds={"value": "number"}) == [12, None, None]
