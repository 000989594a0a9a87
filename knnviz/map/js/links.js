/** Every drawn row's neighbours, fetched in the background so that a hover lights them at once. */

/** @import { Theme } from "./dom.js" */
/** @import { Ask, LinkList, Scene } from "./messages.js" */
/** @import { View } from "./view.js" */

const MOST_LINES = 30000;

export class Links {
  /** @type {LinkList[]} */
  pages = [];

  /** @param {Scene} scene */
  constructor({ graph, drawn, style }) {
    this.graph = graph;
    this.places = new Int32Array(style.length).fill(-1);
    drawn.forEach((row, place) => {
      this.places[row] = place;
    });
  }

  get complete() {
    return this.pages.length === this.graph.pages;
  }

  /**
   * Fetch the missing pages in order, for as long as `wanted()`.
   * @param {Ask} ask
   * @param {() => boolean} wanted
   * @param {() => void} onPage
   */
  async load(ask, wanted, onPage) {
    while (!this.complete && wanted()) {
      const number = this.pages.length;
      const page = await ask({ ask: "links", page: number }).catch(() => null);
      if (!page) return;
      this.pages[number] = page;
      onPage();
    }
  }

  /**
   * @param {number} row
   * @returns {LinkList | undefined}
   */
  of(row) {
    const { k, pageSize } = this.graph;
    if (k === undefined) return undefined;
    const page = this.pages[Math.floor(this.places[row] / pageSize)];
    const start = (this.places[row] % pageSize) * k;
    return page && { rows: page.rows.subarray(start, start + k), tied: page.tied.subarray(start, start + k) };
  }

  /**
   * Each row's place in the palette of right and wrong predictions, as far as its page has come.
   * @param {Scene} scene
   * @param {number} k
   */
  outcomes({ colour, drawn }, k) {
    const { k: listed = 1, pageSize = 0 } = this.graph;
    const colours = colour.slice();
    this.pages.forEach(({ outcomes = [] }, page) => {
      for (let i = 0; i < outcomes.length / listed; i++) colours[drawn[page * pageSize + i]] = outcomes[i * listed + Math.min(k, listed) - 1];
    });
    return colours;
  }

  /**
   * Join each row on screen to its k nearest. Returns how many lines that took, or null if too many to read.
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {number} k
   * @param {Theme} theme
   */
  paint(context, view, k, theme) {
    const rows = view.scene.drawn.filter((row) => view.holds(view.ofRow(row)));
    if (rows.length * k > MOST_LINES) return null;
    Object.assign(context, { strokeStyle: theme.ink, globalAlpha: Math.max(0.06, 0.5 / (1 + (rows.length * k) / 500) ** 0.5), lineWidth: 1 });
    let lines = 0;
    for (const row of rows) {
      context.beginPath();
      for (const other of this.of(row)?.rows.subarray(0, k) ?? []) {
        context.moveTo(...view.ofRow(row));
        context.lineTo(...view.ofRow(other));
        lines++;
      }
      context.stroke();
    }
    context.globalAlpha = 1;
    return lines;
  }
}
