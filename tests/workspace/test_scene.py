import io
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import knnviz as kv
from knnviz.analysis.validation import findings
from knnviz.data.changes import Exclude, SetRole, SetTarget, SetTask
from knnviz.data.export import csv_bytes
from knnviz.data.sources import Generated
from knnviz.engine.search.index import Index
from knnviz.figures.mistakes import confusion_figure
from knnviz.workspace import comparison, exports, scoring
from knnviz.workspace.judging import Judgement
from knnviz.workspace.scene import LongWork
from tests.odd import ODD_TABLES
from tests.workspaces import noise, scene_of, workspace_of


def test_the_test_set_plays_no_part_in_the_curve_or_the_map():
    table, settings = kv.load("wine").table, {"test": 30, "columns": "plotted", "drop_outliers": True}
    settings["stratify"] = False  # Which would read the labels that this changes.
    first = scene_of(table, SetTarget("cultivar"), **settings)
    table = table.copy()
    table.iloc[first.test_rows, :-1] *= -1000
    table.iloc[first.test_rows, -1] = "class_0"
    second = scene_of(table, SetTarget("cultivar"), **settings)
    assert second.axes == first.axes
    assert_allclose(scoring.curve(second, None).error, scoring.curve(first, None).error)
    assert_allclose(second.model.index.points, first.model.index.points)


def test_on_noise_the_test_score_stays_at_chance_whatever_was_tuned():
    tuned, tested, praised = [], [], 0
    for seed in range(16):
        scenes = [
            scene_of(
                noise(200, dimensions=4, seed=seed), columns="all", test=50, metric=m, weights=w, max_k=30
            )
            for m in ("euclidean", "cosine")
            for w in ("uniform", "distance")
        ]
        best, curve = min(
            ((each, scoring.curve(each, None)) for each in scenes), key=lambda pair: pair[1].error.min()
        )
        tuned.append(curve.error.min())
        tested.append(scoring.test_curve(best, curve).error[curve.best_k - 1])
        praised += not Judgement(scenes[0]).headline.startswith("Do not")
    assert np.mean(tested) == pytest.approx(0.5, abs=0.03)
    assert np.mean(tuned) < 0.44
    assert praised <= 3


def test_every_row_is_exported_with_a_prediction_that_did_not_see_it():
    table = kv.generate("blobs", 42).table.assign(id=[f"=P{i}" for i in range(42)], predicted=1.0)
    table.loc[7, "class"] = None
    scene = scene_of(table, SetRole("predicted", "ignored"), Exclude((0, 20)), test=25)
    saved = pd.read_csv(io.BytesIO(csv_bytes(exports.every_row(scene, scoring.curve(scene, None), 3))))
    tested = scene.data.table.index[scene.test_rows]
    assert saved["row"].tolist() == [row for row in range(42) if row not in (0, 20)]
    assert saved["id"].tolist() == [f"'=P{row}" for row in saved["row"]]
    assert saved.groupby("use")["row"].agg(set).to_dict() == {
        "test set": set(tested),
        "no target": {7},
        "held out": set(saved["row"]) - {7, *tested},
    }
    training = table.loc[saved["row"][saved["use"] == "held out"]]
    model = kv.KNNClassifier(3, scaling="standard").fit(training[["x1", "x2"]], training["class"])
    unseen = saved[saved["use"] != "held out"]
    assert unseen["predicted (2)"].tolist() == model.predict(unseen[["x1", "x2"]]).tolist()
    near = saved[["neighbour 1", "neighbour 2", "neighbour 3"]]
    assert near.isin(set(saved["id"][saved["use"] == "held out"])).all(axis=None)
    assert not near.eq(saved["id"], axis=0).any(axis=None)


def test_a_sampled_test_set_says_so():
    scene = scene_of(Generated("blobs", 3000), test=90)
    with patch.object(Index, "affordable", return_value=1):
        tested = scoring.test_curve(scene, scoring.curve(scene, scoring.sample_size(scene)))
    assert findings.test_score(tested, 5).startswith(
        "Test set of 2,700 rows (a random 2,000 scored) at k = 5"
    )


def test_a_long_search_for_outliers_waits_to_be_asked_for():
    large = scene_of(Generated("uniform", 100_000, 20), columns="all", drop_outliers=True)
    with pytest.raises(LongWork):
        assert large.model
    with patch("knnviz.workspace.scene.fit", lambda *_: "fitted"):
        assert large.with_settings(every_row=True).model == "fitted"


def test_too_many_encoded_cells_name_the_widest_column(monkeypatch):
    monkeypatch.setattr("knnviz.workspace.scene.MOST_ENCODED_CELLS", 100)
    table = pd.DataFrame({"few": list("ab") * 15, "many": list("cdefg") * 6, "class": list("xyz") * 10})
    with pytest.raises(kv.InputError, match=r"over the limit.*'many'"):
        assert scene_of(table).features


def test_the_target_never_forms_the_folds():
    assert scene_of("iris", scheme="group", by="species").plan.by is None


def test_other_folds_keep_the_model():
    scene = scene_of("iris", test=30)
    assert scene.with_settings(folds=4).model is scene.model


def test_swapping_the_axes_keeps_the_query():
    plotted = ("sepal length (cm)", "sepal width (cm)")
    assert workspace_of("iris", query=(5.0, 3.0)).with_axes(*plotted[::-1], plotted).settings.view.query == (
        3,
        5,
    )


def test_the_matrix_counts_every_row_of_the_classes_that_it_shows():
    scene = scene_of(ODD_TABLES["hundreds of classes"], SetTarget("label"), SetTask("classification"))
    counts = confusion_figure(scoring.predictions(scene, scoring.curve(scene, None), 3), 3).data[0].customdata
    assert np.sum(counts, axis=1).tolist() == [2] * 30


def test_settings_are_compared_on_the_librarys_folds():
    scene, wine = scene_of("wine", columns="all", compared_weights=("uniform",)), kv.load("wine")
    ranked = comparison.ranked(list(comparison.compare(scene)))
    assert [outcome.candidate.scaling for outcome in ranked] == ["standard", "standard", "none", "none"]
    expected = kv.error_curve(kv.KNNClassifier(metric="manhattan"), wine.X, wine.y, max_k=178)
    assert ranked[2].candidate.label == "Manhattan, unscaled, uniform"
    assert_allclose(ranked[2].curve.error, expected.error)


def test_a_message_names_a_row_by_its_number():
    table = pd.DataFrame({"a": [1.5, 2.5, 0, 4.5], "b": [2.5, 1.5, 0, 9.5], "class": list("xyxy")})
    scene = scene_of(table, Exclude((0,)), metric="cosine", scaling="none")
    with pytest.raises(kv.InputError, match="row 2:"):
        assert scene.model
