import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import knnviz as kv

IRIS = kv.load("iris")


def test_a_curve_shows_both_errors_and_the_best_k():
    curve = kv.error_curve(kv.KNNClassifier(), IRIS.X, IRIS.y)
    traces = {trace.name: trace for trace in kv.plot(curve).data}
    assert_allclose(traces["Cross-validated"].y, curve.error)
    assert_allclose(traces["Training"].y, curve.train_error)
    assert traces[f"Best k = {curve.best_k}"].x == [curve.best_k]


def test_neighbors_are_joined():
    X = kv.generate("uniform", n=10, random_state=42).X
    links = kv.plot(kv.neighbors(X, 2)).data[0]
    assert_allclose(np.column_stack([links.x, links.y])[[0, 1, 4]], X.iloc[[0, 3, 4]])


@pytest.mark.parametrize("data", [IRIS, kv.load("diabetes"), kv.generate("curve"), kv.generate("uniform")])
def test_a_data_set_shows_every_row(data):
    assert sum(len(trace.x) for trace in kv.plot(data).data) == len(data.table)


def test_text_is_never_markup():
    model = kv.KNNClassifier(1).fit(pd.DataFrame({"<b>x</b>": [0, 1]}), ["<a href='y'>z</a>", "b"])
    layout = kv.plot(kv.explain(model, [0.1])).layout
    assert layout.yaxis2.ticktext == ("&lt;b&gt;x&lt;/b&gt;",)
    assert "<" not in layout.title.text + layout.yaxis.ticktext[0]


def test_anything_else_is_refused():
    with pytest.raises(kv.InputError, match="list cannot be plotted"):
        kv.plot([1])
