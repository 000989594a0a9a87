import gc
import io
import json
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from numpy.testing import assert_allclose

import knnviz as kv
from knnviz.analysis.validation import findings
from knnviz.data.export import csv_bytes
from knnviz.data.loading import ReadOptions
from knnviz.data.sketch import blank_sketch
from knnviz.engine.search.index import Index
from knnviz.figures.mistakes import confusion_figure
from knnviz.map import handout, protocol
from knnviz.map.model import Graph
from knnviz.ui import boards, cache, scene, scoring, sources, state
from knnviz.ui.choices import Choices
from knnviz.ui.every_row import every_row
from knnviz.ui.guard import LongWork
from knnviz.ui.pages import explore
from knnviz.ui.scene import Scene
from tests.odd import ODD_TABLES


def test_the_test_set_plays_no_part_in_the_curve_or_the_map():
    data, choices = kv.load("wine"), Choices(data="wine", test=30, scaling="standard", drop_outliers=True)
    first = Scene(data, choices)
    table = data.table.copy()
    table.iloc[first.test_rows, :-1] *= -1000
    table.iloc[first.test_rows, -1] = "class_0"
    second = Scene(kv.load(table, "cultivar"), choices)
    assert second.axes == first.axes
    assert_allclose(scoring.curve(second, None).error, scoring.curve(first, None).error)
    assert_allclose(second.model.index.points, first.model.index.points)


def test_on_noise_the_test_score_stays_at_chance_whatever_was_tuned():
    tuned, tested, praised = [], [], 0
    for seed in range(16):
        data = kv.generate("uniform", 200, dimensions=4, noise=0.5, random_state=seed)
        scenes = [
            Scene(data, Choices(columns="all", test=50, metric=m, weights=w, max_k=30))
            for m in ("euclidean", "cosine")
            for w in ("uniform", "distance")
        ]
        best, curve = min(
            ((each, scoring.curve(each, None)) for each in scenes), key=lambda pair: pair[1].error.min()
        )
        tuned.append(curve.error.min())
        tested.append(scoring.test_curve(best, curve).error[curve.best_k - 1])
        praised += findings.verdict(scoring.curve(scenes[0], None)).startswith("KNN beats")
    assert np.mean(tested) == pytest.approx(0.5, abs=0.03)
    assert np.mean(tuned) < 0.44
    assert praised <= 3


def searches_after(start, change):
    """How often the training rows are searched to draw the whole of Explore again, with a row pinned."""

    def draw():
        board = boards.for_scene(scene.current())
        protocol.links(board, {"page": 0})
        protocol.card(board, {"row": state.choices().row or 0})
        if board.plane.shows_all_features and "x" not in change:  # Swapped axes show other places.
            protocol.regions(board, {"k": 25, "low": [4, 2], "high": [8, 5], "width": 60, "height": 40})
        return board

    state.start_from(start)
    draw()
    state.update(**change)
    with patch.object(Index, "search", autospec=True, side_effect=Index.search) as search:
        board = draw()
    return sum(call.args[0] is not board.on_screen for call in search.call_args_list)


@pytest.mark.parametrize("columns", ["all", "plotted"])
@pytest.mark.parametrize(
    "change",
    [{"k": 9}, {"weights": "distance"}, {"row": 3}, {"x": "sepal width (cm)", "y": "sepal length (cm)"}],
)
def test_these_changes_search_nothing_again(columns, change):
    assert searches_after(Choices(columns=columns), change) == 0


@pytest.mark.parametrize("change", [{"x": "petal width (cm)"}, {"pca": True}])
def test_other_axes_search_only_if_they_change_the_model(change):
    assert searches_after(Choices(columns="all"), change) == 0
    assert searches_after(Choices(columns="plotted", scaling="minmax"), change) > 0


def test_a_card_is_the_same_from_a_page_as_from_a_search():
    state.start_from(Choices(data="digits", metric="chebyshev", columns="all", pca=True))
    board = boards.for_scene(scene.current())
    rows = board.graph.drawn[:20].tolist()
    searched = [protocol.card(board, {"row": row}) for row in rows]
    assert board.graph.page(0).edge_size[:20].any()
    assert [protocol.card(board, {"row": row}) for row in rows] == searched


def test_every_row_is_exported_with_a_prediction_that_did_not_see_it():
    table = kv.generate("blobs", 40).table.assign(id=[f"=P{i}" for i in range(40)], predicted=1.0)
    table.loc[7, "class"] = None
    shown = Scene(kv.load(table, "class", roles={"predicted": "ignored"}), Choices(test=25))
    saved = pd.read_csv(io.BytesIO(csv_bytes(every_row(shown, scoring.curve(shown, None), 3)())))
    assert saved["use"].value_counts().to_dict() == {"held out": 29, "test set": 10, "no target": 1}
    assert saved["predicted (2)"].notna().all()
    near = saved[["neighbour 1", "neighbour 2", "neighbour 3"]]
    assert near.stack().str.startswith("'=P").all()
    assert near.isin(set(saved["id"][saved["use"] == "held out"])).all(axis=None)
    assert not near.eq(saved["id"], axis=0).any(axis=None)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b'{"ask": "card", "row": 150}',
        b'{"ask": "card", "at": [1]}',
        b'{"ask": "regions", "k": 9999}',
    ],
)
def test_an_odd_question_gets_a_sentence(body):
    with pytest.raises(kv.InputError):
        protocol.answer(boards.for_scene(scene.current()), body)


