/** The map's markup. It holds no text from the data. */

import { html, swatch } from "./dom.js";

/** @import { Scene, Style } from "./messages.js" */

const MOST_IN_LEGEND = 12;

const MARKUP = `
<div class="kv-stage">
  <div class="kv-bar">
    <label class="kv-k" title="How many neighbours vote. The left and right arrow keys change it too.">k
      <input data-part="k" type="number" min="1" step="1"></label>
    <input data-part="slider" type="range" min="1" step="1" aria-label="Number of neighbours, k"
      title="How many neighbours vote. The left and right arrow keys change it too.">
    <label title="Join every point to its k nearest."><input data-part="links" type="checkbox">All links</label>
    <button data-part="near" title="Fill the view with the selection and its neighbours.">Zoom to neighbours</button>
    <button data-part="reset" title="Show every point again.">Reset</button>
  </div>
  <div data-part="pad" class="kv-bar" hidden></div>
  <div class="kv-key"><div data-part="legend" class="kv-legend"></div>
    <select data-part="colour" aria-label="Colour by" title="What the colours show." hidden></select></div>
  <div data-part="frame" class="kv-frame">
    <div class="kv-layer kv-under"><canvas data-part="regions"></canvas><canvas data-part="ground"></canvas></div>
    <div data-part="plot" class="kv-layer" aria-hidden="true"></div>
    <div data-part="surface" class="kv-layer kv-surface" tabindex="0" role="application"
      aria-label="Map. Left and right arrows change k, up and down select a row, Escape returns to the query.">
      <canvas data-part="dots"></canvas><svg data-part="marks" aria-hidden="true"></svg><span data-part="tip" class="kv-tip" hidden></span>
    </div>
  </div>
  <div class="kv-foot"><p data-part="notes"></p><span data-part="downloads" class="kv-downloads"></span></div>
</div>
<div class="kv-side">
  <div class="kv-bar">
    <span data-part="name" class="kv-name"></span>
    <span data-part="place" class="kv-place">
      <input data-part="x" type="number" step="any" aria-label="Query, x" title="Type the query's place on the x axis.">
      <input data-part="y" type="number" step="any" aria-label="Query, y" title="Type the query's place on the y axis.">
    </span>
    <div class="kv-find">
      <input data-part="find" type="search" placeholder="Find a row" aria-label="Find a row" autocomplete="off"
        title="Type an identifier, a row number or any text in the table. The up and down arrow keys step through the rows.">
      <div data-part="matches" class="kv-matches" hidden></div>
    </div>
  </div>
  <p data-part="verdict" class="kv-verdict" aria-live="polite"></p>
  <div data-part="bars" class="kv-bars"></div>
  <div class="kv-about"><p data-part="details" class="kv-details"></p>
    <span class="kv-downloads"><button data-part="csv" aria-label="Download the neighbours as CSV" title="Download the neighbours, each with its whole row.">CSV</button></span></div>
  <div data-part="rows" class="kv-rows" tabindex="0" role="region" aria-label="The neighbours"></div>
  <select data-part="same" aria-label="Where neighbours come from" title="Take neighbours only from rows that share a value with the selected one." hidden></select>
  <div class="kv-bar"><p data-part="reading" class="kv-reading"></p><span data-part="curveDownloads" class="kv-downloads"></span></div>
  <div data-part="curve" class="kv-curve" title="Click or drag to set k.">
    <div data-part="curvePlot" class="kv-layer" aria-hidden="true"></div><div data-part="cursor" class="kv-cursor"></div>
  </div>
</div>`;

/** @typedef {ReturnType<typeof build>} Parts */

/**
 * Add the markup to the page. Returns the root, and each element by its `data-part`.
 * @param {Element} parent
 */
export function build(parent) {
  const root = html("div", { class: "kv kv-map" });
  root.innerHTML = MARKUP;
  parent.append(root);
  /** @type {<E extends Element>(name: string, kind: new () => E) => E} */
  const part = (name, kind) => {
    const element = root.querySelector(`[data-part="${name}"]`);
    if (!(element instanceof kind)) throw new TypeError(`The map's markup has no ${kind.name} named ${name}.`);
    return element;
  };
  return {
    root,
    k: part("k", HTMLInputElement),
    slider: part("slider", HTMLInputElement),
    links: part("links", HTMLInputElement),
    near: part("near", HTMLButtonElement),
    reset: part("reset", HTMLButtonElement),
    pad: part("pad", HTMLElement),
    legend: part("legend", HTMLElement),
    frame: part("frame", HTMLElement),
    regions: part("regions", HTMLCanvasElement),
    ground: part("ground", HTMLCanvasElement),
    plot: part("plot", HTMLElement),
    surface: part("surface", HTMLElement),
    dots: part("dots", HTMLCanvasElement),
    marks: part("marks", SVGSVGElement),
    tip: part("tip", HTMLElement),
    notes: part("notes", HTMLElement),
    downloads: part("downloads", HTMLElement),
    name: part("name", HTMLElement),
    place: part("place", HTMLElement),
    x: part("x", HTMLInputElement),
    y: part("y", HTMLInputElement),
    find: part("find", HTMLInputElement),
    verdict: part("verdict", HTMLElement),
    bars: part("bars", HTMLElement),
    details: part("details", HTMLElement),
    rows: part("rows", HTMLElement),
    matches: part("matches", HTMLElement),
    colour: part("colour", HTMLSelectElement),
    same: part("same", HTMLSelectElement),
    csv: part("csv", HTMLButtonElement),
    reading: part("reading", HTMLElement),
    curveDownloads: part("curveDownloads", HTMLElement),
    curve: part("curve", HTMLElement),
    curvePlot: part("curvePlot", HTMLElement),
    cursor: part("cursor", HTMLElement),
  };
}

/**
 * The controls that have nothing to act on until the first scene arrives.
 * @param {Parts} part
 */
export function sceneControls(part) {
  return [part.k, part.slider, part.near, part.reset, part.place, part.find, part.csv, part.curve, part.downloads, part.curveDownloads];
}

/**
 * The labelled styles that fit in a legend, and how many do not.
 * @param {Scene} scene
 * @param {number[]} [inView] if only some places in the palette are
 */
export function legendStyles({ palette }, inView) {
  const styles = inView?.map((place) => palette[place]) ?? palette;
  const labelled = styles.filter(/** @returns {style is Style & {label: string}} */ (style) => style.label !== null);
  const classes = labelled.filter((style) => !style.aside);
  return { listed: [...classes.slice(0, MOST_IN_LEGEND), ...labelled.filter((style) => style.aside)], more: classes.length - MOST_IN_LEGEND };
}

/** @param {Scene} scene */
export const rampColours = ({ palette }) => palette.filter((style) => !style.aside).map((style) => style.colour);

/**
 * @param {Scene} scene
 * @param {number[]} [inView]
 */
export function legend(scene, inView) {
  const { listed, more } = legendStyles(scene, inView);
  const items = listed.map((style) => html("span", { title: style.label }, swatch(style), style.label));
  if (more > 0) items.push(html("span", {}, `and ${more} more`));
  if (!scene.scale) return items;
  const [title, low, high] = scene.scale;
  const ramp = html("i", { class: "kv-ramp", style: `background: linear-gradient(to right, ${rampColours(scene)})` });
  return [html("span", { title }, title), html("div", {}, low, ramp, high), ...items];
}
