import base64
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import knnviz as kv
from knnviz.data.changes import SetRole, SetTarget
from knnviz.map import protocol
from knnviz.map.building import build_map
from knnviz.map.edits import map_state
from knnviz.map.handout import stored_answers
from knnviz.map.overview import overview
from knnviz.workspace.serialization import from_link, to_link
from tests.workspaces import houses, scene_of, workspace_of

RANDOM = np.random.default_rng(0)
WIDE = pd.DataFrame(RANDOM.normal(size=(300, 12)).round(3)).add_prefix("x")
WIDE = WIDE.assign(
    district=RANDOM.choice(["north", "south", "east"], 300), price=(RANDOM.lognormal(12, 0.4, 300)).round()
)
X = WIDE.drop(columns="price")


def wide_map(*changes, **settings):
    return build_map(scene_of(WIDE, SetTarget("price"), *changes, **settings))


@pytest.mark.parametrize(
    ("source", "view"),
    [
        ("iris", "axes"),
        ("wine", "axes"),
        ("digits", "neighborhood"),
        (WIDE, "neighborhood"),
        (kv.load("iris").table, "axes"),
    ],
)
def test_wide_data_opens_on_the_neighborhood(source, view):
    assert scene_of(source).view == view


@pytest.mark.parametrize("view", ["axes", "auto", "layout", "neighborhood"])
def test_a_link_carries_the_view(view):
    workspace = workspace_of("digits", view=view, colour="pixel_3_3", mistakes=True, same="digit")
    assert from_link(to_link(workspace)) == (workspace, [])


def test_a_link_to_a_place_on_principal_components_still_shows_them():
    for link in ({"v": "1", "data": "digits"}, {"data": "digits", "query": "1,2"}):
        assert from_link(link)[0].settings.view.view == "axes"
    assert from_link({"data": "digits"})[0].settings.view.view == "auto"


def test_the_map_is_on_principal_components_until_the_layout_is_asked_for():
    shown = wide_map(view="layout")
    assert overview(shown.current)["awaitsLayout"]
    assert_array_equal(overview(shown)["positions"], overview(wide_map(view="axes", pca=True))["positions"])
    protocol.answer(shown, b'{"ask": "layout"}')
    assert not overview(shown.current)["awaitsLayout"]
    assert_allclose(shown.current.places, kv.layout(X, scaling="standard"))


def test_views_keep_the_row_on_show_and_lead_back_to_where_they_began():
    starts = {
        overview(wide_map(view=view, metric=metric))["startRow"]
        for view, metric in [("auto", "gower"), ("axes", "cosine")]
    }
    assert len(starts) == 1
    iris = workspace_of("iris", query=(5.0, 3.0))
    assert iris.with_view("neighborhood").with_view("layout").with_view("axes") == iris


def test_a_row_with_missing_numbers_is_said_to_stand_at_their_medians():
    table = WIDE.copy()
    table.loc[0, "x3"] = np.nan
    details = protocol.neighbor_detail(build_map(scene_of(table, SetTarget("price"))), {"row": 0})["details"]
    assert details[4].startswith("Its missing x3 counts as the median.")


def test_any_column_can_be_an_axis():
    shown = wide_map(SetRole("x0", "ignored"), view="axes", x="district", y="x0")
    scene = overview(shown)
    assert (scene["axes"][0]["ticktext"], scene["equalAxes"], scene["canQuery"]) == (
        ["east", "north", "south"],
        False,
        False,
    )
    assert_array_equal(scene["positions"][:, 0].round(), pd.factorize(WIDE["district"], sort=True)[0])
    assert len(np.unique(scene["positions"][:, 0])) == 300
    assert_allclose(scene["positions"][:, 1], WIDE["x0"])
    assert "x0" not in shown.features.schema.names
    assert overview(wide_map(view="axes", x="price", y="x1"))["axes"][0]["exponentformat"] == "B"


def test_axes_are_equal_and_points_unmoved_where_the_picture_is_the_distance():
    exact, partial = (build_map(scene_of("iris", columns=columns)) for columns in ("plotted", "all"))
    assert (exact.has_equal_axes, partial.has_equal_axes) == (True, False)
    assert_array_equal(exact.positions, kv.load("iris").X.iloc[:, :2])


