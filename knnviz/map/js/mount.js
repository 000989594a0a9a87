/** Joins the map and the charts to Streamlit. It calls `mount` again whenever the data or the theme changes. */

import { Chart } from "./chart.js";
import { NeighbourMap } from "./map.js";
import { askOver } from "./wire.js";

const mounted = new WeakMap();
let libraries;

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror }));
  });
}

/** @param {{parentElement: HTMLElement, data: any, setStateValue: Function, setTriggerValue: Function}} component */
export async function mount({ parentElement, data, setStateValue, setTriggerValue }) {
  libraries ??= Promise.all([
    load("script", { src: new URL(`../plotly.js?${data.plotly}`, import.meta.url) }),
    load("link", { rel: "stylesheet", href: new URL("map.css", import.meta.url) }),
  ]);
  await libraries.catch((error) => {
    libraries = null;
    throw error;
  });
  parentElement.querySelector(".kv-message")?.remove();
  if (!data.kind || !parentElement.isConnected) return;
  if (!mounted.has(parentElement)) {
    mounted.set(parentElement, data.kind === "map" ? new NeighbourMap(parentElement) : new Chart(parentElement));
  }
  const shown = mounted.get(parentElement);
  if (data.kind === "chart") return shown.show(data, setTriggerValue);
  shown.onKeep = (kept) => setStateValue("kept", { ...kept, revision: data.revision });
  shown.pad.onStrokes = (strokes) => setStateValue("strokes", strokes);
  const address = new URL(`../ask/${data.token}`, import.meta.url);
  shown.show(data, askOver(address, shown.closing.signal, (problem) => shown.panel.showProblem(problem)));
}

export function unmount({ parentElement }) {
  mounted.get(parentElement)?.close();
  mounted.delete(parentElement);
}
