import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import knnviz as kv
from benchmarks.inspection import flip
from knnviz.engine.metrics import METRICS

WINE = kv.load("wine")


def gaussian(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def findings(report):
    return list(report.columns["finding"].items())


@pytest.mark.parametrize(("name", "least"), [("digits", 0.92), ("breast_cancer", 0.85), ("wine", 0.92)])
def test_flipped_labels_rank_first_with_the_right_suggestion(name, least):
    data, found, mended = kv.load(name), [], []
    y = pd.factorize(data.y, sort=True)[0]
    for seed in range(2 if name == "digits" else 8):
        noisy, rows = flip(y, seed)
        top = kv.inspect(data.X, noisy).suspect_labels.head(len(rows))
        found.append(np.isin(rows, top.index).mean())
        caught = top[top.index.isin(rows)]
        mended.append((caught["suggested"] == y[caught.index]).mean())
    assert np.mean(found) >= least
    assert np.mean(mended) >= 0.97


def test_labels_that_mean_nothing_are_overlap_and_not_mistakes():
    report = kv.inspect(gaussian(2000, 5), np.random.default_rng(1).integers(3, size=2000))
    assert report.suspect_labels.empty
    assert report.summary[-1].startswith("Classes overlap")


def test_being_rare_is_no_ground_for_doubt():
    assert kv.inspect(gaussian(3000, 4), np.arange(3000) % 50 == 0).suspect_labels.empty


@pytest.mark.parametrize("unit", [1, 1e300])
def test_a_wild_target_is_found_and_its_neighbors_are_spared(unit):
    X = gaussian(500, 3)
    truth = X[:, 0] + X[:, 1]
    y = truth + 0.2 * gaussian(500, 1, 1)[:, 0]
    y[[7, 9]] += 50, -6
    suspects = kv.inspect(X, y * unit).suspect_labels
    assert suspects.index.tolist() == [7, 9]
    assert_allclose(suspects["suggested"] / unit, truth[[7, 9]], atol=0.7)


@pytest.mark.parametrize("columns", [1, 2, 5, 20])
def test_clean_gaussian_rows_are_left_alone(columns):
    X = gaussian(2000, columns)
    y = X[:, 0] + gaussian(2000, 1, 1)[:, 0] / 2
    for report in (kv.inspect(X, y), kv.inspect(X, y > 0)):
        assert len(report.suspect_labels) + len(report.outliers) < 20
        assert report.duplicates.empty
        assert report.columns.empty


def test_one_threshold_serves_one_column_and_many():
    assert sum(len(kv.inspect(gaussian(100, 1, seed)).outliers) for seed in range(60)) < 60
    X = gaussian(1000, 20)
    X[4, 11] = 11
    assert kv.inspect(X).outliers["columns"].to_dict() == {4: (11,)}


def test_clean_data_is_called_clean():
    assert repr(kv.inspect(WINE.X, WINE.y)).startswith("The data looks clean")


def test_planted_outliers_rank_first_among_copies_and_match_drop_outliers():
    X = gaussian(600, 6)
    X[100:200] = X[100]
    X[3, 2], X[5, 4] = 30, -15
    X[6] = X[5]
    outliers = kv.inspect(X).outliers
    assert outliers["columns"].to_dict() == {3: (2,), 5: (4,), 6: (4,)}
    assert outliers["score"].is_monotonic_decreasing
    model = kv.KNNRegressor(scaling="standard", drop_outliers=True).fit(X, X[:, 0])
    assert model.outliers_.tolist() == sorted(outliers.index)


@pytest.mark.parametrize("metric", METRICS)
def test_planted_duplicates_are_all_found_with_conflicts_first(metric):
    X = gaussian(500, 6)
    y = np.where(X[:, 0] > 0, "a", "b")
    X[400:410], y[400:420] = X[:10], y[:20]
    X[410:420] = X[10:20] + 1e-3 * gaussian(10, 6, 1)
    X[450:490], y[450:490] = X[30] + 1e-6 * gaussian(40, 6, 2), y[30]
    y[415] = "b" if y[15] == "a" else "a"
    found = kv.inspect(X, y, metric=metric).duplicates
    groups = [rows.tolist() for rows in found.groupby("group").groups.values()]
    assert groups[0] == [15, 415]
    assert sorted(groups) == [*([row, 400 + row] for row in range(20)), [30, *range(450, 490)]]
    assert found.index[found["conflict"]].tolist() == [15, 415]
    assert sorted(found.index[found["kind"] == "exact"]) == [*range(10), *range(400, 410)]


def test_a_missing_value_is_no_exact_copy_of_the_median():
    found = kv.inspect([[1, 0], [2, 5], [3, 9], [np.nan, 5], [np.nan, 7], [np.nan, 7]]).duplicates
    assert found["kind"].to_dict() == {4: "exact", 5: "exact"}


def test_duplicates_flatter_a_target_that_cannot_be_predicted():
    X, y = np.tile(gaussian(200, 3), (2, 1)), np.tile(np.arange(200) % 2, 2)
    flattery = kv.inspect(X, y).flattery(3)
    assert_allclose(
        flattery.shuffled.error, kv.error_curve(kv.KNNClassifier(scaling="standard"), X, y, 3).error
    )
    assert flattery.shuffled.error[0] < 0.1
    assert flattery.grouped.error[0] > 0.4


def test_a_column_dominates_only_while_unscaled():
    assert findings(kv.inspect(WINE.X, scaling=None)) == [("proline", "dominates")]
    assert findings(kv.inspect(WINE.X)) == []


def test_troublesome_columns_come_gravest_first():
    X = WINE.X.assign(same=3, empty=np.nan, grade=WINE.y.str.upper(), name=[f"w{i}" for i in range(178)])
    X.loc[:4, "ash"], X.loc[10:18, "magnesium"] = -999, 0
    report = kv.inspect(X, WINE.y)
    assert findings(report) == [
        ("grade", "gives the target away"),
        ("magnesium", "stand-in"),
        ("ash", "stand-in"),
        ("same", "constant"),
        ("empty", "constant"),
    ]
    assert report.columns.loc["ash", "value"] == -999
    assert '"grade"' in report.summary[0]


def test_one_wild_target_does_not_hide_a_leak():
    X = gaussian(1000, 3)
    y = np.r_[1e6, np.exp(X[1:, 2])]
    assert findings(kv.inspect(X, y)) == [(2, "gives the target away")]


def test_an_honest_zero_is_no_missing_value_code():
    random = np.random.default_rng(0)
    spent = random.exponential(50, 500) * (random.random(500) < 0.4)
    X = np.column_stack([random.poisson(1, 500), random.poisson(4, 500), spent, random.random(500) < 0.1])
    assert findings(kv.inspect(X)) == []


def test_the_day_s_return_gives_its_direction_away(published):
    data = kv.load(published / "Smarket.csv", target="Direction")
    assert findings(kv.inspect(data.X, data.y)) == [("Today", "gives the target away")]


def test_overlap_is_the_share_of_each_class_among_five_neighbors():
    classes = WINE.y.to_numpy()[kv.neighbors(WINE.X, 5, scaling="standard").indices]
    expected = pd.crosstab(np.repeat(WINE.y.to_numpy(), 5), classes.ravel(), normalize="index")
    assert_allclose(kv.inspect(WINE.X, WINE.y).overlap, expected)


def test_rows_keep_their_labels_in_any_order():
    data = kv.load("iris")
    X = data.X.set_axis([f"r{i}" for i in range(150)])
    y = data.y.mask(data.y.index == 3, "virginica").mask(data.y.index == 4).to_numpy()
    order = np.random.default_rng(0).permutation(150)
    report, shuffled = kv.inspect(X, y), kv.inspect(X.iloc[order], y[order])
    assert report.suspect_labels.iloc[0].name == "r3"
    assert_frame_equal(report.suspect_labels, shuffled.suspect_labels, atol=1e-4)
    assert report.notes == ["1 row without a target took part only in the other checks."]
    assert report.findings()["row"].tolist()[-3:] == ["r101", "r142", "r4"]
    assert report.nearest(101).head(1).to_dict() == {142: 0}


X, Y = gaussian(60, 3), np.arange(60) % 2


@pytest.mark.parametrize(
    ("X", "y", "expected"),
    [
        (X[:2], Y[:2], "fewer than 10 rows"),
        (X, Y * 0, "only one class"),
        (X, list(map(str, range(60))), "60 classes are too many"),
        (X * 0, Y, "60 rows are exact duplicates, in 1 group, 1 with conflicting"),
        (X * 0, X[:, 0], "3 columns never vary"),
        (X * np.nan, None, "3 columns are empty"),
        (X[:, :1], X[:, 0] > 0, "looks clean"),
        (X * 1e300, None, "looks clean"),
        (np.r_[X, [[1e300, 0, 0]]], None, "Row 60 has 1e+300"),
        (pd.DataFrame({"a": list("abc") * 20, "b": [None, "x"] * 30}), None, "in 6 groups"),
        (
            np.repeat(gaussian(300, 8), 4, 0) + gaussian(1200, 8, 1) / 8,
            np.arange(300).astype(str).repeat(4),
            "clean",
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_awkward_tables_get_a_report(X, y, expected):
    report = kv.inspect(X, y)
    assert expected in repr(report)
    assert len(report.findings()) == len(report.columns) + sum(map(len, report.positions.values()))
    assert sum(len(trace.x) for trace in kv.plot(report).data) >= len(X)


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [(X[:1], None, {}, "only 1 row"), (X, Y[:9], {}, "y has 9"), (X, Y, {"task": "ranking"}, "task is")],
)
def test_unusable_input_is_refused(X, y, options, message):
    with pytest.raises(kv.InputError, match=message):
        kv.inspect(X, y, **options)


def test_the_figure_marks_findings_and_keeps_text_as_text():
    table = pd.DataFrame(np.r_[X, [[40, 0, 0]]], [f"<b>{i}" for i in range(61)])
    marks = kv.plot(kv.inspect(table)).data[-1]
    assert (marks.name, list(marks.customdata)) == ("Outliers", ["&lt;b&gt;60"])


def test_labels_are_not_doubted_among_many_tiny_classes():
    X = np.random.default_rng(0).normal(size=(150, 2))
    report = kv.inspect(X, np.arange(150) // 3, task="classification")
    assert (len(report.suspect_labels), any("too many" in note for note in report.notes)) == (0, True)
