/** Starts the map inside a handout, on the answers that `handout.py` stored in the page. */

import { NeighborMap } from "./map.js";
import { unpack } from "./wire.js";

const { state, stored } = JSON.parse(document.getElementById("answers").textContent);

/** @type {import("./wire.js").Ask} */
async function ask({ ask: kind, row, page, k, at, low, high }) {
  const name = [kind, at ? "query" : (row ?? page ?? k)].join(" ").trim();
  if (stored[`zoomed ${name}`]) {
    const grid = await answer(`zoomed ${name}`);
    if ([0, 1].every((axis) => grid.low[axis] <= low[axis] && high[axis] <= grid.high[axis])) return grid;
  }
  return answer(name);
}

async function answer(name) {
  const packed = stored[name];
  if (!packed) throw new Error("This page holds only the rows that it draws.");
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return unpack(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
}

const map = new NeighborMap(document.querySelector("main"));
map.part.find.hidden = true;
const show = () => map.show({ token: "handout", state: map.token ? map.state : state }, ask);
matchMedia("(prefers-color-scheme: dark)").onchange = show;
show();