def test_rows_are_coloured_by_any_column():
    scene = overview(wide_map(colour="district"))
    assert [scene["palette"][place]["label"] for place in scene["colour"]] == WIDE["district"].tolist()
    assert overview(wide_map(colour="x3"))["colour"].argmax() == WIDE["x3"].argmax()


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_rows_coloured_wrong_are_the_mistakes_of_leave_one_out(weights):
    shown, wine = build_map(scene_of("wine", columns="all", mistakes=True, weights=weights)), kv.load("wine")
    outcomes = protocol.links(shown, {"page": 0})["outcomes"]
    curve = kv.error_curve(kv.KNNClassifier(scaling="standard", weights=weights), wine.X, wine.y, 30, "loo")
    for k in (1, 4, 30):
        wrong = curve.predictions(k).query("actual != predicted").index
        assert sorted(shown.graph.drawn[outcomes[:, k - 1] == 1]) == wrong.tolist()


def test_neighbors_can_be_limited_to_a_value_and_downloaded():
    shown, is_alike = wide_map(same="district"), WIDE["district"] == WIDE["district"][7]
    everyone = kv.neighbors(X, 299, scaling="standard")
    expected = everyone.indices[7][is_alike[everyone.indices[7]]][:5]
    assert kv.neighbors(X, among=is_alike, scaling="standard").indices[7].tolist() == expected.tolist()
    detail = protocol.neighbor_detail(shown, {"row": 7})
    assert detail["rows"][:5] == expected.tolist()
    assert detail["means"][4] == pytest.approx(WIDE["price"][expected].mean())
    saved = pd.read_csv(io.BytesIO(protocol.download(shown, {"row": 7, "k": 5})["csv"].tobytes()))
    assert saved["row"].tolist() == expected.tolist()
    assert_allclose(saved["distance"], detail["distances"][:5])
    pd.testing.assert_frame_equal(
        saved[WIDE.columns], WIDE.loc[expected].reset_index(drop=True), check_dtype=False
    )


def test_a_row_alone_in_its_group_is_told_so():
    shown = build_map(scene_of(houses(), same="id"))
    with pytest.raises(kv.InputError, match='No other training row has the same "id"'):
        protocol.neighbor_detail(shown, {"row": 0})


def test_a_wide_table_leads_with_the_target_and_what_sets_the_neighbors_apart():
    table = WIDE.copy()
    table.loc[:5, "x7"] += 12  # Six rows that stand apart together,
    table["pool"] = np.arange(300) == 200  # and a value that all but one row share.
    detail = protocol.neighbor_detail(build_map(scene_of(table, SetTarget("price"))), {"row": 0, "k": 5})
    assert (detail["downward"], detail["columns"][:2], detail["groups"][1][0]) == (
        True,
        ["price", "x7"],
        "Most alike in",
    )
    assert detail["details"][4].startswith("They are most like it in x7")
    assert "pool" not in detail["details"][4]
    assert detail["own"][0] == f"{table['price'][0]:,.0f}"
    for cells, shades in zip(detail["cells"], detail["shades"], strict=True):
        assert [shade != "0" for shade in shades[1:]] == [
            a != b for a, b in zip(cells, detail["own"], strict=True)
        ][1:]


@pytest.mark.parametrize("named", [True, False])
def test_pixels_come_as_pictures_and_not_as_cells(named):
    digits = kv.load("digits").table.head(200)
    table = digits if named else digits.set_axis([f"v{i}" for i in range(64)] + ["digit"], axis=1)
    detail = protocol.neighbor_detail(build_map(scene_of(table, SetTarget("digit"))), {"row": 3})
    pictures = np.frombuffer(base64.b64decode(detail["pictures"]), np.uint8).reshape(-1, 64)
    assert_allclose(pictures, digits.iloc[[3, *detail["rows"]], :64] * 255 / 16, atol=0.5)
    assert detail["columns"] == ["digit"]


def test_a_square_number_of_other_columns_is_no_picture():
    spectra = pd.DataFrame(RANDOM.random((80, 64)).cumsum(axis=1)).add_prefix("nm")
    assert build_map(scene_of(spectra, SetTarget(None))).table.pixels is None


def test_embeddings_are_listed_by_their_text(real):
    shown = build_map(
        scene_of((real / "banking_embeddings.parquet").read_bytes(), metric="cosine", scaling="none")
    )
    detail = protocol.neighbor_detail(shown, {"row": 0})
    assert (detail["columns"], detail["prose"], detail["own"][1]) == (
        ["category", "text"],
        [1],
        "How do I locate my card?",
    )


def test_a_handout_holds_the_neighborhood():
    scene = scene_of(WIDE, SetTarget("price"), row=4)
    stored = stored_answers(build_map(scene), map_state(scene.workspace))
    assert (stored["overview"]["view"], len(stored["detail 4"]["angles"])) == ("neighborhood", 299)
