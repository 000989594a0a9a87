"""How well plain KNN, the learned metric and boosted trees predict real tables."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

import knnviz as kv
from benchmarks.timing import table

SHARED = Path(__file__).parents[2] / "shared"
# Each table's source and target. Files are passed over where they are absent.
TABLES = {
    "Ames houses": ("real/ames_train.csv", "SalePrice"),
    "Telco churn": ("real/WA_Fn-UseC_-Telco-Customer-Churn.csv", "Churn"),
    "Bank marketing": ("real/bank-additional.csv", "y"),
    "Caravan": ("real/Caravan.csv", "Purchase"),
    "German credit": ("real/credit.csv", "default"),
    "Carseats": ("real/Carseats.csv", "Sales"),
    "Insurance": ("real/insurance.csv", "charges"),
    "Boston": ("real/Boston.csv", "medv"),
    "HR attrition": ("real/HR-Employee-Attrition.csv", "Attrition"),
    "Used cars": ("real/usedcars.csv", "price"),
    "Drug": ("real/drug200.csv", "Drug"),
    "Universal Bank": ("real/UniversalBank.csv.gz", "Personal Loan"),
    "Red wine": ("tables/winequality-red.csv", "quality"),
    "Penguins": ("tables/penguins.csv", "species"),
    "Breast cancer": ("breast_cancer", "diagnosis"),
    "Diabetes": ("diabetes", "progression"),
    "Wine": ("wine", "cultivar"),
}
_MOST_ROWS = 3000
_BOOSTING = {"max_depth": 4, "learning_rate": 0.06, "min_samples_leaf": 10, "random_state": 0}


def skills(X: pd.DataFrame, y: pd.Series, task: str | None) -> np.ndarray:
    """Of plain KNN, the learned metric and boosting: 1 minus the squared error over the baseline's."""
    is_regression = task == "regression"
    knn, boosting = (
        (kv.KNNRegressor, HistGradientBoostingRegressor)
        if is_regression
        else (kv.KNNClassifier, HistGradientBoostingClassifier)
    )
    labels = y.to_numpy() if is_regression else pd.factorize(y, sort=True)[0]
    truth = labels[:, None] if is_regression else np.eye(labels.max() + 1)[labels]
    scoring, errors = "rmse" if is_regression else "brier", np.zeros(4)
    for train, test in kv.error_curve(knn(), X, labels, 1, cv=5).folds:
        fitted = []
        for model in (knn(scaling="standard"), knn(metric="learned")):
            k = kv.error_curve(model, X.iloc[train], labels[train], cv=5, scoring=scoring).best_k
            fitted.append((model.set_params(n_neighbors=k).fit(X.iloc[train], labels[train]), X.iloc[test]))
        preprocessor = fitted[0][0].fitted().preprocessor
        unseen = preprocessor.transform(preprocessor.encode(X.iloc[test]))
        fitted.append((boosting(**_BOOSTING).fit(preprocessor.points, labels[train]), unseen))
        for i, (model, rows) in enumerate(fitted):
            predicted = np.zeros_like(truth[test], float)
            if is_regression:
                predicted[:, 0] = model.predict(rows)
            else:
                predicted[:, model.classes_] = model.predict_proba(rows)
            errors[i] += np.square(predicted - truth[test]).sum()
        errors[3] += np.square(truth[train].mean(axis=0) - truth[test]).sum()
    return 1 - errors[:3] / errors[3]


def _results(seed: int) -> Iterator[tuple[str, np.ndarray]]:
    for name, (source, target) in TABLES.items():
        if "/" not in source or (SHARED / source).exists():
            data = kv.load(SHARED / source if "/" in source else source, target)
            assert data.y is not None
            y = data.y.dropna()
            y = y.sample(min(len(y), _MOST_ROWS), random_state=seed).sort_index()
            yield name, skills(data.X.loc[y.index], y, data.task)


def run(seed: int = 0) -> str:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Some folds meet a new category.
        results = dict(_results(seed))
    results["**Mean**"] = np.mean(list(results.values()), axis=0)
    rows = ((name, *(f"{skill:.3f}" for skill in values)) for name, values in results.items())
    return table(["Table", "KNN, standardised", "KNN, learned metric", "Boosted trees"], rows)
