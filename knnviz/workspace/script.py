"""A script that reproduces the numbers of Choose k. User text enters it only through `repr`."""

from dataclasses import replace
from typing import Any

import numpy as np

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.data.changes import (
    Change,
    Cleaning,
    DropDuplicates,
    Exclude,
    KeepRange,
    KeepValues,
    Relabel,
    RowChange,
    SetTarget,
)
from knnviz.data.editing import as_values, load_keywords
from knnviz.data.sketch import Sketch
from knnviz.data.sources import PASTED, BuiltIn, TableFile, as_reading
from knnviz.workspace import scoring
from knnviz.workspace.features import adopted_error
from knnviz.workspace.record import Workspace
from knnviz.workspace.scene import Scene


def write(scene: Scene, curve: ErrorCurve, k: int) -> str:
    in_order = list(scene.columns) == scene.data.having("feature")
    columns = "data.X" if in_order else f"data.X[{list(scene.columns)!r}]"
    lines = [f"data = {_load(scene.workspace)}", f"X, y = {columns}, data.y", *_rows(scene), *_changes(scene)]
    rules = {"scoring": curve.scoring, "sample": curve.validation.sample or ...}
    groups = [f"groups=data.table.loc[train, {scene.plan.by!r}]"] if scene.plan.scheme == "group" else []
    training = "model, X.loc[train], y.loc[train]"
    arguments = [training, f"max_k={len(curve.k)}", "cv=cv", *groups]
    if adopted_error(scene):
        lines.append(
            "# These features were selected on the same rows, which makes the errors below optimistic."
        )
    lines += [
        "",
        f"model = {_model(scene, k)}",
        f"cv = {' '.join(repr(scene.split.cv).split())}",
        f"curve = {_call('kv.error_curve', *arguments, **rules)}",
        'print("Errors:", curve.error.round(4))',
        'print("Best k:", curve.best_k, " Baseline:", curve.baseline)',
        f'print("At k = {k}:", curve.error[{k - 1}], "+/-", curve.std_error[{k - 1}])',
        f"predictions = curve.predictions({k})",
    ]
    if scene.positive is not None:
        lines.append(f"thresholds = curve.thresholds({k}, positive={_labels(scene)[scene.positive]!r})")
    if len(scene.test_rows):
        test_rules = rules | {"sample": scoring.test_sample(scene) or ...}
        has_gaps_in_numbers = isinstance(scene.workspace.source, Sketch)
        pair = (
            "X.index.get_indexer(train), X.index.get_indexer(test)" if has_gaps_in_numbers else "train, test"
        )
        tested = _call("kv.error_curve", "model, X, y", f"max_k={k}", f"cv=[({pair})]", **test_rules)
        lines += ["", f"tested = {tested}", 'print("Test set:", tested.error[-1])']
    lines += [
        "",
        "# The other models are fitted in every fold, which takes far longer than the curve.",
        "model.set_params(n_neighbors=curve.best_k)",
        f"references = {_call('kv.compare_models', training, 'cv=cv', *groups, **rules)}",
        "print(references)",
    ]
    return "\n".join(
        [*_imports(scene), "import knnviz as kv", "", *_pasted_cells(scene.workspace), *lines, ""]
    )


def needs_file(workspace: Workspace) -> bool:
    """Whether the script reads a file. Otherwise it holds its data, or makes it."""
    return isinstance(workspace.source, TableFile) and workspace.source.name != PASTED


def _pasted_cells(workspace: Workspace) -> list[str]:
    if not isinstance(workspace.source, TableFile) or needs_file(workspace):
        return []
    lines = workspace.source.file.content.splitlines(keepends=True)
    return ["pasted = (", *(f"    {line!r}" for line in lines), ")"]


def _labels(scene: Scene) -> list[Any]:
    assert scene.target is not None and scene.target.labels is not None
    return [
        label.item() if isinstance(label, np.generic) else label for label in scene.target.labels.tolist()
    ]


def _call(function: str, *arguments: str, **keywords: Any) -> str:
    """The source of a call, without the keywords that are `...`."""
    given = [f"{name}={value!r}" for name, value in keywords.items() if value is not ...]
    return f"{function}({', '.join([*arguments, *given])})"


def _load(workspace: Workspace) -> str:
    """Python that loads every row, with the columns as they have been changed."""
    source, keywords = workspace.source, load_keywords(workspace.changes)
    if isinstance(source, TableFile):
        options = {name: value for name, value in vars(source.options).items() if value is not None}
        return _call(
            "kv.load", repr(source.name) if needs_file(workspace) else "pasted", **keywords, **options
        )
    if isinstance(source, Sketch):
        data = source.dataset
        cells = data.table.astype(object).where(data.table.notna(), None).to_dict("list")
        frame = _call("pd.DataFrame", repr(cells), index=data.table.index.tolist())
        roles = dict.fromkeys(data.having("feature"), "feature")
        return _call("kv.load", frame, target=data.target, task=data.task, roles=roles)
    if isinstance(source, BuiltIn):
        return _call("kv.load", repr(source.name), **keywords)
    made = _call("kv.generate", repr(source.name), **source.keywords)
    return _call("kv.load", made, **keywords) if keywords else made


def _imports(scene: Scene) -> list[str]:
    plan, cv = scene.plan, scene.split.cv
    names = [] if isinstance(cv, int | str) else [type(cv).__name__]
    if plan.test:
        names.append("GroupShuffleSplit" if plan.scheme == "group" else "train_test_split")
    needs_pandas = (
        (plan.scheme == "time" and plan.by)
        or _is_stratified(scene)
        or isinstance(scene.workspace.source, Sketch)
    )
    lines = ["import pandas as pd"] if needs_pandas else []
    return lines + ([f"from sklearn.model_selection import {', '.join(names)}"] if names else [])


