"""The map as a Streamlit component."""

from typing import Any

from knnviz.map.model import EmptyMapModel, MapModel
from knnviz.ui import state
from knnviz.ui.server.routes import MAPS
from knnviz.ui.widgets.component import mount


def show(map_model: MapModel | EmptyMapModel, snapshot: dict[str, Any]) -> None:
    """`snapshot` is from `map.edits`, of the workspace that the map was built from."""
    MAPS[map_model.token] = map_model
    tokens = {"token": map_model.token, "session": state.session().token}
    mount("map", {"kind": "map", "height": "470px"} | tokens | snapshot)
