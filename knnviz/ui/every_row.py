"""The table with each row's prediction, none of which saw the row's own target."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.predictions import held_out_predictions, predict_rows
from knnviz.ui.scene import Scene
from knnviz.ui.widgets.dataframe import side_by_side


def every_row(scene: Scene, curve: ErrorCurve, k: int) -> Callable[[], pd.DataFrame]:
    """A function that builds the table. It needs no session, so a download can call it later."""
    data, model, features, target = scene.data, scene.model, scene.features, scene.target
    assert target is not None
    unseen = {"test set": scene.test_rows, "no target": np.flatnonzero(target.classes < 0)}

    def build() -> pd.DataFrame:
        parts = {"held out": held_out_predictions(curve.validation, curve.weights, k)}
        parts |= {
            use: predict_rows(model, features.take(rows), curve.weights, k)
            for use, rows in unseen.items()
            if len(rows)
        }
        names = data.row_names
        evidence = pd.concat(
            _nullable(part.to_evidence(names)).assign(use=use) for use, part in parts.items()
        )
        evidence = evidence.reindex(data.table.index)
        use = pd.DataFrame({"row": data.table.index, "use": evidence.pop("use").fillna("training only")})
        return side_by_side(data.table, use, evidence)

    return build


def _nullable(table: pd.DataFrame) -> pd.DataFrame:
    """So that whole numbers stay whole beside the gaps of rows that were not predicted."""
    return table.astype({name: "Int64" for name, dtype in table.dtypes.items() if dtype.kind == "i"}).copy()
