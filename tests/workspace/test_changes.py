"""How changes meet validation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import knnviz as kv
from knnviz.analysis.inspection.cleaning import accept_suggestions, keep_one_of_each
from knnviz.data.changes import (
    DropColumn,
    DropDuplicates,
    Exclude,
    KeepRange,
    KeepValues,
    MarkMissing,
    Relabel,
    SetKind,
    SetTarget,
)
from knnviz.workspace import comparison, scoring
from knnviz.workspace.inspection import Inspection
from knnviz.workspace.judging import Judgement
from tests.workspaces import houses, noise, scene_of

CHANGES = [
    DropColumn("tax"),
    DropColumn("street"),
    KeepValues("type", ("single",)),
    KeepRange("area", 80, None),
    MarkMissing("age", ("-999",)),
    MarkMissing("class", ("dear",)),
    Exclude(tuple(range(0, 120, 3))),
    DropDuplicates((1, 2, 3)),
    Relabel("class", (0, 1, 2, 3), ("dear",) * 4),
]


def numbers(scene, positions):
    return set(scene.data.table.index[positions])


@pytest.mark.parametrize("change", [*CHANGES, SetTarget("area"), SetKind("tax", "category")], ids=str)
@pytest.mark.parametrize(
    ("scheme", "by"),
    [("kfold", None), ("group", "street"), ("group", "tax"), ("time", "date"), ("time", "age")],
)
def test_no_change_moves_a_row_into_or_out_of_the_test_set(change, scheme, by):
    # A stratified test set is made for one target.
    settings = {"test": 30, "scheme": scheme, "by": by, "stratify": not isinstance(change, SetTarget)}
    table = houses().assign(
        area=lambda table: table["area"].mask(table.index % 9 == 0), tax=np.arange(120) % 13
    )
    before, after = scene_of(table, **settings), scene_of(table, change, **settings)
    left = set(after.data.y.dropna().index)
    assert numbers(after, after.test_rows) == numbers(before, before.test_rows) & left
    assert numbers(after, after.model.rows) == numbers(before, before.model.rows) & left


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_the_curve_is_the_librarys_on_the_changed_table(change):
    scene = scene_of(houses(), change, max_k=9)
    expected = kv.error_curve(kv.KNNClassifier(scaling="standard"), scene.data.X, scene.data.y, 9)
    assert_allclose(scoring.curve(scene, None).error, expected.error)
    assert (scene.before_cleaning is not None) == isinstance(change, Exclude | Relabel)


def test_without_its_leak_the_market_is_at_chance(published):
    raw = (published / "Smarket.csv").read_bytes()
    leaking, honest = (
        scoring.curve(scene_of(raw, *changes), None) for changes in ((), [DropColumn("Today")])
    )
    assert leaking.error.min() < 0.1
    assert 0.44 < honest.error.min() < 0.52


@pytest.mark.parametrize(
    ("scheme", "by"),
    [("kfold", None), ("loo", None), ("holdout", None), ("group", "street"), ("time", "date")],
)
def test_after_cleaning_every_held_out_row_is_also_scored_as_it_came(scheme, by):
    table, excluded, flipped = houses().drop(columns="tax"), list(range(10, 30)), list(range(40, 55))
    changes = Exclude(tuple(excluded)), Relabel("class", tuple(flipped), ("dear",) * 15)
    scene = scene_of(table, *changes, scheme=scheme, by=by, scaling="none", max_k=7, folds=4)
    X, y, curve = table[list(scene.columns)], table["class"], scoring.curve(scene, None)
    uncleaned, wrong = scoring.uncleaned_curve(scene, curve), []
    for train, test in uncleaned.validation.folds.pairs:
        assert not set(train) & set(excluded)
        assert scheme != "group" or not set(table[by][train]) & set(table[by][test])
        assert scheme != "time" or table[by][train].max() < table[by][test].min()
        for row in test:
            others = train[train != row]
            wrong.append(
                kv.KNNClassifier(7).fit(X.loc[others], scene.data.y[others]).predict(X.loc[[row]]) != y[row]
            )
    assert uncleaned.error[6] == pytest.approx(np.mean(wrong))
    # The folds are the same, so the two errors differ only by the rows that were cleaned.
    came, cleaned = uncleaned.predictions(7)["predicted"], curve.predictions(7)["predicted"]
    assert came.drop(excluded, errors="ignore").tolist() == cleaned.tolist()
    assert len(came) == 120 if scheme in ("kfold", "loo", "group") else len(came) > len(cleaned)


def test_a_relabelled_number_is_scored_as_it_came():
    scene = scene_of("diabetes", Relabel("progression", (0,), (1e6,)), scheme="loo", max_k=1, k=1)
    curve = scoring.curve(scene, None)
    came = scoring.uncleaned_curve(scene, curve).predictions(1)
    assert (curve.predictions(1)["actual"][0], came["actual"][0], came["predicted"].max()) == (1e6, 151, 1e6)


def test_excluding_the_mistakes_does_not_make_noise_look_predictable():
    plain = scene_of(noise(300), max_k=15)
    held_out = scoring.curve(plain, None).predictions(15)
    scene = scene_of(noise(300), Exclude(tuple(held_out.query("actual != predicted").index)), max_k=15)
    curve = scoring.curve(scene, None)
    uncleaned = scoring.uncleaned_curve(scene, curve)
    assert curve.error.min() < 0.2 < 0.35 < uncleaned.error.min()
    assert f"{uncleaned.error[curve.best_k - 1]:.1%}" in Judgement(scene).scores
    assert list(comparison.before_and_after(scene)) == ["Before", "After", "After, on rows as they came"]


def test_a_cleaned_test_set_is_scored_twice_and_an_untouched_one_once():
    plain = scene_of(houses(), test=25)
    for rows, twice in ((plain.test_rows[:5], True), (plain.model.rows[:5], False)):
        scene = scene_of(houses(), Exclude(tuple(rows.tolist())), test=25)
        came = scoring.uncleaned_test_curve(scene, scoring.curve(scene, None))
        assert (came and len(came.predictions(5))) == (30 if twice else None)


def test_findings_and_their_fixes_use_the_rows_numbers():
    table = houses().drop(columns=["id", "date", "type", "street", "age"])
    table.loc[100] = table.loc[99]
    right = table.loc[70, "class"]
    table.loc[70, "class"] = {"dear": "cheap", "cheap": "dear"}[right]
    report = Inspection(scene_of(table, Exclude(tuple(range(20))), SetTarget("class"))).report
    assert accept_suggestions(report, "class", report.suspect_labels.index[:1]) == Relabel(
        "class", (70,), (right,)
    )
    assert keep_one_of_each(report) == DropDuplicates((100,))
