"""Exact k-nearest neighbours, with pictures."""

from importlib import import_module
from typing import Any

from knnviz.errors import InputError

# Imported on first use, so that the command starts without waiting for scikit-learn and Numba.
# A new name also needs a line in __init__.pyi.
_HOMES = {
    "load": "data.loading",
    "generate": "data.generators",
    "neighbors": "engine.neighbors",
    "KNNClassifier": "engine.estimators",
    "KNNRegressor": "engine.estimators",
    "error_curve": "analysis.validation.curve",
    "compare_models": "analysis.validation.references",
    "feature_importance": "analysis.features.importance",
    "select_features": "analysis.features.selection",
    "explain": "analysis.explanation",
    "inspect": "analysis.inspection",
    "layout": "analysis.layout",
    "plot": "figures.plotting",
}

__all__ = ["InputError"]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'knnviz' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"knnviz.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
