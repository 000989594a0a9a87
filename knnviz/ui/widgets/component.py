"""The one Streamlit component. Light to import, so that the browser can load Plotly while the engine loads."""

from importlib.metadata import version
from typing import Any

import streamlit as st

_PLOTLY = version("plotly")

# The modules are served by `routes`, relative to the page, so that a base path or a proxy needs no setting.
_LOADER = """
export default function (component) {
  // Holds the room while Plotly loads, so that the page does not jump.
  component.parentElement.style.minHeight = component.data.height;
  component.parentElement.toggleAttribute("data-kv-awaited", Boolean(component.data.height));
  const loaded = import(new URL("knnviz/ui/js/mount.js", location.href));
  loaded.then((module) => module.mount(component)).catch((error) => {
    console.error(error);
    const text = "The chart's scripts could not be loaded from /knnviz/. Reload the page.";
    const message = { className: "kv-message error", role: "alert", textContent: text };
    component.parentElement.replaceChildren(Object.assign(document.createElement("div"), message));
  });
  return () => loaded.then((module) => module.unmount(component));
}
"""


def mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    """`data["kind"]` is "map", "chart", "neighbors", "threshold", "awaited", "clicker" or "rerun"."""
    component = st.components.v2.component("knnviz", js=_LOADER, isolate_styles=False)
    component(key=key, data=data | {"plotly": _PLOTLY}, **callbacks)


def rerun_on_request(part: str) -> None:
    """Let the browser rerun the page or the fragment in which this stands. It also has the scripts loaded."""
    mount(f"rerun_{part}", {"kind": "rerun", "part": part}, on_rerun_change=lambda: None)
