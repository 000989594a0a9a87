"""The live map: Python computes, the browser draws."""

from importlib.util import find_spec
from pathlib import Path

SCRIPTS = Path(__file__).with_name("js")
PLOTLY_JS = Path(str(find_spec("plotly").origin)).with_name("package_data") / "plotly.min.js"  # type: ignore[union-attr]
