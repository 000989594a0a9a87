"""New rows mean what the training rows meant, in `load` and in the estimators."""

import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import knnviz as kv

pytestmark = pytest.mark.filterwarnings("error")
FIRST = kv.load(
    b"id,size,zone,sex,gene,region,class\n"
    b"001,1.5,1,male,AA,EU,yes\n002,2.0,2b,female,Aa,NA,no\n003,-9,3c,male,AA,US,no\n004,3.5,1,female,AA,EU,yes\n",
    missing={"size": [-9]},
)
IRIS = kv.load("iris")


def cells(column):
    return column.astype(object).where(column.notna(), None).tolist()


def test_a_second_file_takes_the_first_ones_names_roles_kinds_and_spellings():
    raw = b"Gene;SEX;zone;Size;extra;ID;class;region\naa;Male;1.0;1,25;x;005;YES.;NA\nAa;other;1;-9;y;006;no;NA\n"
    new = kv.load(raw, like=FIRST)
    assert list(new.table) == [*FIRST.table, "extra"]
    assert (new.roles, new.task) == ({**FIRST.roles, "extra": "ignored"}, "classification")
    assert {name: cells(new.table[name]) for name in FIRST.table} == {
        "id": ["005", "006"],
        "size": [1.25, None],
        "zone": ["1", "1"],
        "sex": ["male", "other"],
        "gene": ["aa", "Aa"],
        "region": ["NA", "NA"],
        "class": ["yes", "no"],
    }
    unseen = [note for note in new.notes if "never saw" in note]
    assert [(note.split(",")[0], note.split(": ")[1]) for note in unseen] == [
        ('In "gene"', '"aa".'),
        ('In "sex"', '"other".'),
    ]
    assert all("1 row has" in note for note in unseen)


def test_na_stays_missing_where_it_was():
    first = kv.load(b"grade,size,class\nTA,1.5,x\nGd,2.5,y\nNA,3.5,x\n")
    assert cells(kv.load(b"grade,size\nTA,1\nNA,2\n", like=first).X["grade"]) == ["TA", None]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (b"a,b\n3.61,40245.7\n2.5,1\n", b"a;b\n3,609;40245,71\n", 3.609),
        (b"a;b\n3,61;40245,7\n2,5;1\n", b"a,b\n3.609,40245.71\n", 3.609),
        (b"a;b\n3,61;40245,7\n2,5;1\n", b"a;b\n3.609;40245.71\n", 3.609),
        (b"a;b\n3,61;40245,7\n2,5;1\n", b"a;b\n3,609;4\n", 3.609),
        (b"a;b\n3,61;40245,7\n2,5;1\n", b"a;b\n3.609;4\n", 3609),
        (b"a,b\n12%,1\n40%,2\n", b"a,b\n0.25,1\n", 0.25),
        (b"a,b\n12%,1\n40%,2\n", b"a,b\n25,1\n", 0.25),
        (b"a,b\n12,1\n40,2\n", b"a,b\n25%,1\n", 25),
        (b"a,b\n0.12,1\n0.40,2\n", b"a,b\n25%,1\n", 0.25),
        (b"a,b\n12 kg,1\n40 kg,2\n", b"a,b\n25,1\n", 25),
    ],
)
def test_numbers_follow_the_files_own_evidence_and_else_the_first(first, second, expected):
    assert kv.load(second, like=kv.load(first, None)).X["a"].tolist() == [pytest.approx(expected)]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_the_first_files_encoding_and_separator_settle_what_the_second_does_not_show(encoding):
    first = kv.load(
        "town:size\nŁódź:1.5\nBern:2.5\n".encode("cp1250"), None, encoding="cp1250", separator=":"
    )
    assert kv.load("town:size\nŁódź:2\n".encode(encoding), like=first).X.to_numpy().tolist() == [["Łódź", 2]]


@pytest.mark.parametrize("second", [b"1.5,20.5\n", b"9,1.5,20.5\n", b"width,mass\n1.5,20.5\n"])
def test_without_names_columns_match_by_position_with_or_without_the_target(second):
    first = kv.load(b"7,1.25,30.5\n9,2.25,10.5\n7,3.25,20.5\n", "column 1")
    assert kv.load(second, like=first).X.to_dict("list") == {"column 2": [1.5], "column 3": [20.5]}


def test_one_row_of_words_is_read_under_its_header():
    first = kv.load(b"cap,stem,class\nx,s,p\nx,y,e\nb,s,p\n")
    assert kv.load(b"stem,cap\ny,b\n", like=first).X.to_numpy().tolist() == [["b", "y"]]


@pytest.mark.parametrize(
    ("second", "like", "cause"),
    [
        (b"a,b\n3 lb,1\n", kv.load(b"a,b\n12 kg,1\n40 kg,2\n", None), "in lb here, but in kg"),
        (b"p,q\n1.5,2\n", FIRST, "none of the first table's features"),
        (b"size,zone\nbig,1\n", FIRST, '"size" holds no numbers'),
        (b"size,zone\nNo rows found\n", FIRST, "no data"),
        (b"size\n1\n", FIRST.X, "like is a DataFrame"),
    ],
)
def test_new_rows_that_cannot_match_are_refused(second, like, cause):
    with pytest.raises(kv.InputError, match=cause):
        kv.load(second, like=like)


