/** The axes and the rows. Plotly draws both, until there are too many rows for SVG. */

import { isOpen, outline } from "./dom.js";
import { present } from "./present.js";

/** @import { Theme } from "./dom.js" */
/** @import { Pair, Scene } from "./messages.js" */
/** @import { View } from "./view.js" */

const MOST_IN_SVG = 1000;
const MOST_AS_SHAPES = 6000;
const CLEAR = "rgba(0,0,0,0)";

/** @param {number} count */
export function markerRadius(count) {
  if (count <= 30) return 6.5;
  if (count <= 600) return 4.5;
  return count <= 2000 ? 3.25 : 2.25;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Pair} size
 * @param {number} [ratio]
 */
export function sized(canvas, [width, height], ratio = devicePixelRatio) {
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  const context = present(canvas.getContext("2d"));
  context.scale(ratio, ratio);
  return context;
}

/**
 * A colour as one pixel of an ImageData.
 * @param {string} colour
 * @param {number} alpha
 */
export function packed(colour, alpha) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return ((alpha << 24) | (blue << 16) | (green << 8) | red) >>> 0;
}

export class Points {
  /** What the traces were made of. @type {object[]} */
  shown = [];
  /** @type {object[]} */
  traces = [];

  /**
   * @param {HTMLElement} plot
   * @param {HTMLCanvasElement} canvas
   */
  constructor(plot, canvas) {
    this.plot = plot;
    this.canvas = canvas;
  }

  /**
   * @param {View} view
   * @param {Theme} theme
   */
  draw(view, theme) {
    const { scene, size, margin } = view;
    const shown = [scene, scene.positions, scene.colour, theme];
    if (shown.some((part, i) => part !== this.shown[i])) this.traces = scene.drawn.length <= MOST_IN_SVG ? [trace(scene, theme)] : [];
    this.shown = shown;
    const [low, high] = view.corners();
    /** @param {number} i */
    const axis = (i) => ({ ...scene.axes[i], range: [low[i], high[i]] });
    const layout = {
      width: size[0] + margin.l + margin.r,
      height: size[1] + margin.t + margin.b,
      margin: { ...margin, autoexpand: false },
      paper_bgcolor: CLEAR,
      plot_bgcolor: CLEAR,
      font: { color: theme.ink, family: theme.font, size: 13 },
      showlegend: false,
      xaxis: axis(0),
      yaxis: { ...axis(1), visible: scene.plotsTarget || !scene.oneColumn },
    };
    Plotly.react(this.plot, this.traces, layout, { staticPlot: true });
    const context = sized(this.canvas, size);
    this.canvas.hidden = this.traces.length > 0;
    if (this.canvas.hidden) return;
    const rows = inDrawingOrder(scene).filter((row) => view.holds(view.ofRow(row)));
    if (rows.length <= MOST_AS_SHAPES) paintShapes(context, view, rows);
    else paintDots(sized(this.canvas, size, 1), view, rows);
  }
}

/**
 * Mistakes come last, so that they lie on top.
 * @param {Scene} scene
 */
function inDrawingOrder({ drawn, colour, palette }) {
  if (!palette.some((style) => style.onTop)) return drawn;
  const ordered = new Int32Array(drawn.length);
  let first = 0;
  let last = drawn.length;
  for (const row of drawn) ordered[palette[colour[row]].onTop ? --last : first++] = row;
  return ordered;
}

/**
 * One trace for all classes, so that none is buried under another.
 * @param {Scene} scene
 * @param {Theme} theme
 */
function trace(scene, theme) {
  const { positions, colour: style, palette: styles } = scene;
  const drawn = inDrawingOrder(scene);
  /** @param {(row: number) => number | string} value */
  const each = (value) => Array.from(drawn, value);
  const line = { color: theme.paper, width: each((row) => (isOpen(styles[style[row]].symbol) ? 1.5 : 0.6)) };
  return {
    mode: "markers",
    x: each((row) => positions[2 * row]),
    y: each((row) => positions[2 * row + 1]),
    marker: {
      size: each((row) => (styles[style[row]].onTop && styles[style[row]].aside ? 3.4 : 2) * markerRadius(drawn.length)),
      opacity: 1, // With a size for each, Plotly would make them see-through.
      color: each((row) => styles[style[row]].colour),
      symbol: each((row) => styles[style[row]].symbol),
      line,
    },
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Int32Array} rows
 */
function paintShapes(context, view, rows) {
  const { colour: style, palette: styles } = view.scene;
  const radius = markerRadius(rows.length);
  const ratio = devicePixelRatio;
  const paths = styles.map(({ symbol }) => new Path2D(outline(symbol)));
  context.lineWidth = 1.2 / radius;
  for (const row of rows) {
    const [x, y] = view.ofRow(row);
    const { colour, symbol } = styles[style[row]];
    context.setTransform(radius * ratio, 0, 0, radius * ratio, x * ratio, y * ratio);
    context.fillStyle = colour;
    context.strokeStyle = colour;
    context[isOpen(symbol) ? "stroke" : "fill"](paths[style[row]]);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Int32Array} rows
 */
function paintDots(context, view, rows) {
  const { positions, colour: style, palette: styles } = view.scene;
  const { width, height } = context.canvas;
  const image = context.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const colours = styles.map(({ colour }) => packed(colour, 225));
  for (const row of rows) {
    const x = Math.min(Math.max(view.pixelX(positions[2 * row]) - 0.5, 0) | 0, width - 2);
    const at = (Math.max(view.pixelY(positions[2 * row + 1]) - 0.5, 0) | 0) * width + x;
    const colour = colours[style[row]];
    pixels[at] = colour;
    pixels[at + 1] = colour;
    pixels[at + width] = colour;
    pixels[at + width + 1] = colour;
  }
  context.putImageData(image, 0, 0);
}
