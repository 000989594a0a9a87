"""The settings that a table's content calls for."""

from contextlib import suppress
from typing import Any

from knnviz.analysis.pixels import could_be_pixels, find_pixels
from knnviz.data.io.vectors import EMBEDDING_LENGTH
from knnviz.data.sources import TableFile
from knnviz.errors import InputError
from knnviz.workspace.scene import Scene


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
