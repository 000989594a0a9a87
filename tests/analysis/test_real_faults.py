"""The faults of real tables are found, and their harmless lookalikes are left alone."""

import numpy as np
import pandas as pd
import pytest

import knnviz as kv
from benchmarks import planted
from knnviz.analysis.inspection.cleaning import can_accept, keep_one_of_each
from knnviz.data.changes import Relabel
from knnviz.workspace.inspection import Inspection
from tests.workspaces import houses, scene_of

ROWS = 400


def random(seed=0):
    return np.random.default_rng(seed)


def beside_age(values, **more):
    return pd.DataFrame({"age": random(9).normal(40, 5, len(values)), "x": values, **more})


def with_value(values, value, count):
    return np.r_[[value] * count, values[count:]]


def codes(table, y=None):
    return list(kv.inspect(table, y).columns["value"].dropna().items())


INCOMES = random().lognormal(10.5, 0.6, ROWS).round()
PRESSURES = random().normal(72, 11, ROWS).round()
SCORES = random().integers(1, 6, ROWS)


@pytest.mark.parametrize(
    ("values", "code", "count"),
    [
        (INCOMES, -999, 1),
        (INCOMES, -1, 6),
        (INCOMES, -200, 6),
        (INCOMES, 9999999, 1),
        (SCORES % 2, -999, 40),
        (SCORES, 9, 12),
        (SCORES, 99, 1),
        (random().integers(18, 86, ROWS), 99, 40),
        (random().normal(0, 3000, ROWS).round(), -999, 15),
        (random().integers(0, 22, ROWS), 999, 360),
        (PRESSURES, 0, 20),
        (PRESSURES, 0, 1),
        (random().integers(1900, 2010, ROWS), 0, 3),
    ],
)
def test_a_code_is_found_where_it_cannot_be_a_value(values, code, count):
    table = beside_age(with_value(values, code, count))
    assert codes(table) == [("x", code)]
    assert kv.inspect(table).outliers.query("value.notna()").empty


@pytest.mark.parametrize(
    "values",
    [
        with_value(random().uniform(480, 740, ROWS), 0, 388),  # pools
        with_value(random().uniform(25, 200, ROWS), 0, 220),  # an ingredient
        with_value(random().gamma(7, 70, ROWS).round(), 0, 22),  # garages
        random().integers(-1, 2, ROWS),
        random().choice([-1, 1], ROWS),
        with_value(random().integers(0, 30, ROWS), -1, 2),  # temperatures
        random().choice([99, 199, 249, 499, 599, 799, 999], ROWS),  # prices
        random().integers(0, 100, ROWS),
    ],
)
def test_an_odd_looking_value_that_is_real_is_left_alone(values):
    assert codes(beside_age(values)) == []


def test_a_code_in_one_column_explains_the_same_value_in_another():
    sugars = with_value(random().integers(0, 16, ROWS), -1, 1)
    assert codes(beside_age(sugars)) == []
    assert dict(codes(beside_age(sugars, salt=with_value(PRESSURES, -1, 2)))) == {"x": -1, "salt": -1}
    insulin = with_value(random().lognormal(4.8, 0.6, ROWS).round() + 14, 0, 190)
    assert dict(codes(beside_age(with_value(PRESSURES, 0, 20), insulin=insulin))) == {"x": 0, "insulin": 0}


def test_several_codes_at_one_end_are_all_found():
    assert dict.fromkeys(codes(beside_age(np.r_[[-9] * 5, [-8] * 4, INCOMES]))) == {
        ("x", -9): None,
        ("x", -8): None,
    }


def test_a_zero_means_none_where_another_column_says_so():
    kinds = np.where(np.arange(ROWS) < 20, "none", random().choice(["attached", "detached"], ROWS))
    assert codes(beside_age(with_value(PRESSURES, 0, 20), kind=kinds)) == []


def test_a_code_in_the_target_is_named_and_misleads_no_neighbor():
    table = beside_age(with_value(random().uniform(500, 9000, ROWS), -999, 60))
    report = kv.inspect(table[["age"]], table["x"])
    assert report.summary[0].startswith('The target "x" holds -999 in 60 rows')
    assert report.suspect_labels.empty


