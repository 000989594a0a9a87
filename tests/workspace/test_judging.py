"""The verdict, and that every page tells of the same model."""

import json
from dataclasses import replace

import numpy as np
import pytest

import knnviz as kv
from knnviz.analysis.validation.scores import Estimate
from knnviz.analysis.validation.verdict import headline
from knnviz.data.changes import DropColumn, Relabel, SetTarget
from knnviz.data.loading import read_file
from knnviz.data.sources import Generated
from knnviz.map import protocol
from knnviz.map.building import build_map
from knnviz.map.colouring import colouring, outcomes
from knnviz.map.overview import overview
from knnviz.report import write_report
from knnviz.text import shortened
from knnviz.workspace import background, comparison, exports, scoring
from knnviz.workspace.background import Job
from knnviz.workspace.judging import Judgement
from knnviz.workspace.record import IRIS_SPLIT
from knnviz.workspace.scene import Scene
from knnviz.workspace.serialization import from_link, to_link
from knnviz.workspace.session import Session
from tests.workspaces import buyers, file_of, houses, noise, scene_of


def finished(scene):
    Judgement(scene).job.finish()
    return Judgement(scene)


def opened(file):
    session = Session()
    session.open_file(file)
    return session


MOONS = scoring.curve(scene_of(Generated("moons", 400, noise=0.35)), None)


@pytest.mark.parametrize(
    ("factors", "start"),
    [
        ((), "KNN beats the baseline here, and does best with k ="),
        ((1.5, 1.5), "Use KNN here, with k = 9: it beats the baseline, a linear model and boosted trees."),
        ((1.5, 1.0), "Use KNN here, with k = 9: neither"),
        ((0.95, 1.5), "KNN is a fair choice here, with k = 9, though a linear model does slightly better."),
        ((0.8, 0.6), "Prefer boosted trees here: their error rate is 40% lower than KNN's"),
    ],
)
def test_the_headline_follows_the_other_models(factors, start):
    knn = MOONS.estimate(9)
    others = [Estimate(knn.error * factor, knn.std_error, knn.fold_errors * factor) for factor in factors]
    assert headline(MOONS, 9, dict(zip(("linear", "boosted"), others, strict=False))).startswith(start)


def test_noise_a_leak_and_a_score_that_class_weights_give_up_are_each_named():
    assert finished(scene_of(noise(300), folds=3)).headline.startswith("Do not")
    assert Judgement(scene_of(houses())).headline.startswith('Check "tax" before you rely on KNN')
    assert Judgement(scene_of(buyers(), scoring="error", k=9)).headline.startswith("With these class weights")


def test_a_threshold_leaves_the_verdict_alone_and_a_few_rows_get_none():
    plain = finished(scene_of(buyers(), folds=3))
    moved = Judgement(plain.scene.with_settings(threshold=0.6))
    assert (moved.headline, moved.scores, moved.rare_class) == (
        plain.headline,
        plain.scores,
        plain.rare_class,
    )
    assert "without your threshold of 60%" in moved.caveats[0]
    assert "10 held-out rows cannot show" in Judgement(scene_of(Generated("blobs", 10))).headline


def test_the_other_models_come_after_the_curve_and_are_fitted_once():
    scene = scene_of(buyers(), folds=3)
    first = Judgement(scene)
    assert (first.references, first.job.results) == ({}, [])
    assert "Still to come: a linear model and boosted trees." in first.scores
    first.job.finish()
    assert (first.seen, Judgement(scene).seen) == (0, None)
    other = Judgement(scene.with_settings(k=9, metric="manhattan", threshold=0.3, scoring="brier"))
    assert other.job is first.job
    model = kv.KNNClassifier(scaling="standard", class_weight={1: 0.7 / 0.3})
    expected = kv.compare_models(model, scene.data.X, scene.data.y, 3, scoring="brier")
    assert [each.error for each in other.references.values()] == pytest.approx(expected["error"].tolist()[2:])


