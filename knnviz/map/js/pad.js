/** The sketch pad's tools. A stroke shows at once, and goes to Python when the hand lifts. */

import { html, marker, svg, swatch } from "./dom.js";
import { present } from "./present.js";
import { eachAxis, placeOf } from "./view.js";

/** @import { Theme } from "./dom.js" */
/** @import { NeighborMap } from "./map.js" */
/** @import { PadSettings, Pair, Stroke } from "./messages.js" */
/** @import { View } from "./view.js" */

/** @typedef {keyof typeof TOOLS} Tool */
/** A stroke's preview, which has a number once it is sent. @typedef {Required<Stroke> & {number?: number}} Ghost */

const TOOLS = {
  add: ["Add", "Click to add a point, or drag to paint a cloud. Enter adds one at the query."],
  move: ["Move", "Drag a point."],
  relabel: ["Relabel", "Click or sweep over points to give them the chosen target."],
  erase: ["Erase", "Click or sweep over points to remove them."],
  look: ["Query", "Place the query, pin a point, or pan."],
};
const SPRAY = { spacing: 9, spread: 16 };
const SWEEP_RADIUS = 13;

/**
 * @param {string} name
 * @param {boolean} checked
 * @param {string} title
 * @param {() => void} onchange
 * @param {...(Node | string)} label
 */
function radio(name, checked, title, onchange, ...label) {
  const input = Object.assign(html("input", { type: "radio", name }), { checked, onchange });
  return html("label", { title }, input, html("span", {}, ...label));
}

// Kept across pages, like the sketch itself.
/** @type {{tool: Tool, brush: number, value: number}} */
const chosen = { tool: "add", brush: 0, value: 0 };

export class Pad {
  /** @type {PadSettings | null} */
  settings = null;
  look = "";
  /** Strokes that the scene on screen does not yet show. @type {Ghost[]} */
  ghosts = [];
  /** The number of the last edit that the latest scene includes. */
  applied = 0;

  /** @param {NeighborMap} map */
  constructor(map) {
    this.map = map;
    /** @type {(tool: "undo" | "redo", label: string, title: string) => HTMLButtonElement} */
    const button = (tool, label, title) => Object.assign(html("button", { title }, label), { onclick: () => this.send({ tool }) });
    this.undo = button("undo", "Undo", "Ctrl+Z");
    this.redo = button("redo", "Redo", "Ctrl+Shift+Z");
  }

  get drawing() {
    return Boolean(this.settings) && chosen.tool !== "look";
  }

  get hint() {
    return this.drawing ? TOOLS[chosen.tool][1] : "";
  }

  /**
   * `settings` come from `edits.py`, and are null when the data is not a sketch.
   * @param {PadSettings | null} settings
   * @param {number} applied
   */
  offer(settings, applied) {
    const bar = this.map.part.pad;
    const look = JSON.stringify([settings?.brushes, settings?.takesValue]);
    this.settings = settings;
    bar.hidden = !settings;
    if (!settings) return;
    this.applied = applied;
    if (look !== this.look) bar.replaceChildren(...this.controls(settings));
    this.look = look;
    this.undo.disabled = !settings.canUndo;
    this.redo.disabled = !settings.canRedo;
  }

  /** @param {PadSettings} settings */
  controls({ brushes, takesValue }) {
    if (chosen.brush >= brushes.length) chosen.brush = 0;
    /** @type {(changes: Partial<typeof chosen>) => () => void} */
    const choose = (changes) => () => {
      Object.assign(chosen, changes);
      this.map.redraw("ground");
    };
    const tools = /** @type {[Tool, string[]][]} */ (Object.entries(TOOLS))
      .filter(([tool]) => tool !== "relabel" || takesValue || brushes.length)
      .map(([tool, [label, help]]) => radio("kv-tool", tool === chosen.tool, help, choose({ tool }), label));
    /** @type {HTMLElement[]} */
    const targets = brushes.map((style, brush) => radio("kv-brush", brush === chosen.brush, "The class to draw.", choose({ brush }), swatch(style), style.label));
    if (takesValue) {
      const input = html("input", { type: "number", step: "any", value: chosen.value, "aria-label": "Target", title: "The target to draw." });
      input.oninput = () => {
        chosen.value = input.valueAsNumber || 0;
      };
      targets.push(input);
    }
    /** @type {(label: string, items: HTMLElement[]) => HTMLElement} */
    const group = (label, items) => html("span", { class: "kv-choices", role: "group", "aria-label": label }, ...items);
    return [group("Tool", tools), group("Target", targets), this.undo, this.redo];
  }