def _rows(scene: Scene) -> list[str]:
    """The training rows in their order, and the test rows."""
    plan, table, lines = scene.plan, "data.table", []
    keywords = load_keywords(scene.workspace.changes)
    deciding = scene.data.target if _is_stratified(scene) else plan.by
    if plan.test and deciding in {
        name for option in ("kinds", "missing", "not_missing") for name in keywords.get(option, ())
    }:
        table = "as_read"  # So that no change to the column moves a row into or out of the test set.
        lines.append(f"as_read = {_load(replace(scene.workspace, changes=(SetTarget(None),)))}.table")
    lines.append(f"train = {table}[{plan.by!r}].dropna().index" if plan.by else "train = X.index")
    column = f"{table}.loc[train, {plan.by!r}]"
    if plan.scheme == "time" and plan.by:
        is_numeric = plan.by in scene.all_rows.table.select_dtypes("number")
        times = column if is_numeric else f"pd.to_datetime({column}, format='ISO8601', utc=True)"
        lines.append(f"train = {times}.sort_values(kind='stable').index")
    if plan.test and plan.scheme == "group":
        splitter = _call("GroupShuffleSplit", "1", test_size=plan.test, random_state=plan.seed)
        lines.append(
            f"train, test = (train[part] for part in next({splitter}.split(train, groups={column})))"
        )
    elif plan.test:
        order = {"shuffle": False} if plan.scheme == "time" else {"random_state": plan.seed}
        split = _call("train_test_split", "train", test_size=plan.test, **order)
        if _is_stratified(scene):
            lines += _strata(scene, table)
            split = f"{split[:-1]}, stratify=strata)"
        lines.append(f"train, test = {split}")
    return lines


def _is_stratified(scene: Scene) -> bool:
    return scene.test_split is not None and scene.test_split.is_stratified


def _strata(scene: Scene, table: str) -> list[str]:
    """As `splits.strata_of` makes them."""
    target = str(scene.data.target)
    lines = [f"strata = pd.Series(pd.factorize({table}[{target!r}], use_na_sentinel=False)[0])"]
    if as_reading(scene.table).column(target).values.value_counts(dropna=False).eq(1).any():
        lines.append(
            "strata = strata.where(strata.duplicated(keep=False), strata.mode()[0])  # Classes of one row."
        )
    return lines


def _changes(scene: Scene) -> list[str]:
    """Rows are changed or left out after the split, so that none moves into or out of the test set."""
    changes = scene.changes(RowChange)
    assert scene.all_rows.y is not None
    if not changes and not scene.all_rows.y.hasnans:
        return []
    lines = ["", "table = data.table.copy()"]
    for change in changes:
        if isinstance(change, Relabel):
            lines += _relabelling(scene, change)
    if relabelled := [change.column for change in scene.changes(Relabel) if change.column in scene.columns]:
        lines.append(f"X = X.assign(**table[{list(dict.fromkeys(relabelled))!r}])")
    lines += [f"y = table[{scene.data.target!r}]", "kept = y.notna()"]
    lines += [f"kept &= {_condition(scene, change)}" for change in changes if not isinstance(change, Relabel)]
    lines.append(
        "train, test = train[kept[train]], test[kept[test]]"
        if scene.plan.test
        else "train = train[kept[train]]"
    )
    if scene.changes(Cleaning):
        lines.append("# Excluding or relabelling hard rows makes the errors below optimistic.")
    return lines


def _relabelling(scene: Scene, change: Relabel) -> list[str]:
    column = scene.all_rows.table[change.column]
    labels = dict(zip(change.rows, as_values(column, change.labels), strict=True))
    labels = {row: label for row, label in labels.items() if row in column.index}
    lines = [f"table.loc[{list(labels)!r}, {change.column!r}] = {list(labels.values())!r}"]
    if column.dtype.kind in "iu" and any(label % 1 for label in labels.values()):
        lines.insert(0, f"table[{change.column!r}] = table[{change.column!r}].astype(float)")
    return lines


def _condition(scene: Scene, change: Change) -> str:
    if isinstance(change, DropDuplicates | Exclude):
        return f"~table.index.isin({list(change.rows)!r})"
    assert isinstance(change, KeepValues | KeepRange)
    column = f"table[{change.column!r}]"
    if isinstance(change, KeepRange):
        ends = {">=": change.low, "<=": change.high}
        tests = [f"({column} {sign} {end!r})" for sign, end in ends.items() if end is not None]
        return " & ".join(tests) or f"{column}.notna()"
    present = [value for value in change.values if value is not None]
    wanted = f"{column}.isin({as_values(scene.all_rows.table[change.column], present)!r})"
    return f"{wanted} | {column}.isna()" if None in change.values else wanted


def _model(scene: Scene, k: int) -> str:
    model, distance = scene.settings.model, scene.settings.model.distance
    class_weight: Any = scene.class_weight
    if isinstance(class_weight, tuple):
        class_weight = dict(zip(_labels(scene), class_weight, strict=True))
    return _call(
        "kv.KNNRegressor" if scene.data.task == "regression" else "kv.KNNClassifier",
        n_neighbors=k,
        metric=distance.metric,
        p=distance.p if distance.metric == "minkowski" else ...,
        weights=model.weights,
        scaling=distance.scaling,
        drop_outliers=model.drop_outliers or ...,
        class_weight=class_weight or ...,
    )
