"""The NumPy lines of the first lesson, held to the engine."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knnviz as kv
from knnviz.analysis.lessons.exercise import typed, uniform
from knnviz.analysis.lessons.steps import CODE, work_through
from knnviz.figures.lessons.arrays import written
from knnviz.figures.lessons.steps import step_arrays, step_figure
from knnviz.ui.pages.learn.narration import STEPS

AWKWARD = [
    "5.0 a\n5.1 b\n4.9 a\n4.8 b",
    "1 1 a\n1 1 b\n1 1 a",
    "0 3 0 red\n2 0 0 Red\n0 1 3 <b>\n-1e5 0 1e5 $x$\n0 0 0 ?",
]


def assert_equals_engine(points, row, k):
    working, others = work_through(points, row, k), np.arange(len(points.X)) != row
    near = kv.neighbors(points.X, len(points.X) - 1)
    np.testing.assert_array_equal(working["others"], near.indices)
    np.testing.assert_array_equal(working["nearest"], kv.neighbors(points.X, k).indices)
    np.testing.assert_allclose(np.take_along_axis(working["distances"], near.indices, 1), near.distances)
    model = kv.KNNClassifier(k).fit(points.X[others], points.y[others])
    shares = dict(zip(model.classes_, model.predict_proba(points.X[[row]])[0], strict=True))
    np.testing.assert_allclose(working["shares"], [shares.get(label, 0) for label in points.classes])
    assert working["winner"] == model.predict(points.X[[row]])[0]


def test_the_ten_points_give_the_classic_answers_by_the_classic_lines():
    working = work_through(uniform(), 0, 2)
    assert working.code == CODE
    shapes = [working[name].shape for name in ("a", "b", "differences")]
    assert shapes == [(10, 1, 2), (1, 10, 2), (10, 10, 2)]
    assert working["others"][0].tolist() == [3, 4, 5, 8, 1, 9, 7, 2, 6]
    assert working["from_i"][[3, 4]] == pytest.approx([0.32755369, 0.33198071])
    np.testing.assert_array_equal(np.sort(working["unsorted"]), np.sort(working["order"][:, :3]))


@pytest.mark.parametrize(("n", "seed"), [(3, 0), (10, 42), (16, 7)])
def test_uniform_points_equal_the_engine_at_every_k(n, seed):
    for k in range(1, n):
        assert_equals_engine(uniform(n, seed), k, k)


@given(st.data(), st.integers(1, 3), st.sampled_from(["", "e-6", "e5"]))
def test_typed_points_equal_the_engine_with_ties_and_duplicates(data, columns, exponent):
    numbers = st.lists(st.sampled_from(["4.8", "4.9", "5.0", "5.1"]), min_size=columns, max_size=columns)
    rows = data.draw(st.lists(st.tuples(numbers, st.sampled_from("abc")), min_size=3, max_size=16))
    points = typed("\n".join(" ".join([*(x + exponent for x in point), label]) for point, label in rows))
    row, k = data.draw(st.integers(0, len(rows) - 1)), data.draw(st.integers(1, len(rows) - 1))
    assert_equals_engine(points, row, k)


@pytest.mark.parametrize("text", AWKWARD[:2])
def test_the_code_shown_reproduces_every_array_alone(text):
    working = work_through(typed(text), 2, 1)
    variables = {"np": np} | {name: working[name] for name in ("X", "y", "classes", "k", "i")}
    exec("\n".join(working.code[step] for step in STEPS), variables)
    for name, value in working.variables.items():
        np.testing.assert_array_equal(variables[name], value)


def test_tied_rows_share_the_vote_for_the_point_asked_about():
    working = work_through(typed("3 a\n7 b\n7 b\n5 ?"), 0, 1)
    assert (working.row, working.voters.tolist(), working["winner"]) == (3, [0, 1, 2], "b")
    assert working["shares"] == pytest.approx([1 / 3, 2 / 3])
    assert "rows 0, 1 and 2 tie" in " ".join(STEPS["vote"].sentences(working))


@pytest.mark.parametrize(("text", "winner"), [("1 pear\n9 apple\n0 ?", "apple"), ("1 10\n9 2\n0 ?", "2")])
def test_a_tied_vote_says_so_and_goes_to_the_class_that_sorts_first(text, winner):
    sentences = STEPS["vote"].sentences(work_through(typed(text), 0, 2))
    assert sentences[0].startswith(f"The vote is level, and {winner} wins")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has 0 points"),
        ("1 a\n" * 17, "has 17 points"),
        ("x y class\n1 2 a\n3 4 b", "Line 1 has 'x' where a number belongs"),
        ("1 2 a\n\n3 b\n4 5 a", "Line 3 has 2 values, but the first has 3"),
        ("1\n2\n3", "Line 1 has 1 value"),
        ("1 a\nnan b\n3 a", "Line 2 has nan"),
        ("1 a\n1e200 b\n3 a", "Line 2 has 1e200"),
        ("1 ?\n2 ?\n3 a", "2 points have the class"),
        ("1 a\n2 b\n3 c\n4 d\n5 e\n6 f", "6 classes"),
        ("1 a\n2 b\n3 a-very-long-name", "line 3 is too long"),
        ("0 0 a\n0 4 b\n0 5 a\n0 6 b\n100000 0 a", "Row 4 is so far"),
    ],
)
def test_a_bad_exercise_is_refused_by_its_cause(text, message):
    with pytest.raises(kv.InputError, match=message):
        work_through(typed(text), 0, 1)


@pytest.mark.parametrize("points", [uniform(16, 1), *map(typed, AWKWARD)])
def test_every_step_lights_the_chosen_row_and_draws_on_equal_axes(points):
    working = work_through(points, 1, len(points.X) - 1)
    assert list(STEPS) == list(working.code)
    for name, step in STEPS.items():
        assert step_figure(working, name).layout.yaxis.scaleanchor == "x"
        assert name == "vote" or {array.lit for array in step_arrays(working, name)} == {working.row}
        assert step.sentences(working)[0].endswith((".", "?"))


def test_cells_keep_the_digits_that_matter():
    assert written(np.array([3.0, -0.0, 12])).tolist() == ["3", "0", "12"]
    assert written(np.array([0.3745, -0.001])).tolist() == ["0.37", "0.00"]
    assert written(np.array([2e-7, 1.26e-6])).tolist() == ["2e-07", "1.3e-06"]
