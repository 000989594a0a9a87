/** The table of a row and its neighbours, on a page without the map. */

import { html, themeOf } from "../../map/js/dom.js";
import { NeighborTable } from "../../map/js/table.js";

/** @import { NeighborsData } from "../../map/js/messages.js" */

export class Neighbors {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    const box = html("div", { class: "kv-rows", tabindex: 0, role: "region", "aria-label": "The row and its neighbours" });
    this.root = html("div", { class: "kv kv-alone" }, box);
    this.table = new NeighborTable(box);
    parent.append(this.root);
  }

  /** @param {NeighborsData} data */
  show({ listing, votes }) {
    const end = listing.rows.length;
    const vote = votes && ((/** @type {number} */ rank) => votes[rank]);
    this.table.show(listing, { end, sure: end, vote, swatch: () => "", key: "" }, themeOf(this.root).ink);
  }

  close() {
    this.root.remove();
  }
}
