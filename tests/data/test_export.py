import numpy as np
import pandas as pd
import pytest

import knnviz as kv
from knnviz.data.export import csv_bytes
from knnviz.data.sketch import blank_sketch, sketch_of


def test_formulas_stay_text_and_come_back_as_typed():
    table = pd.DataFrame({"=sum": ["=1+1", "+cmd", "-", "@é", "-1.5"], "n": [-1.5, 2, 3, 4, 9]})
    saved = csv_bytes(table)
    assert saved.decode() == "\ufeff'=sum,n\r\n'=1+1,-1.5\r\n'+cmd,2.0\r\n'-,3.0\r\n'@é,4.0\r\n-1.5,9.0\r\n"
    assert kv.load(saved, None).table.equals(table)


@pytest.mark.parametrize("kind", ["uniform", "moons", "curve"])
def test_a_sketch_loads_back_unchanged(kind):
    data = kv.generate(kind, 30)
    labels = np.unique(data.y) if data.task == "classification" else None
    sketch = sketch_of(data, tuple(data.X), data.table.iloc[:, :2].to_numpy(), labels)
    again = kv.load(csv_bytes(sketch.table))
    assert again.X.equals(data.X)
    assert (again.task, again.target) == (data.task, data.target)
    assert data.y is None or again.y.equals(data.y)


def test_a_new_stroke_ends_what_could_be_redone():
    one = blank_sketch().added(np.array([[0.1, 0.2]]), "A")
    two = one.added(np.array([[0.3, 0.4]]), "B")
    assert two.undone().redone().table is two.table
    assert two.undone().erased(np.array([[0.1, 0.2]])).redone().table.empty
    assert one.erased(np.array([[0.9, 0.9]])) is one


def test_more_marks_for_a_gap():
    data = kv.load(
        b"age,town,class\n-999,none,a\n31,Bath,b\n45,York,a\n", missing={"age": [-999], "town": ["none"]}
    )
    assert data.table.isna().sum().tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,5", "-99,9", "2,5"], {"missing": {"b": ["-99,9"]}}, [1.5, None, 2.5]),
        (["$5", "$9,999.00", "$7"], {"missing": {"b": ["$9,999.00"]}}, [5, None, 7]),
        (["1", "-999", "2"], {"missing": {"b": [-999.0]}, "kinds": {"b": "category"}}, ["1", None, "2"]),
        (["1", *["unknown"] * 3, "2"], {"missing": {"b": ["unknown"]}}, [1, None, None, None, 2]),
        (["123456789012", "", "5"], {"kinds": {"b": "category"}}, ["123456789012", None, "5"]),
    ],
)
def test_gaps_leave_the_rest_of_a_column_as_it_should_be(cells, options, expected):
    column = kv.load(("a;b\n" + "".join(f"x;{cell}\n" for cell in cells)).encode(), None, **options).table[
        "b"
    ]
    assert column.astype(object).where(column.notna(), None).tolist() == expected


def test_a_guarded_cell_comes_back_without_its_mark():
    table = pd.DataFrame({"a": [" =x", "\tq", "-b", "plain"], "b": [1.5, 2, 3, 4]})
    assert kv.load(csv_bytes(table)).table["a"].tolist() == ["=x", "q", "-b", "plain"]
