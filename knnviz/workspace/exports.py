"""What can be taken away from a scene, other than its script and its map."""

from dataclasses import replace

import numpy as np
import pandas as pd

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.predictions import held_out_predictions, predict_rows
from knnviz.data.cleaned import cleaned_csv
from knnviz.data.describing import Description, describe
from knnviz.data.export import side_by_side
from knnviz.workspace.scene import Scene


def described_changes(scene: Scene) -> list[Description]:
    return describe(scene.workspace.changes, scene.table, scene.all_rows)


def cleaned_table(scene: Scene) -> bytes:
    """A CSV file with the changes made, and every other cell as it came."""
    workspace = scene.workspace
    return cleaned_csv(workspace.source, scene.table, scene.all_rows, scene.edited, workspace.changes)


def every_row(scene: Scene, curve: ErrorCurve, k: int) -> pd.DataFrame:
    """The table with each row's prediction, none of which saw the row's own target."""
    data, target = scene.data, scene.target
    assert target is not None
    parts = {"held out": held_out_predictions(curve.validation, curve.weights, k)}
    for use, rows in (("test set", scene.test_rows), ("no target", np.flatnonzero(target.classes < 0))):
        if len(rows):
            predicted = predict_rows(scene.model, scene.features.take(np.sort(rows)), curve.weights, k)
            parts[use] = replace(predicted, rows=np.sort(rows))
    names = data.row_names
    evidence = pd.concat(_nullable(part.to_evidence(names)).assign(use=use) for use, part in parts.items())
    evidence = evidence.reindex(range(len(data.table))).set_axis(data.table.index)
    uses = pd.DataFrame({"row": data.table.index, "use": evidence.pop("use").fillna("training only")})
    return side_by_side(data.table, uses, evidence)


def _nullable(table: pd.DataFrame) -> pd.DataFrame:
    """So that whole numbers stay whole beside the missing values of rows that were not predicted."""
    return table.astype({name: "Int64" for name, dtype in table.dtypes.items() if dtype.kind == "i"}).copy()
