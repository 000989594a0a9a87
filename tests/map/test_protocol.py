import json
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import knnviz as kv
from knnviz.data.changes import Exclude
from knnviz.data.sources import Generated
from knnviz.engine.search.index import Index
from knnviz.map import protocol
from knnviz.map.building import build_map
from knnviz.map.edits import map_state
from knnviz.map.handout import stored_answers
from knnviz.map.model import Graph
from knnviz.map.overview import overview
from tests.workspaces import scene_of


def searches_after(start, change):
    """How often the training rows are searched to draw the whole of Explore again, with a row pinned."""

    def draw(scene):
        shown = build_map(scene)
        protocol.links(shown, {"page": 0})
        protocol.neighbor_detail(shown, {"row": scene.settings.view.row or 0})
        if shown.projection.shows_all_features and "x" not in change:  # Swapped axes show other places.
            protocol.regions(shown, {"k": 25, "low": [4, 2], "high": [8, 5], "width": 60, "height": 40})
        return shown

    draw(start)
    with patch.object(Index, "search", autospec=True, side_effect=Index.search) as search:
        shown = draw(start.with_settings(**change))
    return sum(call.args[0] is not shown.on_screen for call in search.call_args_list)


@pytest.mark.parametrize("columns", ["all", "plotted"])
@pytest.mark.parametrize(
    "change",
    [{"k": 9}, {"weights": "distance"}, {"row": 3}, {"x": "sepal width (cm)", "y": "sepal length (cm)"}],
)
def test_these_changes_search_nothing_again(columns, change):
    assert searches_after(scene_of("iris", columns=columns), change) == 0


@pytest.mark.parametrize("change", [{"x": "petal width (cm)"}, {"pca": True}])
def test_other_axes_search_only_if_they_change_the_model(change):
    assert searches_after(scene_of("iris", columns="all"), change) == 0
    assert searches_after(scene_of("iris", columns="plotted", scaling="minmax"), change) > 0


def test_a_detail_is_the_same_from_a_page_as_from_a_search():
    shown = build_map(scene_of("digits", metric="chebyshev"))
    rows = shown.graph.drawn[:20].tolist()
    searched = [protocol.neighbor_detail(shown, {"row": row}) for row in rows]
    assert shown.graph.page(0).edge_size[:20].any()
    assert [protocol.neighbor_detail(shown, {"row": row}) for row in rows] == searched


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b'{"ask": "detail", "row": 150}',
        b'{"ask": "detail", "at": [1]}',
        b'{"ask": "regions", "k": 9999}',
    ],
)
def test_an_odd_question_gets_a_sentence(body):
    with pytest.raises(kv.InputError):
        protocol.answer(build_map(scene_of("iris")), body)


def test_a_query_on_principal_components_stands_where_it_was_put():
    shown, place = build_map(scene_of("wine", pca=True)), np.array([[1.5, -2.0]])
    assert_allclose(shown.projection.positions(shown.projection.rows_at(place, shown.typical)), place)
    assert protocol.answer(shown, json.dumps({"ask": "detail", "at": [1.5, -2]}).encode())[0]


def test_a_handout_holds_no_trace_of_rows_that_it_never_shows():
    scene = scene_of(Generated("moons", 3000))
    shown = build_map(scene)
    small = replace(shown, graph=Graph(shown.model, shown.features, shown.max_k, 5))
    stored = stored_answers(small, map_state(scene.workspace))
    details = [answer for name, answer in stored.items() if "detail" in name]
    listed = {row for detail in details for row in [detail["row"], *detail["rows"]]}
    assert set(np.flatnonzero(stored["overview"]["positions"].any(axis=1))) == listed - {None}


@pytest.mark.parametrize(("at", "votes"), [([0, 0], ["1", "0.5", "0.25"]), ([1, 0], ["1", "0", "0"])])
def test_a_detail_gives_each_rows_vote(at, votes):
    table = pd.DataFrame({"a": [1.0, 0, -4], "b": [0.0, 2, 0], "class": list("xyy")})
    shown = build_map(scene_of(table, weights="distance", scaling="none"))
    assert protocol.neighbor_detail(shown, {"at": at})["fullVotes"] == votes


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_a_tie_that_runs_past_the_list_shares_its_columns_as_explain_does(order, weights):
    table = pd.DataFrame([[1.0, 0.0, "p"]] * 200 + [[0.0, 1.0, "q"]] * 200, columns=["a", "b", "class"])[
        order
    ]
    shown = build_map(scene_of(table, scaling="none", weights=weights))
    detail = protocol.neighbor_detail(shown, {"at": [0, 0]})
    why = kv.explain(kv.KNNClassifier(weights=weights).fit(table[["a", "b"]], table["class"]), [0, 0])
    assert detail["differences"][4][1:] == why.columns.tolist() == [0.5, 0.5]
    assert (detail["fullVoters"][4], detail["sharedVotes"][4]) == (0, "0.013")


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_map_agrees_with_explain_on_tied_data_at_every_k(weights):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(0, 3, (400, 3)) + 0.5, columns=list("abc")).assign(
        label=list("xy") * 200
    )
    shown = build_map(scene_of(table, scaling="none", weights=weights, x="a", y="b"))
    detail = protocol.neighbor_detail(shown, {"row": 0})
    assert shown.graph.of_row(0, 50).edge_size[0]
    for k in (1, 20, 35, 50):
        why = kv.explain(
            kv.KNNClassifier(k, weights=weights).fit(table.iloc[1:, :3], table["label"][1:]), table[:1]
        )
        assert detail["differences"][k - 1][1:] == pytest.approx(why.columns[list("abc")].tolist(), abs=1e-6)
        assert detail["fullVoters"][k - 1] == (why.neighbors["vote"] > 0.999).sum()


def test_rows_keep_their_numbers_on_the_map():
    shown = build_map(scene_of("iris", Exclude((0, 1, 2))))
    assert (overview(shown)["rowNumbers"][0], protocol.find(shown, {"text": "10"})["matches"][0]["row"]) == (
        3,
        7,
    )
    assert protocol.neighbor_detail(shown, {"row": 7})["name"] == "Row 10"
    assert "leaves it out" in protocol.find(shown, {"text": "1"})["remark"]
