"""The classic data sets that ship inside scikit-learn, so that none needs a network."""

import pandas as pd

from knnviz.data.dataset import Dataset, from_parts

# Each set's name, and the name of its target.
BUILT_IN = {
    "iris": "species",
    "wine": "cultivar",
    "breast_cancer": "diagnosis",
    "digits": "digit",
    "diabetes": "progression",
}


def load_built_in(name: str) -> Dataset:
    from sklearn import datasets  # Slow to import, and reading a file does not need it.

    target = BUILT_IN[name]
    if name == "diabetes":
        bunch = datasets.load_diabetes(as_frame=True, scaled=False)
        return from_parts(name, bunch.data, bunch.target.rename(target), "regression")
    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    labels = pd.Series(bunch.target_names[bunch.target], name=target)
    return from_parts(name, bunch.data, labels, "classification")
