"""Which odd input to the API must give a finite result, and which must be refused with its cause."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold

import knnviz as kv
from knnviz.engine.metrics import METRICS
from tests.odd import ODD_TABLES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

FUNCTIONS = ("neighbors", "error_curve", "explain", "inspect")
# What is refused under every metric, by table and function. Cosine also refuses a row with no direction.
# Everything else must succeed: the rules cover missing values, categories, constant columns, a singular
# covariance, lone classes and any scale at which differences fit in float64.
REFUSED = {
    # No other row to be near, to train on or to compare with, and the model's k of 2 exceeds the rows.
    "one row": {
        "neighbors": "k is 1, but each row has only 0 other rows",
        "error_curve": "Only 1 row has a target",
        "explain": "k is 2, but there is only 1 training row",
        "inspect": "only 1 row",
    },
    # It has no target, which only a model needs.
    "one column": dict.fromkeys(["error_curve", "explain"], "y is None"),
    # The difference between rows 0 and 1 is not a finite float64.
    "infinities": dict.fromkeys(FUNCTIONS, "Row 0 has inf in column 'a'"),
    "largest": dict.fromkeys(FUNCTIONS, r"Row 0 has 1.7e\+308 in column 'a'"),
}
MODEL_OPTIONS = [{}, {"weights": "distance", "drop_outliers": True}]


def make_model(y, **settings):
    return (kv.KNNRegressor if y is not None and y.dtype.kind == "f" else kv.KNNClassifier)(2, **settings)


def rows_without_direction(X, training, measured, scaling):
    """Those of the `measured` rows that are all zeros, once prepared as learned from the `training` rows."""
    if X.select_dtypes(exclude="number").shape[1]:
        return []  # A category puts a 1 in every row.
    X = X.loc[:, X.iloc[training].notna().any()]  # A column with no training value adds nothing.
    X = X.fillna(X.iloc[training].median())
    origin = {None: 0, "standard": X.iloc[training].mean(), "minmax": X.iloc[training].min()}[scaling]
    at_origin = np.isclose(X, origin, rtol=1e-14, atol=0).all(axis=1)
    return [row for row in measured if at_origin[row]]


def spans_a_simplex(X):
    """Whether the rows are so few that each has a dimension of its own, which makes them all equally far apart."""
    if not 2 < len(X) <= X.shape[1] + 1:
        return False
    filled = X.fillna(X.median()).fillna(0)
    return np.linalg.matrix_rank(filled - filled.mean()) == len(X) - 1


def preparations(function, X, y):
    """The training rows and the measured rows of each preparation that a function learns."""
    if function == "error_curve":
        return [(train, [*train, *test]) for train, test in kv.error_curve(make_model(y), X, y, 1, 2).folds]
    if function == "explain":
        labelled = np.flatnonzero(y.notna())
        return [(labelled, [*labelled, 0])]
    return [(range(len(X)), range(len(X)))]


def expected_cause(name, function, X, y, metric, scaling):
    """A pattern for the message, or None where the call must succeed."""
    cause = REFUSED.get(name, {}).get(function)
    if metric == "mahalanobis" and not cause:
        pairs = preparations(function, X, y)
        return "needs more rows" if any(spans_a_simplex(X.iloc[training]) for training, _ in pairs) else None
    if metric != "cosine":
        return cause
    if cause:  # Scaling also moves a lone row to the origin, and either cause may be given.
        return f"{cause}|row 0: .* no direction" if len(X) == 1 and scaling else cause
    rows = [row for pair in preparations(function, X, y) for row in rows_without_direction(X, *pair, scaling)]
    return f"row ({'|'.join(map(str, rows))}): .* no direction" if rows else None


def call(function, X, y, settings, options):
    """The result, and those of its numbers that must be finite and not negative."""
    model = make_model(y, **settings, **options)
    if function == "neighbors":
        near = kv.neighbors(X, 1, **settings)
        assert near.distances.shape == (len(X), 1)
        return near, [near.distances]
    if function == "error_curve":
        curve = kv.error_curve(model, X, y, max_k=5, cv=2)
        assert len(curve.error) > 0
        return curve, [curve.error, curve.std_error, curve.baseline]
    if function == "explain":
        why = kv.explain(model.fit(X, y), X[:1])
        assert why.neighbors["vote"].sum() == pytest.approx(2)
        return why, [why.columns, why.neighbors["distance"], why.neighbors["weight"]]
    report = kv.inspect(X, y, **settings)
    assert report.summary
    return report, [report.findings()["score"].dropna()]


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("name", ODD_TABLES)
def test_an_odd_table_is_answered_unless_the_rules_refuse_it(name, metric, function):
    X = ODD_TABLES[name].drop(columns="label", errors="ignore")
    y = ODD_TABLES[name].get("label")
    results = []
    for scaling in (None, "standard", "minmax"):
        settings = {"metric": metric, "p": 3.5 if metric == "minkowski" else 2, "scaling": scaling}
        cause = expected_cause(name, function, X, y, metric, scaling)
        for options in MODEL_OPTIONS if function in ("error_curve", "explain") else [{}]:
            if cause:
                with pytest.raises(kv.InputError, match=cause):
                    call(function, X, y, settings, options)
                continue
            result, numbers = call(function, X, y, settings, options)
            assert all(np.all(np.isfinite(part) & (part >= 0)) for part in numbers), (settings, options)
            results.append(result)
    if results:  # Figures are slow, so each metric draws one, and the scalings take turns.
        assert kv.plot(results[METRICS.index(metric) % len(results)]).data


@pytest.mark.parametrize(
    ("name", "scaling", "rows"),
    [
        ("zeros", None, range(24)),
        ("equal rows", None, []),
        ("equal rows", "standard", range(24)),
        ("one column", "standard", []),
        ("one column", "minmax", [ODD_TABLES["one column"]["a"].argmin()]),
        ("only categories", "minmax", []),
    ],
)
def test_the_rows_expected_to_have_no_direction(name, scaling, rows):
    X = ODD_TABLES[name].drop(columns="label", errors="ignore")
    assert rows_without_direction(X, range(24), range(24), scaling) == list(rows)


@pytest.mark.parametrize("name", ODD_TABLES)
def test_every_odd_table_loads_and_is_drawn_if_it_can_be_measured(name):
    data = kv.load(ODD_TABLES[name])
    assert 0 < len(data.table) <= len(ODD_TABLES[name])
    if name == "largest":  # Loading makes infinities missing, but leaves finite values as they are.
        with pytest.raises(kv.InputError, match="too large"):
            kv.plot(data)
    else:
        assert kv.plot(data).data


X4, Y4 = np.arange(4.0)[:, None], [0, 0, 1, 1]
WORDS = pd.DataFrame({"a": list("pqpq")})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kv.error_curve(kv.KNNClassifier(), X4, Y4, cv=GroupKFold(2), groups=5), "groups"),
        (lambda: kv.inspect(X4).nearest(0, None), "k is None"),
        (lambda: kv.KNNClassifier(1).fit(X4, Y4).score(X4, Y4, sample_weight=[1] * 9), "sample_weight"),
        (lambda: kv.KNNClassifier(1).fit(WORDS, Y4).predict(pd.DataFrame({"a": [["p"]]})), "lists"),
        (lambda: kv.KNNClassifier(1).fit(X4, np.array([0.0, 1.0, 1.0, np.inf], object)), "infinity"),
        (lambda: kv.KNNRegressor(1).fit(X4, [1j, 2, 3, 4]), "Complex"),
        (lambda: kv.KNNRegressor(1).fit(X4, Y4).predict([[1j]]), "Complex"),
        (lambda: kv.KNNRegressor(1, drop_outliers="no").fit(X4, Y4), "drop_outliers"),
        (lambda: kv.neighbors(kv.load("iris")), "data.X"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises(kv.InputError, match=cause):
        call()


def test_a_masked_target_is_missing():
    y = np.ma.array([0, 1, 2, -999.0], mask=[0, 0, 0, 1])
    assert kv.KNNRegressor(3).fit(X4, y).predict([[3]]).tolist() == [1]


def test_zeros_of_either_sign_are_one_point():
    assert kv.inspect([[0.0, 1], [-0.0, 1], [3, 2], [5, 9]]).duplicates.index.tolist() == [0, 1]
