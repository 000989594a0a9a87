import numpy as np
import pytest
from numpy.testing import assert_allclose

import knnviz as kv

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(0, 6, (90, 2)) / 2  # With long ties.
Y = RANDOM.choice(["a", "b", "c"], 90, p=[0.7, 0.2, 0.1])


def test_balanced_shares_of_the_worked_case():
    rows, y = np.r_[0:4, 100:186, 4, 200:209][:, None], ["a"] * 90 + ["b"] * 10
    model = kv.KNNClassifier(class_weight="balanced").fit(rows, y)
    assert_allclose(model.predict_proba([[0]]), [[4 / 13, 9 / 13]])
    why = kv.explain(model, [0])
    assert (why.prediction, why.neighbors["vote"].tolist()) == ("b", [1] * 5)
    assert_allclose(why.neighbors["weight"], np.array([1, 1, 1, 1, 9]) / 13)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_a_threshold_is_a_weight(weights):
    y, threshold = Y == "a", 0.83
    plain = kv.KNNClassifier(9, weights=weights).fit(X, y).predict_proba(X + 0.1)[:, 1]
    weighted = kv.KNNClassifier(9, weights=weights, class_weight={True: (1 - threshold) / threshold})
    assert weighted.fit(X, y).predict(X + 0.1).tolist() == (plain > threshold).tolist()


def test_weights_can_tie_a_vote():
    model = kv.KNNClassifier(4, class_weight={"b": 3}).fit([[0], [1], [2], [3]], list("aaab"))
    why = kv.explain(model, [0])
    assert (why.prediction, why.level) == ("a", True)


@pytest.mark.parametrize("cv", [3, "loo"])
@pytest.mark.parametrize("scoring", ["error", "brier"])
def test_a_curve_balances_each_fold_by_its_own_training_rows(cv, scoring):
    curve = kv.error_curve(kv.KNNClassifier(class_weight="balanced"), X, Y, 12, cv, scoring=scoring)
    for k in (1, 12):
        shares, predicted = np.zeros((90, 3)), np.empty(90, object)
        for train, test in curve.folds:
            model = kv.KNNClassifier(k, class_weight="balanced").fit(X[train], Y[train])
            shares[test], predicted[test] = model.predict_proba(X[test]), model.predict(X[test])
        brier = np.square(shares - (Y[:, None] == ["a", "b", "c"])).sum(axis=1).mean()
        assert curve.error[k - 1] == pytest.approx(brier if scoring == "brier" else np.mean(predicted != Y))
        assert_allclose(curve.predictions(k).filter(like="share"), shares, atol=1e-12)


@pytest.mark.parametrize(
    ("class_weight", "message"),
    [
        ("even", "class_weight is 'even'"),
        ({"a": 0}, "above 0"),
        ({"a": "2"}, "above 0"),
        ({"z": 2}, 'names "z"'),
    ],
)
def test_unusable_weights_are_refused(class_weight, message):
    with pytest.raises(kv.InputError, match=message):
        kv.KNNClassifier(class_weight=class_weight).fit(X, Y)
