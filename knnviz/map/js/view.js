/** Which part of the plane is on screen, and the mapping between it and pixels. */

import { present } from "./present.js";

/** @import { Box, Pair, Scene, Zoom } from "./messages.js" */

const MARGIN = { l: 56, r: 6, t: 6, b: 42 };

/**
 * @param {(axis: number) => number} valueOn
 * @returns {Pair}
 */
export const eachAxis = (valueOn) => [valueOn(0), valueOn(1)];

/**
 * @param {Scene} scene
 * @param {number} row
 * @returns {Pair}
 */
export const placeOf = ({ positions }, row) => [positions[2 * row], positions[2 * row + 1]];

export class View {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Pair} */
  centre = [0, 0];
  /** Pixels for one unit of each axis. @type {Pair} */
  scale = [1, 1];
  /** @type {Pair} */
  size = [1, 1];
  /** The room for the axes, around `size`. */
  margin = MARGIN;
  /** Until the visitor zooms or pans, the view follows the data. */
  moved = false;

  /** The zoom that the workspace holds for this view, as text. */
  heldZoom = "";

  get scene() {
    return present(this.#scene);
  }

  /**
   * Take on a scene and its zoom. Axes stay equal where distance is measured.
   * @param {Scene} scene
   * @param {Zoom | null} zoom
   */
  adopt(scene, zoom) {
    this.#scene = scene;
    const isOnScreen = this.moved && `${zoom}` === this.heldZoom;
    this.heldZoom = `${zoom}`;
    if (!zoom) return this.reset();
    if (!isOnScreen) return this.fit([zoom[0], zoom[1]], [zoom[2], zoom[3]], 1);
    if (!scene.equalAxes) return;
    const shared = Math.sqrt(this.scale[0] * scene.units[0]) * Math.sqrt(this.scale[1] * scene.units[1]);
    this.scale = eachAxis((i) => shared / scene.units[i]);
  }

  /** The zoom for the workspace to hold. */
  takeZoom() {
    /** @type {Zoom | null} */
    const zoom = this.moved ? [...this.toRounded([0, this.size[1]]), ...this.toRounded([this.size[0], 0])] : null;
    this.heldZoom = `${zoom}`;
    return zoom;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {Scene | null} [scene] whose axes need room
   */
  resize(width, height, scene = this.#scene) {
    const longest = scene?.axes[1].longest ?? 0;
    const margin = { ...MARGIN, l: Math.min(Math.max(MARGIN.l, 34 + 6.5 * longest), Math.max(MARGIN.l, width / 3)) | 0 };
    this.margin = margin;
    const before = this.size;
    this.size = [Math.max(1, width - margin.l - margin.r), Math.max(1, height - margin.t - margin.b)];
    if (this.#scene && !this.moved) this.reset();
    else if (!this.#scene?.equalAxes) this.scale = eachAxis((i) => (this.scale[i] * this.size[i]) / before[i]); // The same ranges.
  }

  reset() {
    this.fit(...present(this.scene.bounds), 0.9);
    this.moved = false;
  }

  /**
   * Show the box from `low` to `high` in this share of the plot.
   * @param {Pair} low
   * @param {Pair} high
   * @param {number} share
   */
  fit(low, high, share) {
    const { units, equalAxes } = this.scene;
    this.centre = eachAxis((i) => low[i] / 2 + high[i] / 2);
    const room = eachAxis((i) => ((share * this.size[i]) / (high[i] - low[i])) * units[i]);
    const shared = Math.min(...room);
    const scales = equalAxes ? [shared, shared] : room;
    this.scale = eachAxis((i) => (Number.isFinite(scales[i]) ? scales[i] : this.size[i] / 2) / units[i]);
    this.moved = true;
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.centre = [this.centre[0] - dx / this.scale[0], this.centre[1] + dy / this.scale[1]];
    this.moved = true;
  }

  /**
   * Zoom about a pixel, as far as doubles can tell pixels apart.
   * @param {number} factor
   * @param {Pair} pixel
   */
  zoom(factor, [x, y]) {
    const [low, high] = present(this.scene.bounds);
    const tooFine = this.scale.some((scale, i) => factor > 1 && scale * factor * Math.abs(this.centre[i]) > 1e14);
    const tooWide = factor < 1 && this.scale.every((scale, i) => scale * (high[i] - low[i]) < 20);
    if (tooFine || tooWide) return;
    const fixed = this.toData([x, y]);
    this.scale = eachAxis((i) => this.scale[i] * factor);
    const [nowX, nowY] = this.toPixel(fixed);
    this.pan(x - nowX, y - nowY);
  }

  /** @param {number} x */
  pixelX = (x) => (x - this.centre[0]) * this.scale[0] + this.size[0] / 2;
  /** @param {number} y */
  pixelY = (y) => (this.centre[1] - y) * this.scale[1] + this.size[1] / 2;
  /** @type {(place: Pair) => Pair} */
  toPixel = ([x, y]) => [this.pixelX(x), this.pixelY(y)];
  /** @type {(row: number) => Pair} */
  ofRow = (row) => [this.pixelX(this.scene.positions[2 * row]), this.pixelY(this.scene.positions[2 * row + 1])];
  /** @param {Pair} pixel */
  holds = ([x, y]) => x >= 0 && y >= 0 && x <= this.size[0] && y <= this.size[1];

  /**
   * @param {Pair} pixel
   * @returns {Pair}
   */
  toData([x, y]) {
    return [this.centre[0] + (x - this.size[0] / 2) / this.scale[0], this.centre[1] - (y - this.size[1] / 2) / this.scale[1]];
  }

  /**
   * The place at a pixel, with no more digits than a pixel can tell.
   * @param {Pair} pixel
   */
  toRounded(pixel) {
    const place = this.toData(pixel);
    return eachAxis((i) => {
      const value = place[i];
      const digits = Math.ceil(Math.log10(Math.abs(value) * this.scale[i]) + 0.5);
      return digits < 1 ? 0 : Number(value.toPrecision(Math.min(digits, 17)));
    });
  }

  /**
   * The lowest and highest corner on screen.
   * @returns {Box}
   */
  corners() {
    return [this.toData([0, this.size[1]]), this.toData([this.size[0], 0])];
  }

  /**
   * The drawn row whose marker is under a pixel, if any.
   * @param {Pair} pixel
   * @param {number} radius
   */
  rowAt([x, y], radius) {
    const { drawn, positions } = this.scene;
    const [atX, atY] = this.toData([x, y]);
    const [scaleX, scaleY] = this.scale;
    let found = null;
    let closest = radius * radius;
    for (let i = 0; i < drawn.length; i++) {
      const dx = (positions[2 * drawn[i]] - atX) * scaleX;
      const dy = (positions[2 * drawn[i] + 1] - atY) * scaleY;
      const squared = dx * dx + dy * dy;
      if (squared <= closest) {
        found = drawn[i];
        closest = squared;
      }
    }
    return found;
  }
}
