import io
import json
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import knnviz as kv
from knnviz.analysis import findings
from knnviz.data.export import csv_bytes
from knnviz.data.loading import ReadOptions
from knnviz.engine.index import Index
from knnviz.ui import scene, scoring, sources, state
from knnviz.ui.choices import Choices
from knnviz.ui.every_row import every_row
from knnviz.ui.map import answers, boards
from knnviz.ui.scene import Scene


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
        answers.links(board, {"page": 0})
        answers.card(board, {"row": state.choices().row or 0})
        if board.plane.is_whole and "x" not in change:  # Swapped axes show other places.
            answers.regions(board, {"k": 25, "low": [4, 2], "high": [8, 5], "width": 60, "height": 40})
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
    searched = [answers.card(board, {"row": row}) for row in rows]
    assert board.graph.page(0).edge_size[:20].any()
    assert [answers.card(board, {"row": row}) for row in rows] == searched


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
        answers.answer(boards.for_scene(scene.current()), body)


def test_a_query_on_principal_components_stands_where_it_was_put():
    state.start_from(Choices(data="wine", pca=True, scaling="standard"))
    board, place = boards.for_scene(scene.current()), np.array([[1.5, -2.0]])
    assert_allclose(board.plane.positions(board.plane.rows_at(place, board.typical)), place)
    assert answers.answer(board, json.dumps({"ask": "card", "at": [1.5, -2]}).encode())[0]


def test_reading_a_file_again_keeps_its_edits_and_settings():
    raw = kv.load("iris").table.to_csv(index=False).encode()
    sources.open_bytes(raw, "iris.csv")
    sources.edit({"target": "petal width (cm)"})
    state.update(scaling="minmax")
    sources.reopen(raw, "iris.csv", ReadOptions(separator=","))
    assert (sources.dataset().target, state.choices().scaling) == ("petal width (cm)", "minmax")


def test_a_sampled_test_set_says_so():
    shown = Scene(kv.load("iris"), Choices(test=50))
    tested = scoring.test_curve(shown, scoring.curve(shown, 20))
    assert findings.test_score(tested, 5).startswith("Test set of 75 rows (a random 20 scored) at k = 5")
