"""Sources, roles, targets and tasks."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from knnviz.data.generators import generate
from knnviz.data.loading import load
from knnviz.errors import InputError

N = 240
RANDOM = np.random.default_rng(0)
AMOUNT = RANDOM.normal(size=N).round(3)
LEVELS = RANDOM.integers(1, 4, N)
WORDS = RANDOM.choice(["oak", "elm"], N)


def csv_of(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("PassengerId", RANDOM.integers(0, 9_999, N), "identifier"),
        ("Unnamed: 0", RANDOM.integers(0, 9_999, N), "identifier"),
        ("case", RANDOM.permutation(N), "identifier"),
        ("name", [f"Person {i}" for i in range(N)], "identifier"),
        ("CLIENTNUM", RANDOM.choice(9_000, N, replace=False), "identifier"),
        ("Kundennummer", RANDOM.choice(90_000, N, replace=False), "identifier"),
        ("userid", RANDOM.integers(0, 9_999, N), "identifier"),
        ("employee", np.cumsum(RANDOM.integers(1, 7, N)), "identifier"),
        ("salary", np.sort(30_000 + RANDOM.choice(60_000, N, replace=False)), "feature"),
        ("room_num", LEVELS, "feature"),
        ("zip", RANDOM.integers(10_000, 10_020, N), "ignored"),
        ("town", [f"Town {i % 110}" for i in range(N)], "ignored"),
        ("day", ["2024-01-31", "2024-02-01"] * (N // 2), "ignored"),
        ("day", ["31.01.2024", "1 Feb 2024"] * (N // 2), "ignored"),
        ("remark", [f"{'very ' * 12}long {i}" for i in range(N)], "ignored"),
        ("blank", [None] * N, "ignored"),
        ("area", RANDOM.integers(100_000, 900_000, N), "feature"),
        ("lipid", RANDOM.integers(0, 9_999, N), "feature"),
        ("year", LEVELS + 2006, "feature"),
    ],
)
def test_role(name, cells, role):
    assert load(csv_of(**{name: cells}, size=AMOUNT, kind=WORDS), "kind").roles[name] == role


@pytest.mark.parametrize(
    ("columns", "target", "task"),
    [
        ({"Survived": LEVELS % 2, "Pclass": LEVELS, "Embarked": WORDS}, "Survived", "classification"),
        ({"zone": WORDS, "SalePrice": AMOUNT, "area": AMOUNT}, "SalePrice", "regression"),
        ({"price": AMOUNT, "bought": WORDS}, "bought", "classification"),
        ({"grape": LEVELS, "acid": AMOUNT, "ash": AMOUNT}, "grape", "classification"),
        ({"class_id": LEVELS, "acid": AMOUNT, "ash": AMOUNT}, "class_id", "classification"),
        ({"a": [1, 2, 3, 4], "b": [1.5, 2.5, 1.7, 3.1]}, "b", "regression"),
        ({"a": AMOUNT, "default": LEVELS % 2, "job": WORDS}, "default", "classification"),
        ({"a": AMOUNT, "median_house_value": AMOUNT, "coast": WORDS}, "median_house_value", "regression"),
        (
            {"a": AMOUNT, "plan": WORDS, "remark": ["call", None, None, "later", None] * 48},
            "plan",
            "classification",
        ),
        ({"a": AMOUNT, "plan": WORDS, "checked": ["no"] * 2 + ["yes"] * 238}, "plan", "classification"),
        ({"a": AMOUNT, "plan": WORDS, "fraud": [1] * 2 + [0] * 238}, "fraud", "classification"),
        ({"a": AMOUNT, "plan": WORDS, "ticket_no": RANDOM.permutation(N) * 17}, "plan", "classification"),
        ({"a": AMOUNT, "label": [None] * 200 + ["x", "y"] * 20}, None, None),
        ({"a": AMOUNT}, None, None),
    ],
)
def test_target_and_task(columns, target, task):
    data = load(csv_of(**columns))
    assert (data.target, data.task) == (target, task)
    assert data.having("feature")


def test_choices_overrule_guesses():
    raw = csv_of(id=range(N), size=AMOUNT, kind=WORDS)
    assert load(raw, None, roles={"id": "feature"}).having("feature") == ["id", "size", "kind"]
    assert load(raw, roles={"size": "target"}).roles["kind"] == "feature"
    assert load(raw, roles={"kind": "ignored"}).target is None
    assert load(raw, "size", task="classification").y.tolist() == [f"{x:g}" for x in AMOUNT]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"target": "Kind"}, 'no column "Kind"'),
        ({"roles": {"size": "label"}}, "Choose one of 'feature'"),
        ({"target": "kind", "roles": {"size": "target"}}, "each set as the target"),
        ({"task": "regression"}, "Regression needs numbers"),
        ({"kinds": {"kind": "number"}}, "holds no numbers"),
        ({"separator": "::"}, "one ASCII character"),
        ({"encoding": "klingon"}, "another encoding"),
    ],
)
def test_bad_choice_names_the_cause(choices, cause):
    with pytest.raises(InputError, match=cause):
        load(csv_of(size=AMOUNT, kind=WORDS), **choices)


def test_only_chosen_categories_can_pass_the_encoded_limit():
    frame = pd.DataFrame({f"c{j}": [f"v{i % 100}" for i in range(N)] for j in range(21)})
    assert len(load(frame, None).having("feature")) == 20
    with pytest.raises(InputError, match="2,100 columns after encoding"):
        load(frame, None, roles=dict.fromkeys(frame, "feature"))


def test_frame_keeps_its_index_and_is_not_changed():
    cells = {
        0: [1.0, np.inf, 3.0],
        "0": pd.array([1, None, 3]),
        "t": ["1.5", "?", "2"],
        "k": ["a", None, "a "],
    }
    frame = pd.DataFrame(cells, index=[7, 7, 2])
    before = frame.copy()
    table = load(frame, "k").table
    pd.testing.assert_frame_equal(frame, before)
    assert (list(table.index), list(table.columns)) == ([7, 7, 2], ["0", "0 (2)", "t", "k"])
    assert list(table.dtypes) == [np.float64, np.float64, np.float64, "str"]
    assert table.iloc[1].isna().all()


def test_known_sets_keep_their_roles_until_edited():
    assert load("iris").target == "species"
    edited = load("iris", "petal width (cm)", roles={"sepal width (cm)": "ignored"})
    assert (edited.task, edited.roles["species"], edited.X.shape[1]) == ("regression", "feature", 3)
    points = generate("uniform", 10)
    again = load(points)
    assert (again.roles, again.table.equals(points.table)) == (points.roles, True)


def test_paths(tmp_path):
    (tmp_path / "trees.xlsx").write_bytes(csv_of(size=AMOUNT, kind=WORDS))
    assert load(tmp_path / "trees.xlsx").name == "trees.xlsx"
    with pytest.raises(InputError, match=r"cannot be opened.*iris"):
        load(tmp_path / "absent.csv")


def test_a_grade_of_average_in_the_last_row_is_no_total():
    grades = np.where(np.isin(np.arange(N), [120, 150, N - 1]), "average", "good")
    assert len(load(csv_of(grade=grades, a=AMOUNT, b=LEVELS)).table) == N


def test_a_decimal_comma_leaves_real_numbers_alone():
    frame = pd.DataFrame(
        {"a": [Decimal("1.125"), Decimal("2.500")], "b": pd.Series([1.125, 2.5], dtype=object)}
    )
    assert load(frame, None, decimal=",").table.to_numpy().tolist() == [[1.125] * 2, [2.5] * 2]


def test_a_header_may_start_with_a_number_sign():
    assert list(load(b"# of rooms,price\n3,1.5\n4,2.5\n").table) == ["# of rooms", "price"]


def test_loading_again_keeps_the_repairs_and_drops_old_guesses():
    again = load(load(csv_of(a=[f"{n} kg" for n in AMOUNT], b=AMOUNT, label=WORDS)), target="b")
    assert [note.split()[0] for note in again.notes] == ['"a"', "The"]
    assert "regression" in again.notes[1]


def test_only_a_weak_guess_comes_with_candidates():
    weak = load(csv_of(a=AMOUNT, online=LEVELS % 2, card=LEVELS // 3))
    assert (weak.target, sorted(weak.target_candidates)) == ("card", ["a", "card", "online"])
    assert load(csv_of(a=AMOUNT, churn=LEVELS % 2, card=LEVELS // 3)).target_candidates == ()
    assert load(csv_of(a=AMOUNT, online=LEVELS % 2, card=LEVELS // 3), "card").target_candidates == ()


def test_a_column_named_like_its_file_is_likelier(tmp_path):
    (tmp_path / "tremors.csv").write_bytes(csv_of(tremor=AMOUNT, depth=AMOUNT[::-1], width=AMOUNT**2))
    assert load(tmp_path / "tremors.csv").target == "tremor"


def test_the_column_outside_a_numbered_series_is_the_target():
    series = {f"F{i}": AMOUNT**i for i in range(1, 6)}
    assert load(csv_of(rmsd=AMOUNT[::-1], **series)).target == "rmsd"
