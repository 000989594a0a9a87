/** Decision regions. Python sends a grid for every k at once, so that scrubbing k asks nothing. */

import { packed } from "./points.js";
import { present } from "./present.js";
import { oneAtATime } from "./wire.js";

/** @import { Theme } from "./dom.js" */
/** @import { NeighborMap } from "./map.js" */
/** @import { Grid, Scene } from "./messages.js" */
/** @import { View } from "./view.js" */

const ALPHA = 58;

export class Regions {
  /** @type {(Grid | undefined)[]} */
  grids = [];
  /** The scene that the grids belong to. @type {Scene | null} */
  scene = null;
  /** Whether the view has changed since grids were last asked for. */
  stale = false;
  timer = 0;
  /** The grid on the canvas, at `k`. @type {Grid | null} */
  painted = null;
  k = 0;
  /** @type {ImageData | null} */
  image = null;

  /** @param {NeighborMap} map */
  constructor(map) {
    this.map = map;
    this.fetch = oneAtATime(() => this.fetchGrids());
  }

  /** Ask for grids over the view as it now is. Until they come, the old ones are stretched to fit. */
  refresh(delay = 90) {
    this.stale = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.fetch, delay);
  }

  /**
   * For a new model.
   * @param {boolean} keepOldGrids
   */
  restart(keepOldGrids) {
    if (!keepOldGrids) this.grids = [];
    this.refresh(0);
  }

  async fetchGrids() {
    const { view, ask, scene, k } = this.map;
    this.stale = false;
    if (!scene.hasRegions) return;
    const [low, high] = view.corners();
    const [width, height] = view.size;
    const gridKs = present(scene.gridKs);
    for (const gridK of k > gridKs[0] ? gridKs.toReversed() : gridKs) {
      const grid = await ask({ ask: "regions", k: gridK, low, high, width, height }).catch(() => null);
      if (!grid || scene !== this.map.scene) return;
      if (scene !== this.scene) {
        this.scene = scene;
        this.grids = [];
      }
      this.grids[gridKs.indexOf(gridK)] = grid;
      this.map.redraw("ground");
      if (this.stale) return;
    }
  }

  /** @param {number} k */
  gridFor(k) {
    return this.grids.find((grid) => grid && k <= grid.k);
  }

  /**
   * Paint a cell a pixel, and leave the stretching to the browser's compositor, which is much quicker at it.
   * @param {HTMLCanvasElement} canvas
   * @param {View} view
   * @param {number} k
   */
  paint(canvas, view, k) {
    const grid = this.gridFor(k);
    canvas.hidden = !grid?.styles;
    canvas.dataset.regions = grid ? `${k} ${grid.low} ${grid.high}` : "";
    if (!grid?.styles) return;
    const { x, y, width, height } = boxOf(grid, view);
    canvas.style.transform = `translate(${x}px, ${y}px) scale(${width / grid.width}, ${height / grid.height})`;
    if (grid === this.painted && k === this.k) return;
    if (grid !== this.painted || !this.image) {
      Object.assign(canvas, { width: grid.width, height: grid.height });
      this.image = new ImageData(grid.width, grid.height);
    }
    this.painted = grid;
    this.k = k;
    const layer = layerOf(grid, k);
    const pixels = new Uint32Array(this.image.data.buffer);
    const colours = Uint32Array.from(view.scene.styles, ({ colour }) => packed(colour, view.scene.scale ? 75 : ALPHA));
    for (let i = 0; i < pixels.length; i++) pixels[i] = colours[layer[i]];
    present(canvas.getContext("2d")).putImageData(this.image, 0, 0);
  }

  /**
   * With one feature, a regression's predictions are a line.
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {number} k
   * @param {Theme} theme
   */
  paintFit(context, view, k, theme) {
    const grid = this.gridFor(k);
    if (!grid?.fit) return;
    const { x, width } = boxOf(grid, view);
    context.beginPath();
    layerOf(grid, k).forEach((value, i) => context.lineTo(x + ((i + 0.5) / grid.width) * width, view.pixelY(value)));
    Object.assign(context, { strokeStyle: theme.ink, lineWidth: 2, lineJoin: "round" }).stroke();
  }
}

/**
 * @param {Grid} grid
 * @param {number} k
 */
const layerOf = ({ fit, styles, width, height }, k) => (fit ?? styles).subarray((k - 1) * width * height, k * width * height);

/**
 * Where a grid lies, in pixels.
 * @param {Grid} grid
 * @param {View} view
 */
export function boxOf(grid, view) {
  const [x, bottom] = view.toPixel(grid.low);
  const [right, y] = view.toPixel(grid.high);
  return { x, y, width: right - x, height: bottom - y };
}
