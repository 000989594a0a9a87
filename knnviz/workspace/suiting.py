"""The settings that a table's content calls for."""

from contextlib import suppress
from typing import Any

from knnviz.analysis.pixels import could_be_pixels, find_pixels
from knnviz.data.changes import DropColumn
from knnviz.data.io.vectors import EMBEDDING_LENGTH
from knnviz.data.sources import TableFile
from knnviz.errors import InputError
from knnviz.workspace import scoring
from knnviz.workspace.record import Workspace
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import ModelSettings


def suited_settings(scene: Scene) -> dict[str, Any]:
    """Embeddings are compared by direction, and pixels share one unit. Scaling would distort both."""
    if not isinstance(scene.workspace.source, TableFile):
        return {}
    data = scene.data
    if could_be_pixels(len(data.measures)) and len(data.measures) == len(data.having("feature")):
        with suppress(InputError):  # The page will say what is wrong with the features.
            if find_pixels(scene.features):
                return {"scaling": "none"}
    if max(scene.edited.vectors.values(), default=0) >= EMBEDDING_LENGTH:
        return {"metric": "cosine", "scaling": "none"}
    return {}


def at_best_k(scene: Scene) -> Workspace:
    """A person's own table starts at its best k, so that every page tells of the model that the verdict names."""
    if not isinstance(scene.workspace.source, TableFile):
        return scene.workspace
    usual = scene.with_settings(k=ModelSettings.k)
    with suppress(InputError):  # The page will say why there is no curve.
        if usual.target is not None:
            return scene.workspace.with_settings(k=scoring.held_out_curve(usual).best_k)
    return usual.workspace


def asks_anew(old: Scene, new: Scene) -> bool:
    """Whether the old scene's best k was for another target, or owed to a leak that is now dropped."""
    dropped = {change.column for change in new.changes(DropColumn) if change not in old.workspace.changes}
    with suppress(InputError):
        if dropped and any(leak.column in dropped for leak in old.leaks):
            return True
    return (old.data.target, old.data.task) != (new.data.target, new.data.task)