def test_a_query_on_principal_components_stands_where_it_was_put():
    state.start_from(Choices(data="wine", pca=True, scaling="standard"))
    board, place = boards.for_scene(scene.current()), np.array([[1.5, -2.0]])
    assert_allclose(board.plane.positions(board.plane.rows_at(place, board.typical)), place)
    assert protocol.answer(board, json.dumps({"ask": "card", "at": [1.5, -2]}).encode())[0]


def test_reading_a_file_again_keeps_its_edits_and_settings():
    raw = kv.load("iris").table.to_csv(index=False).encode()
    sources.open_bytes(raw, "iris.csv")
    sources.edit({"target": "petal width (cm)"})
    state.update(scaling="minmax")
    sources.reopen(raw, "iris.csv", ReadOptions(separator=","))
    assert (sources.dataset().target, state.choices().scaling) == ("petal width (cm)", "minmax")


def test_a_sampled_test_set_says_so():
    shown = Scene(kv.generate("blobs", 3000), Choices(test=90))
    with patch.object(Index, "affordable", return_value=1):
        tested = scoring.test_curve(shown, scoring.curve(shown, scoring.sample_size(shown)))
    assert findings.test_score(tested, 5).startswith(
        "Test set of 2,700 rows (a random 2,000 scored) at k = 5"
    )


def test_a_long_search_for_outliers_waits_to_be_asked_for():
    large = Scene(kv.generate("uniform", 100_000, dimensions=20), Choices(columns="all", drop_outliers=True))
    with pytest.raises(LongWork):
        assert large.model
    with patch("knnviz.ui.scene.fit", return_value="fitted") as fit:
        assert (large.with_choices(every_row=True).model, fit.call_count) == ("fitted", 1)


def test_too_many_encoded_cells_name_the_widest_column(monkeypatch):
    monkeypatch.setattr(scene, "MOST_ENCODED_CELLS", 100)
    table = pd.DataFrame({"few": list("ab") * 15, "many": list("cdefg") * 6, "class": list("xyz") * 10})
    with pytest.raises(kv.InputError, match=r"over the limit.*'many'"):
        assert Scene(kv.load(table), Choices(columns="all")).features


def test_the_target_never_forms_the_folds():
    assert Scene(kv.load("iris"), Choices(scheme="group", by="species")).plan.by is None


def test_other_folds_keep_the_model():
    shown = Scene(kv.load("iris"), Choices(test=30))
    assert shown.with_choices(folds=4).model is shown.model


def test_a_handout_holds_no_trace_of_rows_that_it_never_shows():
    state.start_from(Choices(data="moons", n=3000))
    board = boards.for_scene(scene.current())
    small = replace(board, graph=Graph(board.model, board.features, board.max_k, 5))
    stored = handout._answers(small, {"query": None, "row": None})
    listed = {row for name, card in stored.items() if "card" in name for row in [card["row"], *card["rows"]]}
    assert set(np.flatnonzero(stored["overview"]["positions"].any(axis=1))) == listed - {None}


def test_an_emptied_sketch_leaves_no_names_behind():
    boards.for_empty(blank_sketch())
    st.session_state.clear()
    gc.collect()
    assert "empty board" not in [stage for _, (stage, _) in cache._store._entries]


@pytest.mark.parametrize(("at", "weights"), [([0, 0], [1, 0.5, 0.25]), ([1, 0], [1, 0, 0])])
def test_a_card_shows_each_rows_weight(at, weights):
    data = kv.load(pd.DataFrame({"a": [1.0, 0, -4], "b": [0.0, 2, 0], "class": list("xyy")}))
    assert (
        protocol.card(boards.for_scene(Scene(data, Choices(weights="distance"))), {"at": at})["weights"]
        == weights
    )


def test_swapping_the_axes_keeps_the_query():
    state.start_from(Choices(query=(5.0, 3.0)))
    explore._set_axes(scene.current(), "sepal width (cm)", "sepal length (cm)")
    assert state.choices().query == (3.0, 5.0)


def test_the_matrix_counts_every_row_of_the_classes_that_it_shows():
    shown = Scene(kv.load(ODD_TABLES["hundreds of classes"], "label", task="classification"), Choices())
    counts = confusion_figure(scoring.predictions(shown, scoring.curve(shown, None), 3)).data[0].customdata
    assert np.sum(counts, axis=1).tolist() == [2] * 30
