"""A script that reproduces the Choose k page. User text enters it only through `repr`."""

from typing import Any

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.data.builtin import BUILT_IN
from knnviz.ui import scoring, sketching, sources, state
from knnviz.ui.scene import Scene


def call(function: str, *arguments: str, **keywords: Any) -> str:
    """The source of a call, without the keywords that are `...`."""
    given = [f"{name}={value!r}" for name, value in keywords.items() if value is not ...]
    return f"{function}({', '.join([*arguments, *given])})"


def load_call() -> str:
    """Python that loads the data as it is now."""
    choices, changes = (
        state.choices(),
        {name: value for name, value in sources.edits().items() if value != {}},
    )
    if table := sources.shown_table():
        options = {name: value for name, value in vars(table.options).items() if value is not None}
        return call("kv.load", repr(table.reading.name), **changes, **options)
    if sketching.shown():
        return call(
            "kv.load", repr("knnviz-sketch.csv"), target=sources.dataset().target, task=sources.dataset().task
        )
    if choices.data in BUILT_IN:
        return call("kv.load", repr(choices.data), **changes)
    made = call("kv.generate", repr(choices.data), **sources.generator_keywords(choices))
    return call("kv.load", made, **changes) if changes else made


def write(scene: Scene, curve: ErrorCurve, k: int, load: str) -> str:
    columns = (
        "data.X"
        if list(scene.columns) == scene.data.having("feature")
        else f"data.table[{list(scene.columns)!r}]"
    )
    lines = [f"data = {load}", f"X, y = {columns}, data.y", *_rows(scene), "", f"model = {_model(scene, k)}"]
    rules = {"scoring": curve.scoring, "sample": curve.validation.sample or ...}
    groups = [f"groups=data.table.loc[train, {scene.plan.by!r}]"] if scene.plan.scheme == "group" else []
    lines += [
        f"cv = {' '.join(repr(scene.split.cv).split())}",
        "curve = "
        + call(
            "kv.error_curve",
            "model, X.loc[train], y.loc[train]",
            f"max_k={len(curve.k)}",
            "cv=cv",
            *groups,
            **rules,
        ),
        'print("Errors:", curve.error.round(4))',
        'print("Best k:", curve.best_k, " Baseline:", curve.baseline)',
        f'print("At k = {k}:", curve.error[{k - 1}], "+/-", curve.std_error[{k - 1}])',
        f"predictions = curve.predictions({k})",
    ]
    if len(scene.test_rows):
        rules["sample"] = scoring.test_sample(scene) or ...
        lines += [
            "",
            "tested = " + call("kv.error_curve", "model, X, y", f"max_k={k}", "cv=[(train, test)]", **rules),
        ]
        lines += ['print("Test set:", tested.error[-1])']
    return "\n".join([*_imports(scene), "import knnviz as kv", "", *lines])


def _imports(scene: Scene) -> list[str]:
    plan, cv = scene.plan, scene.split.cv
    names = [] if isinstance(cv, int | str) else [type(cv).__name__]
    if plan.test:
        names.append("GroupShuffleSplit" if plan.scheme == "group" else "train_test_split")
    lines = ["import pandas as pd"] if plan.scheme == "time" and plan.by else []
    return lines + ([f"from sklearn.model_selection import {', '.join(names)}"] if names else [])


def _rows(scene: Scene) -> list[str]:
    plan, lines = scene.plan, ["train = y.dropna().index"]
    column = f"data.table.loc[train, {plan.by!r}]"
    if plan.scheme == "time" and plan.by:
        times = (
            column
            if plan.by in scene.data.table.select_dtypes("number")
            else f"pd.to_datetime({column}, format='ISO8601', utc=True)"
        )
        lines.append(f"train = {times}.sort_values(kind='stable').index")
    if plan.test and plan.scheme == "group":
        splitter = call("GroupShuffleSplit", "1", test_size=plan.test, random_state=plan.seed)
        lines.append(
            f"train, test = (train[part] for part in next({splitter}.split(train, groups={column})))"
        )
    elif plan.test:
        order = {"shuffle": False} if plan.scheme == "time" else {"random_state": plan.seed}
        lines.append("train, test = " + call("train_test_split", "train", test_size=plan.test, **order))
    return lines


def _model(scene: Scene, k: int) -> str:
    choices, distance = scene.choices, scene.choices.distance
    return call(
        "kv.KNNRegressor" if scene.data.task == "regression" else "kv.KNNClassifier",
        n_neighbors=k,
        metric=distance.metric,
        p=distance.p if distance.metric == "minkowski" else ...,
        weights=choices.weights,
        scaling=distance.scaling,
        drop_outliers=choices.drop_outliers or ...,
    )
