import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, precision_recall_curve, roc_auc_score, roc_curve
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import knnviz as kv
from knnviz.analysis.validation.predictions import held_out_predictions
from knnviz.analysis.validation.sampling import sample_by_class
from knnviz.analysis.validation.scores import format_error, format_estimate
from knnviz.analysis.validation.thresholds import rank_rows
from tests.workspaces import buyers

TABLE = buyers()
X, Y = TABLE[["age", "income"]], TABLE["target"]
CURVE = kv.error_curve(kv.KNNClassifier(class_weight="balanced"), X, Y, 20, cv=5)
RANKING = rank_rows(held_out_predictions(CURVE.validation.weighted(None), "uniform", 20), 1)


def probabilities(model):
    return cross_val_predict(model, X, Y, cv=CURVE.folds, method="predict_proba")


def test_precision_recall_and_roc_equal_scikit_learn_s():
    shares, table = probabilities(KNeighborsClassifier(20))[:, 1], CURVE.thresholds(20)
    false_rate, recall, thresholds = roc_curve(Y, shares, drop_intermediate=False)
    assert table.index.tolist() == pytest.approx(thresholds[1:])
    assert table["recall"].tolist() == pytest.approx(recall[1:])
    assert table["false_positive_rate"].tolist() == pytest.approx(false_rate[1:])
    assert table["precision"].tolist() == pytest.approx(precision_recall_curve(Y, shares)[0][-2::-1])
    assert table["lift"].tolist() == pytest.approx(table["precision"] / Y.mean())
    assert RANKING.auc == pytest.approx(roc_auc_score(Y, shares))
    assert RANKING.precision_of_top(table["share_of_rows"].to_numpy()) == pytest.approx(table["precision"])


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("threshold", [0.05, 0.12, 0.3, 0.5, 0.85])
def test_a_threshold_is_a_class_weight_even_on_a_tied_vote(threshold, positive):
    model = kv.KNNClassifier(class_weight={positive: (1 - threshold) / threshold})
    predicted = kv.error_curve(model, X, Y, 20, cv=5).predictions(20)
    ranking = rank_rows(held_out_predictions(CURVE.validation.weighted(None), "uniform", 20), positive)
    expected = np.bincount(2 * predicted["actual"] + predicted["predicted"], minlength=4).reshape(2, 2)
    assert ranking.confusion(threshold).tolist() == expected.tolist()


def test_a_threshold_needs_two_classes_and_one_of_them():
    with pytest.raises(kv.InputError, match='positive is "2"'):
        CURVE.thresholds(positive=2)
    with pytest.raises(kv.InputError, match="needs two classes, but the target has 3"):
        kv.error_curve(kv.KNNClassifier(), X, np.arange(600) % 3, 2).thresholds()


def test_the_other_models_are_balanced_as_knn_is():
    model = kv.KNNClassifier(class_weight="balanced")
    errors = kv.compare_models(model, X, Y, 5, scoring="balanced_error")["error"]
    shares, predicted = probabilities(LogisticRegression())[:, 1], np.empty(len(Y))
    for train, test in CURVE.folds:
        predicted[test] = shares[test] > Y[train].mean()
    assert errors["linear"] == pytest.approx(1 - balanced_accuracy_score(Y, predicted))
    assert errors["baseline"] == pytest.approx(0.5)


@given(st.lists(st.integers(0, 80), min_size=1, max_size=6).filter(lambda sizes: sum(sizes) > 1), st.data())
def test_a_sample_has_its_size_and_keeps_small_classes_whole(sizes, data):
    classes, size = np.repeat(np.arange(len(sizes)), sizes), data.draw(st.integers(1, sum(sizes) - 1))
    taken = np.bincount(classes[sample_by_class(classes, size)], minlength=len(sizes))
    assert taken.sum() == size
    assert (taken >= np.minimum(sizes, size // (2 * np.count_nonzero(sizes)))).all()


def test_a_sample_keeps_a_very_rare_class_and_gives_the_whole_table_s_error():
    table = buyers(60_000, share=0.002)
    table.loc[table["target"] == 1, "age"] += 3
    arguments = kv.KNNClassifier(), table[["age", "income"]], table["target"], 9
    whole, sampled = kv.error_curve(*arguments), kv.error_curve(*arguments, sample=3000)
    assert (sampled.predictions(9)["actual"] == 1).sum() == 120
    assert sampled.baseline == pytest.approx(0.002)
    assert sampled.error[8] == pytest.approx(whole.error[8], rel=0.4)
    assert sampled.thresholds(9)["recall"].tolist()[-3:] == whole.thresholds(9)["recall"].tolist()[-3:]
    counts = held_out_predictions(sampled.validation, "uniform", 9).confusion(np.arange(2))
    assert counts.sum(axis=1) == pytest.approx([59_880, 120])


@pytest.mark.parametrize(
    ("error", "spread", "scoring", "text"),
    [
        (0.0008, 0.00004, "error", "0.080% ± 0.004%"),
        (0.174, 0.012, "error", "17.4% ± 1.2%"),
        (0.9997, 0.0002, "error", "99.97% ± 0.02%"),
        (0, 0, "error", "0.0% ± 0.0%"),
        (0.5, 1e-17, "balanced_error", "50.0% ± 0.0%"),
        (49_912.3, 249.9, "rmse", "49,912 ± 250"),
        (1.0834, 0.0731, "mae", "1.083 ± 0.073"),
        (0.00002, 0.00001, "brier", "0.00002 ± 0.00001"),
    ],
)
def test_an_error_is_never_rounded_to_nothing(error, spread, scoring, text):
    assert format_estimate(error, spread, scoring) == text
    assert (float(format_error(error, scoring).strip("%").replace(",", "")) == 0) == (error == 0)
