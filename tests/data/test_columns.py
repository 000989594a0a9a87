"""Cells become numbers, categories or gaps."""

import pyarrow as pa
import pytest

from knnviz.data.io.formats import read
from knnviz.data.io.grid import is_written_in
from knnviz.data.io.options import ReadOptions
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
        (["12%", "7.5 %", "1.1%", "15"], [0.12, 0.075, 0.011, 0.15]),
        (["12 kg", "7.5 kg"], [12, 7.5]),
        (["−2", "３", "4-", ".5", "1e3", "12,34,567"], [-2, 3, -4, 0.5, 1000, 1234567]),
        (["1", "inf", "-Infinity", "2"], [1, None, None, 2]),
        (["1st", "2nd", "3rd"], ["1st", "2nd", "3rd"]),
        (["0", "1", "2", "3+"] * 5, ["0", "1", "2", "3+"] * 5),
        (["02134", "10001"], ["02134", "10001"]),
        (["9007199254740993", "", "9007199254740992"], ["9007199254740993", None, "9007199254740992"]),
        (["setosa", "setosa ", "Setosa", "setosa.", "setosa"], ["setosa"] * 5),
        (["EU", "NA", "APAC", ""], ["EU", "NA", "APAC", None]),
        (["YES", "NA", "NO"], ["YES", None, "NO"]),
        (["M", "NA", "F"], ["M", None, "F"]),
        (["TA", "NA", "Gd"], ["TA", None, "Gd"]),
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


def test_the_user_says_whether_na_is_missing():
    assert values(["EU", "NA"], missing={"value": ["NA"]}) == ["EU", None]
    assert values(["Gravel", "NA", "?"], not_missing={"value": ["NA"]}) == ["Gravel", "NA", None]


def test_a_category_gets_its_text_back():
    assert values(["07", "1.50", "1e3"], kinds={"value": "category"}) == ["07", "1.50", "1e3"]


def test_an_identifier_keeps_its_zeros():
    raw = "sample,size,kind\n" + "".join(f"{i + 1:03},{i % 7}.5,{'ab'[i % 2]}\n" for i in range(120))
    assert load(raw.encode()).table["sample"][41] == "042"
    assert values(["07", "3"], roles={"value": "identifier"}) == ["07", "3"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pa.array(["x", "1.5", "", None, "-2", "y"])[1:5], True),
        (pa.array(["1", "NA"]), False),
        (pa.array(["1", " 2"]), False),
        (pa.nulls(3, pa.string()), True),
        (pa.array(["", ""]), True),
    ],
)
def test_a_range_of_characters_is_judged_on_the_cells_alone(cells, expected):
    assert is_written_in(cells, "+", "9") is expected