def test_a_job_waits_to_be_allowed_stops_when_nobody_asks_and_keeps_its_problem(monkeypatch):
    def steps():
        yield from range(3)
        raise kv.InputError("No more.")

    job = Job(steps(), 5, 0, seconds=1e6, unasked=2)
    job.finish()
    assert (job.results, job.is_done) == ([0, 1], False)
    job.allow()
    with monkeypatch.context() as patch:
        patch.setattr(background, "_PATIENCE_SECONDS", -1)
        job.keep_going()
        with job._has_thread:
            assert job.results == [0, 1]
    job.finish()
    assert (job.results, job.problem) == ([0, 1, 2], "No more.")


def test_an_own_table_starts_balanced_and_at_its_best_k_and_says_so():
    session = opened(file_of(buyers()))
    scene, model = session.scene(), kv.KNNClassifier(scaling="standard", class_weight="balanced")
    curve = kv.error_curve(model, scene.data.X, scene.data.y, scoring="balanced_error")
    assert scene.settings.model.k == curve.best_k != 5
    assert (
        "so votes are balanced by class and the error counts each class equally"
        in Judgement(scene).rare_class
    )
    session.edit(lambda workspace: workspace.with_target("age").with_settings(max_k=20))
    assert (
        session.workspace.settings.model.k == scoring.held_out_curve(session.scene()).best_k != curve.best_k
    )
    session.switch_to("wine")
    assert session.workspace.settings.model.k == 5


def test_classes_of_like_size_start_on_equal_votes_and_a_dropped_leak_gives_a_new_k():
    session = opened(file_of(houses()))
    leaky = session.scene()
    assert (leaky.class_weight, leaky.scoring) == (None, "error")
    session.edit(lambda workspace: workspace.with_change(DropColumn("tax")))
    assert session.workspace.settings.model.k == scoring.held_out_curve(session.scene()).best_k
    assert session.workspace.settings.model.k != leaky.settings.model.k


def test_an_own_table_s_test_set_is_stratified_and_a_link_keeps_its_split():
    for seed in range(5):
        scene = scene_of(buyers(), test=25, split_seed=seed)
        assert scene.data.y.iloc[scene.test_rows].sum() == 18
    linked = Scene(from_link({"v": "1", "data": "iris", "test": "33"})[0])
    assert np.bincount(linked.target.classes[linked.test_rows]).tolist() == [19, 15, 16]
    stratified = linked.with_settings(stratify=True).workspace
    assert from_link(to_link(stratified))[0] == stratified


def test_a_threshold_survives_rows_that_came_with_a_third_class():
    table = buyers(200)
    table.loc[[3, 4], "target"] = -1
    scene = scene_of(
        table, SetTarget("target"), Relabel("target", (3, 4), ("0", "0")), threshold=0.2, folds=3
    )
    judgement = finished(scene)
    assert judgement.uncleaned.predictions(9)["predicted"].equals(judgement.curve.predictions(9)["predicted"])
    assert len(judgement.references) == 2


@pytest.mark.parametrize(
    "settings", [{}, {"scheme": "loo"}, {"threshold": 0.3}, {"drop_outliers": True, "folds": 2}]
)
def test_every_mistake_opens_with_the_vote_that_went_wrong(settings):
    scene = scene_of(buyers(200), k=7, **settings)
    held_out = scoring.predictions(scene, scoring.held_out_curve(scene), 7)
    assert len(held_out.wrong) > 10
    for i in held_out.wrong:
        row = int(held_out.rows[i])
        detail = protocol.neighbor_detail(build_map(scene.with_settings(in_fold=row)), {"row": row, "k": 7})
        assert (detail["predicted"][6], detail["rows"][:7]) == (
            held_out.predicted[i],
            held_out.neighbors[i].tolist(),
        )
        assert max(detail["shares"][6]) == pytest.approx(held_out.shares[[i]].max(), abs=1e-6)


def test_the_map_and_the_exports_use_the_class_weights():
    scene = scene_of(buyers(200), k=7, scheme="loo", mistakes=True)
    shown, curve = build_map(scene), scoring.held_out_curve(scene)
    held_out = curve.predictions(7)
    wrong = (held_out["actual"] != held_out["predicted"]).to_numpy()
    assert (outcomes(shown, 0)[:, 6] == wrong[shown.graph.rows_of_page(0)]).all()
    assert exports.every_row(scene, curve, 7)["predicted"].tolist() == held_out["predicted"].tolist()
    assert 'A vote for "1" counts 7.' in protocol.neighbor_detail(shown, {"row": 0})["details"][0]


