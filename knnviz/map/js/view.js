/** Which part of the plane is on screen, and the mapping between it and pixels. */

export const MARGIN = { l: 56, r: 6, t: 6, b: 42 };

export class View {
  centre = [0, 0];
  /** Pixels for one unit of each axis. */
  scale = [1, 1];
  size = [1, 1];
  /** Until the visitor zooms or pans, the view follows the data. */
  moved = false;

  /** The zoom that the workspace holds for this view, as text. */
  heldZoom = "";

  /** Take on a scene and its zoom: left, bottom, right and top. Axes stay equal where distance is measured. */
  adopt(scene, zoom) {
    this.scene = scene;
    const isOnScreen = this.moved && `${zoom}` === this.heldZoom;
    this.heldZoom = `${zoom}`;
    if (!zoom) return this.reset();
    if (!isOnScreen) return this.fit(zoom.slice(0, 2), zoom.slice(2), 1);
    if (scene.oneColumn) return;
    const shared = Math.sqrt(this.scale[0] * scene.units[0]) * Math.sqrt(this.scale[1] * scene.units[1]);
    this.scale = scene.units.map((unit) => shared / unit);
  }

  /** The zoom for the workspace to hold. */
  takeZoom() {
    const zoom = this.moved ? [...this.toRounded([0, this.size[1]]), ...this.toRounded([this.size[0], 0])] : null;
    this.heldZoom = `${zoom}`;
    return zoom;
  }

  resize(width, height) {
    this.size = [Math.max(1, width - MARGIN.l - MARGIN.r), Math.max(1, height - MARGIN.t - MARGIN.b)];
    if (this.scene && !this.moved) this.reset();
  }

  reset() {
    this.fit(...this.scene.bounds, 0.9);
    this.moved = false;
  }

  /** Show the box from `low` to `high` in this share of the plot. */
  fit(low, high, share) {
    const { units, oneColumn } = this.scene;
    this.centre = [0, 1].map((i) => low[i] / 2 + high[i] / 2);
    const room = [0, 1].map((i) => ((share * this.size[i]) / (high[i] - low[i])) * units[i]);
    const shared = Math.min(...room);
    const scales = oneColumn ? room : [shared, shared];
    this.scale = scales.map((scale, i) => (Number.isFinite(scale) ? scale : this.size[i] / 2) / units[i]);
    this.moved = true;
  }

  pan(dx, dy) {
    this.centre = [this.centre[0] - dx / this.scale[0], this.centre[1] + dy / this.scale[1]];
    this.moved = true;
  }

  /** Zoom about a pixel, as far as doubles can tell pixels apart. */
  zoom(factor, [x, y]) {
    const [low, high] = this.scene.bounds;
    const tooFine = this.scale.some((scale, i) => factor > 1 && scale * factor * Math.abs(this.centre[i]) > 1e14);
    const tooWide = factor < 1 && this.scale.every((scale, i) => scale * (high[i] - low[i]) < 20);
    if (tooFine || tooWide) return;
    const fixed = this.toData([x, y]);
    this.scale = this.scale.map((scale) => scale * factor);
    const [nowX, nowY] = this.toPixel(fixed);
    this.pan(x - nowX, y - nowY);
  }

  pixelX = (x) => (x - this.centre[0]) * this.scale[0] + this.size[0] / 2;
  pixelY = (y) => (this.centre[1] - y) * this.scale[1] + this.size[1] / 2;
  toPixel = ([x, y]) => [this.pixelX(x), this.pixelY(y)];
  ofRow = (row) => [this.pixelX(this.scene.positions[2 * row]), this.pixelY(this.scene.positions[2 * row + 1])];
  holds = ([x, y]) => x >= 0 && y >= 0 && x <= this.size[0] && y <= this.size[1];

  toData([x, y]) {
    return [this.centre[0] + (x - this.size[0] / 2) / this.scale[0], this.centre[1] - (y - this.size[1] / 2) / this.scale[1]];
  }

  /** The place at a pixel, with no more digits than a pixel can tell. */
  toRounded(pixel) {
    return this.toData(pixel).map((value, i) => {
      const digits = Math.ceil(Math.log10(Math.abs(value) * this.scale[i]) + 0.5);
      return digits < 1 ? 0 : Number(value.toPrecision(Math.min(digits, 17)));
    });
  }

  /** The lowest and highest corner on screen. */
  corners() {
    return [this.toData([0, this.size[1]]), this.toData([this.size[0], 0])];
  }

  /** The drawn row whose marker is under a pixel, if any. */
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