  /** @param {Stroke & {number?: number}} stroke */
  send(stroke) {
    stroke.number = this.map.send({ stroke: { ...stroke } });
  }

  /** Drop the previews of strokes that the scene now shows. */
  settle() {
    this.ghosts = this.ghosts.filter(({ number }) => number === undefined || number > this.applied);
  }

  /**
   * The gesture that a press starts, for `draggable`.
   * @param {Pair} start
   */
  begin(start) {
    const { view, scene } = this.map;
    const { tool } = chosen;
    if (tool === "look") return null;
    /** @type {Ghost} */
    const stroke = { tool, places: [], brush: present(this.settings).brushes.length ? chosen.brush : chosen.value };
    /** @type {(pixel: Pair) => void} */
    let step;
    let last = start;
    if (tool === "move") {
      const row = view.rowAt(start, SWEEP_RADIUS);
      if (row === null) return null;
      stroke.places = [placeOf(scene, row), placeOf(scene, row)];
      step = (pixel) => {
        stroke.places[1] = view.toRounded(pixel);
      };
    } else if (tool === "add") {
      stroke.places.push(view.toRounded(start));
      const scatter = () => SPRAY.spread * Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
      step = (pixel) => stroke.places.push(view.toRounded(eachAxis((i) => pixel[i] + scatter())));
    } else {
      /** @type {Set<number>} */
      const swept = new Set();
      const sweptPlaces = () => Array.from(swept, (row) => placeOf(scene, row));
      step = ([x, y]) => {
        for (const row of scene.drawn) if (Math.hypot(view.ofRow(row)[0] - x, view.ofRow(row)[1] - y) <= SWEEP_RADIUS) swept.add(row);
        stroke.places = sweptPlaces();
      };
      const clicked = view.rowAt(start, SWEEP_RADIUS); // A click takes one point; only a sweep takes all that are near.
      if (clicked !== null) swept.add(clicked);
      stroke.places = sweptPlaces();
    }
    this.ghosts.push(stroke);
    this.map.hover(null);
    this.map.redraw();
    /** @param {Pair} pixel */
    const move = (pixel) => {
      const from = last;
      const length = Math.hypot(pixel[0] - from[0], pixel[1] - from[1]);
      for (let along = SPRAY.spacing; along <= length; along += SPRAY.spacing) {
        last = eachAxis((i) => from[i] + ((pixel[i] - from[i]) * along) / length);
        step(last);
      }
      if (tool === "move") step(pixel);
      this.map.redraw();
    };
    const cancel = () => {
      this.ghosts = this.ghosts.filter((ghost) => ghost !== stroke);
      this.map.redraw();
    };
    return { move, cancel, end: () => this.send(stroke) };
  }

  /**
   * The keyboard's stroke: on the selection, which a move takes to the query.
   * @param {Pair} selection
   * @param {Pair | null} query
   */
  press(selection, query) {
    const gesture = this.begin(selection);
    if (chosen.tool === "move" && query) gesture?.move(query);
    gesture?.end();
  }

  /**
   * @param {View} view
   * @param {Theme} theme
   */
  marks(view, theme) {
    return this.ghosts.flatMap(({ tool, places, brush }) => {
      const pixels = places.map(view.toPixel);
      if (tool === "move") {
        const line = svg("path", { d: `M${pixels.join("L")}`, stroke: theme.ink, "stroke-dasharray": "3 3" });
        return [line, marker({ colour: theme.ink, symbol: "circle-open" }, ...pixels[1], 6)];
      }
      const style = (tool !== "erase" && this.settings?.brushes[brush]) || { colour: theme.ink, symbol: tool === "erase" ? "x" : "circle" };
      return pixels.map((pixel) => marker(style, ...pixel, 5.5));
    });
  }
}
