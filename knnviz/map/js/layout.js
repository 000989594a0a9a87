/** Moving the rows from principal components to the layout, once Python has worked it out. */

import { View } from "./view.js";
import { problemOf } from "./wire.js";

/** @import { NeighborMap } from "./map.js" */

const MILLISECONDS = 600;
const MOST_MOVED = 20000;

/**
 * @param {NeighborMap} map
 * @param {() => boolean} isWanted whether the map still shows the scene that awaits it
 */
export async function moveToLayout(map, isWanted) {
  const { scene, ask, view } = map;
  const laidOut = await ask({ ask: "layout" }).catch((error) => isWanted() && map.showRefusal(problemOf(error)));
  if (!laidOut || !isWanted()) return;
  // Where each row will be on screen, in the coordinates of the picture that is there now.
  const next = new View();
  next.size = view.size;
  next.adopt(laidOut, map.state.zoom);
  const from = scene.positions;
  const to = from.slice();
  for (let row = 0; row < scene.style.length; row++) to.set(view.toData(next.ofRow(row)), 2 * row);
  const isStill = scene.drawn.length > MOST_MOVED || document.hidden || matchMedia("(prefers-reduced-motion)").matches;
  const started = performance.now();
  for (let done = isStill ? 1 : 0; done < 1; ) {
    await new Promise(requestAnimationFrame);
    if (!isWanted()) return;
    done = Math.min((performance.now() - started) / MILLISECONDS, 1);
    const eased = done * done * (3 - 2 * done);
    scene.positions = from.map((start, i) => start + (to[i] - start) * eased);
    map.redraw("points", "ground");
  }
  view.moved = false;
  map.adopt(laidOut, ask);
}
