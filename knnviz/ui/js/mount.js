/** Joins the map and the charts to Streamlit. It calls `mount` again whenever the data or the theme changes. */

import { Chart } from "./chart.js";
import { Clicker } from "./clicker.js";
import { showMap, newMap } from "./live_map.js";
import { reruns, watchPage } from "./page.js";

const mounted = new WeakMap();
let libraries;

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror }));
  });
}

/** @param {{parentElement: HTMLElement, data: any, setTriggerValue: (name: string, value: unknown) => void}} component */
export async function mount({ parentElement, data, setTriggerValue }) {
  if (data.kind === "rerun") {
    reruns[data.part] = () => setTriggerValue("rerun", Date.now());
    watchPage();
  }
  libraries ??= Promise.all([
    load("script", { src: new URL(`../../plotly.js?${data.plotly}`, import.meta.url) }),
    load("link", { rel: "stylesheet", href: new URL("../../map/js/map.css", import.meta.url) }),
  ]);
  await libraries.catch((error) => {
    libraries = null;
    throw error;
  });
  parentElement.querySelector(".kv-message")?.remove();
  if (data.kind === "rerun" || !parentElement.isConnected) return;
  if (!mounted.has(parentElement)) {
    mounted.set(parentElement, data.kind === "map" ? newMap(parentElement) : new { chart: Chart, clicker: Clicker }[data.kind](parentElement));
  }
  if (data.kind === "map") showMap(mounted.get(parentElement), data);
  else mounted.get(parentElement).show(data, setTriggerValue);
}

export function unmount({ parentElement }) {
  mounted.get(parentElement)?.close();
  mounted.delete(parentElement);
}
