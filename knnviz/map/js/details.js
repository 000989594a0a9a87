/** Asks for the neighbours and vote of whatever has the map's focus, and remembers the latest answers. */

import { oneAtATime, problemOf } from "./wire.js";

/** @import { NeighborMap } from "./map.js" */
/** @import { Detail, Failure } from "./messages.js" */

const MOST_ROWS = 200;

/** @param {Detail | Failure | null | undefined} answer */
export const unlessFailed = (answer) => (answer?.rows ? answer : null);

export class Details {
  /** @type {Map<number, Detail | Failure>} */
  ofRows = new Map();
  /** @type {Detail | Failure | null} */
  ofQuery = null;

  /** @param {NeighborMap} map */
  constructor(map) {
    this.map = map;
    this.fetch = oneAtATime(() => this.fetchCurrent());
  }

  /** The focus's detail. A dragged query keeps its last one until the next comes. */
  get current() {
    const { row } = this.map.focus;
    return row === undefined ? this.ofQuery : this.ofRows.get(row);
  }

  /** Whether nothing remains to be asked about the focus. */
  get isAnswered() {
    const { focus, scene } = this.map;
    const detail = this.current;
    if (!scene.drawn.length) return true;
    if (!detail) return false;
    if (detail.rows && (detail.orderedFor ?? this.map.k) !== this.map.k) return false;
    return focus.row !== undefined || `${detail.position}` === `${focus.at}`;
  }

  async fetchCurrent() {
    const { scene, focus, ask, k } = this.map;
    if (this.isAnswered) return;
    /** @type {Detail | Failure} */
    const detail = await ask({ ask: "detail", ...focus, k }).catch((error) => ({ problem: problemOf(error), position: focus.at }));
    if (scene !== this.map.scene) return;
    if (focus.row === undefined) this.ofQuery = detail;
    else this.ofRows.set(focus.row, detail);
    const [oldest] = this.ofRows.keys();
    if (this.ofRows.size > MOST_ROWS) this.forget(oldest);
    this.map.redraw();
  }

  /** @param {number} row */
  forget(row) {
    this.ofRows.delete(row);
  }

  clear() {
    this.ofRows = new Map();
    this.ofQuery = null;
  }
}
