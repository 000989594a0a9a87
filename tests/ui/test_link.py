from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knnviz.ui import link
from knnviz.ui.choices import IRIS_SPLIT, OPTIONS, RANGES, TEN_POINTS, Choices


def test_a_link_of_format_1_opens_whole():
    """People keep links, so this one must go on meaning the same."""
    kept = (
        "v=1&data=blobs&metric=minkowski&weights=distance&scaling=minmax&columns=all&k=7&n=90&dimensions=3&noise=0.4"
        "&labelled=1&seed=5&p=1.5&drop_outliers=1&x=x3&y=x1&pca=1&row=4&query=0.25,-1e-07&links=1&scheme=time&folds=4"
        "&by=x2&holdout=30&test=20&split_seed=9&scoring=balanced_error&max_k=12&inverse=1"
        '&edits={"roles": {"x2": "ignored"}}'
    )
    choices, edits, notes = link.decode(dict(parse_qsl(kept)))
    assert (edits, notes) == ({"roles": {"x2": "ignored"}}, [])
    assert choices == Choices(
        **{
            "data": "blobs",
            "n": 90,
            "dimensions": 3,
            "noise": 0.4,
            "seed": 5,
            "metric": "minkowski",
            "p": 1.5,
        },
        **{
            "weights": "distance",
            "scaling": "minmax",
            "drop_outliers": True,
            "columns": "all",
            "x": "x3",
            "y": "x1",
        },
        **{
            "pca": True,
            "k": 7,
            "row": 4,
            "query": (0.25, -1e-7),
            "links": True,
            "scheme": "time",
            "folds": 4,
        },
        **{
            "by": "x2",
            "holdout": 30,
            "test": 20,
            "split_seed": 9,
            "scoring": "balanced_error",
            "max_k": 12,
            "inverse": True,
        },
    )
    assert link.encode(choices, edits) == dict(parse_qsl(kept))


@pytest.mark.parametrize(
    "choices", [TEN_POINTS, IRIS_SPLIT, Choices(data="digits"), replace(TEN_POINTS, query=(0.1 + 0.2, 1e300))]
)
def test_a_scene_comes_back(choices):
    assert link.decode(link.encode(choices, {})) == (choices, {}, [])


def test_private_data_leaves_no_trace():
    assert link.encode(Choices(data="own", x="salary"), {"target": "fired"}) == {}


ODD = st.one_of(
    st.text(max_size=8),
    st.integers().map(str),
    st.floats().map(str),
    st.sampled_from(["own", "1,nan", "[1]", '{"sheet": 1}']),
)


@given(st.dictionaries(st.sampled_from([*link.KEYS, "edits", "v"]), ODD))
def test_any_link_stays_within_the_limits(parameters):
    choices, edits, _ = link.decode(parameters)
    for name, value in vars(choices).items():
        assert value is None or (
            value in OPTIONS.get(name, [value])
            and (name not in RANGES or RANGES[name][0] <= value <= RANGES[name][1])
        )
    assert edits == {}


def test_edits_of_the_wrong_shape_are_refused():
    _, edits, notes = link.decode({"edits": '{"missing": null}'})
    assert (edits, len(notes)) == ({}, 1)