@pytest.mark.parametrize(
    ("trained", "arrived"),
    [
        (["1", "2", "more"], [1, 2]),
        (["1", "2", "more"], [1.0, 2.0]),
        (["01", "02", "more"], [1, 2]),
        (pd.Categorical([1, 2, 3]), ["1", "2.0"]),
        (["True", "False", "maybe"], [True, False]),
        (["TRUE", "FALSE", "maybe"], pd.array([True, False], "boolean")),
        ([True, False, False], ["True", "false"]),
        (["Oak", "Elm", "Ash"], ["oak", "Elm. "]),
    ],
)
def test_a_category_matches_however_it_arrived(trained, arrived):
    model = kv.KNNRegressor(1).fit(pd.DataFrame({"a": trained}), [10, 20, 20])
    assert model.predict(pd.DataFrame({"A": arrived})).tolist() == [10, 20]


def test_a_category_that_could_be_either_of_two_or_that_training_never_saw_is_named():
    model = kv.KNNRegressor(1).fit(pd.DataFrame({"a": ["ab", "AB", "AA", "z"]}), [1, 2, 3, None])
    with pytest.warns(
        UserWarning, match='In "a", 4 rows have a category that training never saw.*"Ab", "Aa", "z"'
    ):
        assert model.predict(pd.DataFrame({"a": ["Ab", "Ab", "Aa", "z", "AB"]})).tolist() == [2] * 5


def test_a_score_is_never_a_silent_zero():
    model = kv.KNNClassifier(1).fit([[1], [9]], ["yes", "no"])
    assert model.score([[1], [9]], ["yes.", "No."]) == 1
    assert kv.KNNClassifier(1).fit([[1], [9]], [0, 1]).score([[1], [9]], ["0", "1.0"]) == 1
    with pytest.warns(UserWarning, match='2 rows have a label that training never saw.*"y", "n"'):
        assert model.score([[1], [9]], ["y", "n"]) == 0


@pytest.mark.parametrize("convert", [pl.from_pandas, lambda frame: pa.table(frame.reset_index(drop=True))])
def test_polars_and_arrow_match_by_name_wherever_pandas_does(convert):
    frame = IRIS.X.assign(shade=["light", "dark", None] * 50)
    X, reversed_X = convert(frame), convert(frame.iloc[:, ::-1])
    model, expected = kv.KNNClassifier().fit(X, IRIS.y), kv.KNNClassifier().fit(frame, IRIS.y)
    assert model.feature_names_in_.tolist() == list(frame)
    assert (model.predict_proba(reversed_X) == expected.predict_proba(frame)).all()
    assert (kv.neighbors(X, queries=reversed_X).distances[:, 0] == 0).all()
    assert kv.explain(model, reversed_X[:1]).columns.equals(kv.explain(expected, frame[:1]).columns)
    assert (kv.error_curve(model, X, IRIS.y).error == kv.error_curve(model, frame, IRIS.y).error).all()
    assert kv.inspect(X, IRIS.y).summary == kv.inspect(frame, IRIS.y).summary
    assert kv.load(reversed_X, like=kv.load(X, None)).X.equals(kv.load(frame, None).X)


def test_arrow_decimals_are_numbers():
    prices = pa.table({"price": [Decimal("1.25"), Decimal("2.50"), None, Decimal("9.75")]})
    for X in (prices, prices.to_pandas(types_mapper=pd.ArrowDtype), pl.from_arrow(prices)):
        np.testing.assert_allclose(kv.neighbors(X, 1).distances[:, 0], [1.25, 0, 0, 7.25])
        assert kv.load(X).X["price"].sum() == 13.5


def test_percent_cells_and_typed_percentages_agree():
    pd.DataFrame({"rate": [0.12, "35%", 0.011], "label": list("aba")}).to_excel(
        saved := io.BytesIO(), index=False
    )
    assert kv.load(saved.getvalue()).X.equals(kv.load(b"rate,label\n12%,a\n35%,b\n1.1%,a\n").X)


def test_mahalanobis_refuses_rows_that_would_all_be_equally_far_apart():
    X = np.random.default_rng(0).normal(size=(22, 20))
    with pytest.raises(kv.InputError, match="21 training rows and 20 columns"):
        kv.neighbors(X[:21], metric="mahalanobis")
    assert np.ptp(kv.neighbors(X, metric="mahalanobis").distances) > 0.1


def test_one_decimal_comma_does_not_multiply_the_other_cells():
    first = kv.load(b"size,class\n1.5,a\n12.25,b\n7.125,a\n")
    new = kv.load(b'size,class\n"2,5",a\n10.504,a\n7.773,b\n13.256,a\n1.231,b\n', like=first)
    assert new.table["size"].tolist() == [2.5, 10.504, 7.773, 13.256, 1.231]
