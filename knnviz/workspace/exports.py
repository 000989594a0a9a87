"""What can be taken away from a scene, other than its script and its map."""

from dataclasses import replace

import numpy as np
import pandas as pd

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.findings import share_of_rows
from knnviz.analysis.validation.predictions import Predictions, held_out_predictions, predict_rows
from knnviz.analysis.validation.scores import score_name
from knnviz.data.cleaned import cleaned_csv
from knnviz.data.describing import Description, describe
from knnviz.data.export import side_by_side
from knnviz.text import counted, quoted
from knnviz.workspace import scoring
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import OPTIONS


def describe_data(scene: Scene) -> str:
    changes = len(scene.workspace.changes)
    return f"{scene.data.name}, with {counted(changes, 'change')}" if changes else scene.data.name


def describe_model(scene: Scene) -> str:
    model = scene.settings.model
    power = f" with p = {model.p:g}" if model.metric == "minkowski" else ""
    parts = [
        f"{OPTIONS['metric'][model.metric]} distance{power}",
        f"{model.weights} weights",
        f"scaling: {OPTIONS['scaling'][model.scaling_used].lower()}",
    ]
    if scene.threshold is not None and scene.positive is not None:
        parts.append(
            f"threshold {share_of_rows(scene.threshold)} for {quoted(scene.class_names[scene.positive])}"
        )
    elif scene.class_weight:
        parts.append("votes balanced by class")
    return ", ".join(parts)


def described_changes(scene: Scene) -> list[Description]:
    return describe(scene.workspace.changes, scene.table, scene.all_rows)


def cleaned_table(scene: Scene) -> bytes:
    """A CSV file with the changes made, and every other cell as it came."""
    workspace = scene.workspace
    return cleaned_csv(workspace.source, scene.table, scene.all_rows, scene.edited, workspace.changes)


def predicted_rows(scene: Scene, predictions: Predictions, listed: np.ndarray) -> pd.DataFrame:
    """Some of the predictions, each beside its row, and indexed by that row's number."""
    data, outcome = (
        scene.edited,
        predictions.to_frame(every_class=False).iloc[listed][["actual", "predicted"]],
    )
    rows = data.table.iloc[outcome.index].drop(columns=[data.target, *data.vectors])
    return side_by_side(outcome.set_axis(rows.index), rows)


def every_row(scene: Scene, curve: ErrorCurve, k: int) -> pd.DataFrame:
    """The table with each row's prediction, none of which saw the row's own target."""
    data, target = scene.data, scene.target
    assert target is not None
    parts = {"held out": held_out_predictions(curve.validation, curve.weights, k)}
    for use, rows in (("test set", scene.test_rows), ("no target", np.flatnonzero(target.classes < 0))):
        if len(rows):
            predicted = predict_rows(
                scene.weighted_model, scene.features.take(np.sort(rows)), curve.weights, k
            )
            parts[use] = replace(predicted, rows=np.sort(rows))
    names = data.row_names
    evidence = pd.concat(_nullable(part.to_evidence(names)).assign(use=use) for use, part in parts.items())
    evidence = evidence.reindex(range(len(data.table))).set_axis(data.table.index)
    uses = pd.DataFrame({"row": data.table.index, "use": evidence.pop("use").fillna("training only")})
    return side_by_side(data.table, uses, evidence)


def errors_by_k(scene: Scene, curve: ErrorCurve) -> pd.DataFrame:
    name = score_name(curve.scoring)
    table = pd.DataFrame({"k": curve.k, name: curve.error, "standard error": curve.std_error})
    if uncleaned := scoring.uncleaned_curve(scene, curve):
        table[f"{name} on rows as they came"] = pd.Series(uncleaned.error)
    return table.assign(baseline=curve.baseline, **{"rows scored": curve.validation.scored_count})


def _nullable(table: pd.DataFrame) -> pd.DataFrame:
    """So that whole numbers stay whole beside the missing values of rows that were not predicted."""
    return table.astype({name: "Int64" for name, dtype in table.dtypes.items() if dtype.kind == "i"}).copy()
