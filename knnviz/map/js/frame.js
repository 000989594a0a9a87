/** One frame of the map: the layers that have changed, the highlights, the panel and the controls. */

import { unlessFailed } from "./details.js";
import { say } from "./dom.js";
import { queryMark, selectionMarks } from "./marks.js";
import { sized } from "./points.js";

/** @import { NeighborMap } from "./map.js" */

/** @typedef {"points" | "curve" | "ground" | "marks"} Layer */

const LINEAR_FIT = "#d55e00";

/**
 * @param {NeighborMap} map
 * @param {Set<Layer>} layers
 */
export function drawFrame(map, layers) {
  const { part, view, scene, theme, k } = map;
  const isRecoloured = map.colours.followK();
  if ((layers.has("points") || isRecoloured) && !map.isNeighborhood) map.points.draw(view, theme);
  if (layers.has("curve")) map.curve.draw(scene.curve, theme);
  if (layers.has("ground")) drawGround(map);
  drawSelection(map);
  map.curve.mark(k);
  part.slider.value = `${k}`;
  if (document.activeElement !== part.k) part.k.value = `${k}`;
  part.links.checked = map.state.links;
  Object.assign(part.root.dataset, { k, linked: map.links.complete, answered: map.details.isAnswered && !map.isMoving });
}

/** @param {NeighborMap} map */
function drawGround(map) {
  const { part, view, scene, theme, k } = map;
  map.regions.paint(part.regions, view, k);
  const showsLinks = map.state.links && map.hasLinks;
  part.ground.hidden = !showsLinks && !scene.plotsTarget;
  const context = part.ground.hidden ? null : sized(part.ground, view.size);
  if (context) map.regions.paintFit(context, view, k, theme);
  if (context && scene.linearFit) paintLine(context, scene.linearFit.map((place) => view.toPixel(place)));
  const lines = context && showsLinks ? map.links.paint(context, view, k, theme) : 0;
  const notes = [...scene.notes, ...(lines === null ? ["Zoom in or lower k to see all links."] : [])];
  const hint = `Hover or click a point, ${scene.canQuery ? "click empty space to place the query, " : ""}scroll to zoom.`;
  say(part.notes, map.refusal || map.pad.hint || notes.join(" ") || hint);
  part.ground.dataset.lines = `${lines}`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} pixels
 */
function paintLine(context, pixels) {
  context.save();
  context.beginPath();
  for (const [x, y] of pixels) context.lineTo(x, y);
  context.setLineDash([9, 5]);
  Object.assign(context, { strokeStyle: LINEAR_FIT, lineWidth: 2.5 }).stroke();
  context.restore();
}

/** @param {NeighborMap} map */
function drawSelection(map) {
  const { part, view, details, theme, focus, k } = map;
  const strokes = map.pad.marks(view, theme);
  if (!map.scene.drawn.length) {
    part.place.hidden = true;
    part.name.textContent = "";
    part.marks.replaceChildren(...strokes);
    return map.panel.showProblem("The sketch is empty. Click or drag on the map to add points.");
  }
  const answer = details.current;
  const detail = unlessFailed(answer);
  const onRow = focus.row !== undefined;
  part.tip.hidden = true;
  if (map.isNeighborhood) {
    if (answer && !detail) map.neighborhood.detail = null;
    map.neighborhood.adopt(detail);
    map.neighborhood.draw();
  } else {
    const list = detail ?? (onRow && map.hasLinks && focus.row !== map.scene.fold?.row ? map.links.of(focus.row) : undefined);
    const marks = selectionMarks(view, theme, focus, list, detail, k);
    const queryPixel = onRow && map.queryPixel();
    if (queryPixel) marks.unshift(queryMark(view, theme, queryPixel));
    part.marks.replaceChildren(...marks, ...strokes);
  }
  if (!answer) return;
  if (answer.rows) {
    map.panel.show(answer, k, theme.ink);
    if (map.isNeighborhood) map.panel.table.point(map.hovered);
  } else {
    map.panel.showProblem(answer.problem);
    if (onRow) return details.forget(focus.row); // So that the next hover asks again.
  }
  part.place.hidden = onRow;
  if (onRow) return;
  [part.x, part.y].forEach((input, i) => {
    if (document.activeElement !== input) input.value = `${focus.at[i]}`;
  });
}
