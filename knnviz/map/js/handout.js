/** Starts the map inside a handout, on the answers that `handout.py` stored in the page. */

import { NeighbourMap } from "./map.js";
import { unpack } from "./wire.js";

const { kept, stored } = JSON.parse(document.getElementById("answers").textContent);

/** @type {import("./wire.js").Ask} */
async function ask({ ask: kind, row, page, k, at }) {
  const packed = stored[[kind, at ? "query" : (row ?? page ?? k)].join(" ").trim()];
  if (!packed) throw new Error("This page holds only the rows that it draws.");
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return unpack(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
}

const map = new NeighbourMap(document.querySelector("main"));
map.part.find.hidden = true;
const show = () => map.show({ token: "handout", revision: 0, kept }, ask);
matchMedia("(prefers-color-scheme: dark)").onchange = show;
show();
