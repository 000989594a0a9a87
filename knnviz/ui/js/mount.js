/** Joins the map and the charts to Streamlit. It calls `mount` again whenever the data or the theme changes. */

import { Awaited } from "./awaited.js";
import { Chart } from "./chart.js";
import { Clicker } from "./clicker.js";
import { showMap, newMap } from "./live_map.js";
import { Neighbors } from "./neighbors.js";
import { reruns, watchPage } from "./page.js";
import { Threshold } from "./threshold.js";

/** @import { NeighborMap } from "../../map/js/map.js" */
/** @import { Component } from "../../map/js/messages.js" */

/** What each element holds. @type {WeakMap<HTMLElement, NeighborMap | Awaited | Chart | Clicker | Neighbors | Threshold>} */
const mounted = new WeakMap();
/** @type {Promise<unknown> | null} */
let libraries = null;

/**
 * @param {"script" | "link"} tag
 * @param {{src: URL} | {rel: string, href: URL}} attributes
 */
function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror }));
  });
}

/** @param {Component} component */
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
  if (data.kind === "map") showMap(heldBy(parentElement, newMap), data);
  else if (data.kind === "chart") heldBy(parentElement, (parent) => new Chart(parent)).show(data, setTriggerValue);
  else if (data.kind === "neighbors") heldBy(parentElement, (parent) => new Neighbors(parent)).show(data);
  else if (data.kind === "threshold") heldBy(parentElement, (parent) => new Threshold(parent)).show(data, setTriggerValue);
  else if (data.kind === "awaited") heldBy(parentElement, (parent) => new Awaited(parent)).show(data, setTriggerValue);
  else heldBy(parentElement, (parent) => new Clicker(parent)).show(data);
}

/** @param {Component} component */
export function unmount({ parentElement }) {
  mounted.get(parentElement)?.close();
  mounted.delete(parentElement);
}

/**
 * What an element holds, which is made on its first mount. An element never changes its kind.
 * @template {NeighborMap | Awaited | Chart | Clicker | Neighbors | Threshold} Held
 * @param {HTMLElement} parent
 * @param {(parent: HTMLElement) => Held} make
 */
function heldBy(parent, make) {
  if (!mounted.has(parent)) mounted.set(parent, make(parent));
  return /** @type {Held} */ (mounted.get(parent));
}