def test_missing_values_are_reported_by_column_and_row():
    table = pd.DataFrame(random().normal(size=(100, 4)), columns=list("abcd")).assign(e=list("uv") * 50)
    table.loc[3:, "d"], table.loc[7, ["a", "b", "e"]] = np.nan, None
    report = kv.inspect(table)
    assert report.summary[0].startswith(
        '100 values are missing (20% of cells), in 97 rows. They are commonest in "d" (97%)'
    )
    assert report.summary[0].endswith("1 row lacks half of its values or more.")
    assert report.missing.iloc[0].to_dict() == {"count": 4, "score": 0.8}
    assert (report.missing.index[0], report.columns.loc["d", "score"]) == (7, 0.97)


@pytest.mark.parametrize("width", [1, 80, 400])
def test_one_impossible_cell_is_found_among_any_number_of_columns(width):
    table = pd.DataFrame(random().normal(size=(ROWS, width))).assign(
        built=random().integers(1900, 2011, ROWS)
    )
    table.loc[17, "built"] = 2207
    report = kv.inspect(table)
    assert report.summary[0] == 'Row 17 has 2207 in "built", far beyond that column\'s usual 1900 to 2010.'
    assert report.outliers.loc[17, "columns"] == ("built",)


def test_long_tails_seldom_hold_an_extreme_value():
    tails = np.c_[random().lognormal(0, 1.5, (ROWS, 100)), random().pareto(1.5, (ROWS, 100))]
    assert kv.inspect(tails).outliers["value"].count() <= 10


def test_a_quantity_that_cannot_be_negative_is_named():
    years = np.r_[-3, -2, -1, random().integers(0, 40, ROWS)]
    assert '"Experience" is negative in 3 rows' in kv.inspect(pd.DataFrame({"Experience": years})).summary[0]
    assert kv.inspect(pd.DataFrame({"temperature": years, "price_change": years})).columns.empty


def test_spellings_and_repeated_identifiers_are_faults():
    table = houses().drop(columns="tax").assign(age=50 + np.arange(120) % 9)
    table.loc[:2, "type"], table.loc[5, "id"] = "Single", "H004"
    assert kv.inspect(kv.load(table, target="class")).columns["finding"].to_dict() == {
        "id": "repeated identifier"
    }
    assert 'holds both "single" and "Single"' in kv.inspect(table[["area", "type"]]).summary[0]


def test_rows_beside_a_dense_clump_are_ordinary():
    new = random().random(1500) < 0.2
    table = np.where(
        new[:, None], random(1).normal([1, 20], 0.01, (1500, 2)), random(2).uniform([1, 20], 100, (1500, 2))
    )
    assert kv.inspect(np.r_[table, [[140, 140]]]).outliers.index.tolist() == [1500]


def survey(questions):
    answers = pd.DataFrame(random().integers(1, 4, (ROWS, questions))).add_prefix("q")
    return answers.assign(
        respondent_id=[f"R{i}" for i in range(ROWS)], label=random(1).choice(["a", "b"], ROWS)
    )


@pytest.mark.parametrize("questions", [1, 4, 7, 10])
def test_respondents_who_answer_alike_are_no_duplicates(questions):
    data = kv.load(survey(questions), target="label")
    assert kv.inspect(data).duplicates.empty
    unnamed = kv.inspect(data.X, data.y)
    assert unnamed.duplicates["by_chance"].all()
    assert keep_one_of_each(unnamed).rows == ()


def test_a_respondent_entered_twice_is_a_duplicate():
    short, long = survey(4), survey(30)
    twice = kv.load(pd.concat([short, short.iloc[[7]]], ignore_index=True), target="label")
    assert keep_one_of_each(kv.inspect(twice)).rows == (ROWS,)
    copied = pd.concat([long, long.iloc[[7]].assign(respondent_id="new")], ignore_index=True)
    report = kv.inspect(kv.load(copied, target="label"))
    assert report.findings()[["row", "identifier"]].to_numpy().tolist() == [[7, "R7"], [ROWS, "new"]]


