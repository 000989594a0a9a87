/** Decision regions. Python sends a grid for every k at once, so that scrubbing k asks nothing. */

import { packed } from "./points.js";
import { oneAtATime } from "./wire.js";

/** Small values of k have the most ragged regions, so they get a finer grid of their own. */
const FINE_K = 25;
const ALPHA = 58;

export class Regions {
  grids = [];
  tile = document.createElement("canvas");

  /** @param {import("./map.js").NeighbourMap} map */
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

  /** For a new model. */
  restart(keepMeanwhile) {
    if (!keepMeanwhile) this.grids = [];
    this.refresh(0);
  }

  async fetchGrids() {
    const { view, ask, scene, k } = this.map;
    this.stale = false;
    if (!scene.hasRegions) return;
    const [[low, high], [width, height]] = [view.corners(), view.size];
    const reaches = scene.maxK > FINE_K ? [FINE_K, scene.maxK] : [scene.maxK];
    for (const reach of k > FINE_K ? reaches.toReversed() : reaches) {
      const grid = await ask({ ask: "regions", k: reach, low, high, width, height }).catch(() => null);
      if (!grid || scene !== this.map.scene) return;
      if (scene !== this.scene) [this.scene, this.grids] = [scene, []];
      this.grids[reaches.indexOf(reach)] = grid;
      this.map.redraw("ground");
      if (this.stale) return;
    }
  }

  /** Returns the grid that was painted, if any. */
  paint(context, view, k, theme) {
    const grid = this.grids.find((grid) => grid && k <= grid.k);
    if (!grid) return null;
    const cells = grid.width * grid.height;
    const layer = (grid.fit ?? grid.styles).subarray((k - 1) * cells, k * cells);
    const [[left, bottom], [right, top]] = [view.toPixel(grid.low), view.toPixel(grid.high)];
    if (grid.fit) {
      context.beginPath();
      layer.forEach((value, i) => context.lineTo(left + ((i + 0.5) / cells) * (right - left), view.pixelY(value)));
      Object.assign(context, { strokeStyle: theme.ink, lineWidth: 2, lineJoin: "round" }).stroke();
      return grid;
    }
    const image = new ImageData(grid.width, grid.height);
    const pixels = new Uint32Array(image.data.buffer);
    const colours = Uint32Array.from(view.scene.styles, ({ colour }) => packed(colour, view.scene.scale ? 75 : ALPHA));
    for (let i = 0; i < cells; i++) pixels[i] = colours[layer[i]];
    Object.assign(this.tile, { width: grid.width, height: grid.height }).getContext("2d").putImageData(image, 0, 0);
    context.drawImage(this.tile, left, top, right - left, bottom - top);
    return grid;
  }
}
