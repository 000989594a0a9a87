/** Starts the map inside a handout, on the answers that `handout.py` stored in the page. */

import { NeighborMap } from "./map.js";
import { present } from "./present.js";
import { unpack } from "./wire.js";

/** @import { Answers, Ask, Focus, Grid, Handout, Questions } from "./messages.js" */

/** @type {Handout} */
const { state, stored } = JSON.parse(present(document.getElementById("answers")).textContent);

/**
 * @template {keyof Questions} Kind
 * @param {{ask: Kind} & Partial<Focus & Questions["links"] & Questions["regions"]>} question
 * @returns {Promise<Answers[Kind]>}
 */
async function ask({ ask: kind, row, page, k, at, low, high }) {
  const name = [kind, at ? "query" : (row ?? page ?? k)].join(" ").trim();
  if (low && high && stored[`zoomed ${name}`]) {
    const grid = /** @type {Answers[Kind] & Grid} */ (await answer(`zoomed ${name}`));
    if ([0, 1].every((axis) => grid.low[axis] <= low[axis] && high[axis] <= grid.high[axis])) return grid;
  }
  return /** @type {Answers[Kind]} */ (await answer(name));
}

/** @param {string} name */
async function answer(name) {
  const packed = stored[name];
  if (!packed) throw new Error("This page holds only the rows that it draws.");
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return unpack(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
}

const map = new NeighborMap(present(document.querySelector("main")));
for (const control of [map.part.find, map.part.csv]) control.hidden = true;
const show = () => map.show({ token: "handout", state: map.token ? map.state : state }, /** @type {Ask} */ (ask));
matchMedia("(prefers-color-scheme: dark)").onchange = show;
show();