@pytest.mark.parametrize("mistakes", [False, True])
def test_the_classic_example_s_one_mistake_is_row_133_and_the_map_marks_it(mistakes):
    scene = Scene(IRIS_SPLIT).with_settings(mistakes=mistakes)
    tested = scoring.predictions(scene, scoring.test_curve(scene, scoring.held_out_curve(scene)), 3)
    assert tested.rows[tested.wrong].tolist() == [133]
    shown = build_map(scene)
    labels = np.array([style["label"] for style in colouring(shown)["palette"]])[outcomes(shown, 0)[:, 2]]
    assert shown.graph.rows_of_page(0)[labels == "Test set, wrong"].tolist() == [133]


def test_adopting_a_candidate_changes_no_ranking_even_on_a_sample(monkeypatch):
    monkeypatch.setattr(scoring, "BUDGET_SECONDS", 0.004)
    monkeypatch.setattr(scoring, "FEWEST_ROWS", 100)
    scene = scene_of(
        Generated("uniform", 3000, dimensions=12), columns="all", k=70, compared_weights=("uniform",), folds=2
    )

    def ranking(scene):
        outcomes = comparison.ranked(list(comparison.compare(scene)))
        assert all(outcome.curve.validation.is_sampled for outcome in outcomes)
        return [(outcome.candidate, outcome.curve.error.tolist()) for outcome in outcomes]

    first = ranking(scene)
    for candidate, _ in first[::3]:
        assert ranking(scene.with_settings(**vars(candidate), k=3)) == first


def test_one_column_gets_its_least_squares_line_and_every_curve_its_baseline():
    scene = scene_of("curve", linear=True, test=20)
    train, shown = scene.data.table.iloc[scene.model.rows], overview(build_map(scene))
    x, y = np.transpose(shown["linearFit"])
    assert y == pytest.approx(np.polyval(np.polyfit(train["x1"], train[scene.data.target], 1), x))
    assert json.loads(shown["curve"]["figure"])["layout"]["annotations"][0]["text"].startswith("Baseline ")


@pytest.mark.parametrize("rows", [6, 2])
def test_a_holdout_that_leaves_nothing_says_so(rows):
    with pytest.raises(kv.InputError, match=f"Holding out 90% of {rows} rows leaves none"):
        assert scene_of(Generated("blobs", rows), scheme="holdout", holdout=90).split


def test_long_names_stay_apart():
    stem = "Customer complaint about the "
    names = [
        stem + end
        for end in (
            "billing",
            "delivery",
            "delivery of a parcel that came late",
            "delivery of a parcel that was lost",
        )
    ]
    short = shortened([*names, "x" * 40, "x" * 41, 2.0], 28)
    assert len(set(short)) == 7
    assert (short[0], short[-1]) == ("Custome…billing", "2")


def test_the_report_tells_the_whole_story_and_file_text_stays_text():
    odd = "</script><img src=x>{body}"
    table = houses().rename(columns={"area": odd}).replace({"dear": odd, "H005": odd})
    scene = scene_of(table, SetTarget("class"), DropColumn("tax"), row=5, test=20, folds=3)
    page = write_report(scene).decode()
    body = page[page.index("<h1>") :]
    assert "<img" not in body
    assert body.count("</script>") == body.count("<script")
    assert finished(scene).scores in body
    for heading in (
        "Error against k",
        "Mistakes among the test rows",
        "Findings",
        "Dropped",
        "The neighbours of &lt;",
    ):
        assert heading in body
    assert (
        "<h2>Findings" in write_report(replace(scene, workspace=scene.workspace.with_target(None))).decode()
    )


def test_caravan_s_buyers_are_found_and_its_lift_is_told(real):
    judgement = Judgement(opened(read_file(real / "Caravan.csv")).scene())
    assert 'finds 202 of the 348 rows of "Yes"' in judgement.rare_class
    assert 'top 5% of rows by vote, 21% are "Yes", against 6% overall' in judgement.rare_class