@pytest.mark.parametrize(("kind", "noise"), [("blobs", 1), ("uniform", 0.2)])
def test_overlapping_classes_are_called_that_and_list_few_rows(kind, noise):
    report = kv.inspect(kv.generate(kind, 20_000, noise=noise))
    assert report.summary[-1].startswith("Classes overlap")
    assert "clean" not in repr(report)
    assert len(report.suspect_labels) < 200


def test_a_weak_suspect_is_no_headline():
    report = kv.inspect(kv.load("digits"))
    assert len(report.suspect_labels)
    assert "suspect_labels" not in [statement.topic for statement in report.statements[:1]]


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_a_listed_label_stays_listed_when_others_are_corrected(name):
    data = kv.load(name)
    for seed in range(6):
        rows = random(seed).choice(len(data.y), 4, replace=False)
        others = dict(zip(data.y.unique(), np.roll(data.y.unique(), 1), strict=True))
        table = data.table.copy()
        table.loc[rows, data.target] = data.y[rows].map(others)
        listed = Inspection(scene_of(table)).report.suspect_labels.index
        fixed = [row for row in listed if row in rows][:3]
        change = Relabel(data.target, tuple(fixed), tuple(data.y[fixed]))
        after = Inspection(scene_of(table, change)).report.suspect_labels.index
        assert set(listed) - set(fixed) <= set(after)
        assert not set(fixed) & set(after[:1])


def test_a_number_is_flagged_but_cannot_be_replaced_by_a_guess():
    X = random().normal(size=(ROWS, 2))
    prices = (200_000 + 30_000 * X[:, 0]).round()
    prices[5] = 475_000
    report = kv.inspect(X, prices)
    assert report.suspect_labels.index[0] == 5
    assert not can_accept(report, [5])
    assert report.notes == []


def test_advice_fits_the_settings():
    table = beside_age(with_value(random().uniform(45, 70, ROWS), 0, 390))
    assert "Scale" not in repr(kv.inspect(table))
    assert "task='classification'" in repr(kv.inspect(random().normal(size=(900, 2)), np.arange(900) % 150))


@pytest.mark.parametrize("index", [[f"r{i}" for i in range(120)], np.arange(120) // 2])
def test_rows_are_named_whatever_the_index(index):
    table = houses().drop(columns="tax")
    table.loc[30, "area"] = 9000.5
    data = kv.load(table.set_axis(index), target="class")
    report = kv.inspect(data)
    assert "H030 has 9000.5" in repr(report)
    assert "H030" in report.findings()["identifier"].tolist()
    assert all(
        "H030" in np.concatenate([trace.hovertext for trace in kv.plot(result).data])
        for result in (data, report)
    )


def test_a_dataset_brings_its_target_and_names_its_rows():
    table = houses().drop(columns="tax")
    table.loc[30, "area"] = 9000.5
    data = kv.load(table, target="class")
    assert "H030 has 9000.5" in repr(kv.inspect(data))
    with pytest.raises(kv.InputError, match="brings its own target"):
        kv.inspect(data, data.y)


@pytest.mark.parametrize(
    ("file", "absent"),
    [
        ("ames_train.csv", "probably a code"),
        ("concrete_data.xls", "probably a code"),
        ("mnist_train_100.csv", "probably a code"),
        ("Caravan.csv", "duplicates"),
        ("WA_Fn-UseC_-Telco-Customer-Churn.csv", "are outliers"),
        ("horse-colic.csv", "clean"),
        ("breast-cancer.csv", "contradict"),
    ],
)
def test_nothing_false_is_said_of_a_real_table(real, file, absent):
    assert absent not in repr(kv.inspect(kv.load(real / file)))


@pytest.mark.parametrize("fault", planted.FAULTS)
@pytest.mark.parametrize("file", ["ames_train.csv", "HR-Employee-Attrition.csv", "abalone.csv"])
def test_a_fault_planted_in_a_real_table_is_found(real, file, fault):
    assert planted.FAULTS[fault](kv.load(real / file), random()) == 1
