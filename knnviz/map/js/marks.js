/** The highlights over the map: the selection, its neighbours, and the metric's shape through the k-th. */

import { marker, svg } from "./dom.js";
import { markerRadius } from "./points.js";
import { placeOf } from "./view.js";

/** @import { Theme } from "./dom.js" */
/** @import { Detail, Focus, LinkList, Pair, Scene, Shape } from "./messages.js" */
/** @import { View } from "./view.js" */

const MOST_NUMBERS = 40;

/** @param {Theme} theme */
export const lettering = ({ ink, paper }) => ({ fill: ink, "text-anchor": "middle", stroke: paper, "stroke-width": 3.5, "paint-order": "stroke", "stroke-linejoin": "round" });

/**
 * At k, the first `sure` rows of a list have a full vote, and those up to `end` share the rest. A detail says so
 * itself. Until it comes, the marks follow the ties that Python has flagged in a list of links.
 * @param {Detail | LinkList} list
 * @param {number} k
 */
export function voters(list, k) {
  const last = Math.min(k, list.rows.length);
  if ("voters" in list) return { sure: list.fullVoters[last - 1], end: list.voters[last - 1], last };
  let end = last;
  while (end < list.rows.length && list.tied[end]) end++;
  const sure = end > last ? list.tied.lastIndexOf(0, last - 1) : last;
  return { sure, end, last };
}

/**
 * Where the selection is drawn. With one column, a query sits on the fit or on the line of points.
 * @param {Scene} scene
 * @param {Focus} focus
 * @param {Detail | null} detail
 * @param {number} k
 * @returns {Pair}
 */
export function anchor(scene, focus, detail, k) {
  if (focus.row !== undefined) return placeOf(scene, focus.row);
  if (!scene.oneColumn) return focus.at;
  return [focus.at[0], scene.plotsTarget ? (detail?.means?.[Math.min(k, detail.rows.length) - 1] ?? focus.at[1]) : 0];
}

/**
 * The elements for a selection. `list` has its neighbours, and `detail`, once it has come, the rest.
 * @param {View} view
 * @param {Theme} theme
 * @param {Focus} focus
 * @param {Detail | LinkList | undefined} list
 * @param {Detail | null} detail
 * @param {number} k
 */
export function selectionMarks(view, theme, focus, list, detail, k) {
  const { scene } = view;
  const place = anchor(scene, focus, detail, k);
  const from = view.toPixel(place);
  const radius = Math.max(4.5, markerRadius(scene.drawn.length));
  const captions = Array.from(scene.numbered ? scene.drawn : [], (row) => {
    const [x, y] = view.ofRow(row);
    return { text: `Row ${scene.rowNumbers?.[row] ?? row}`, x, y: y + 16 };
  });
  const marks = list ? neighborMarks(view, theme, from, list, k, radius, captions.map(({ x, y }) => [x, y])) : [];
  const font = { ...lettering(theme), "font-size": 12 };
  marks.push(...captions.map(({ text, x, y }) => svg("text", { x, y: y + 6, ...font }, text)));
  const last = detail ? Math.min(k, detail.rows.length) - 1 : 0;
  if (detail && scene.shape) {
    const paint = { fill: theme.ink, "fill-opacity": 0.06, stroke: theme.ink, "stroke-opacity": 0.65, "stroke-width": 1.25 };
    marks.unshift(svg("path", { class: "kv-shape", d: shapePath(view, scene.shape, detail.position, detail.distances[last]), ...paint }));
  }
  if (focus.row === undefined) return [...marks, queryMark(view, theme, from, detail?.predicted?.[last])];
  const ring = { cx: from[0], cy: from[1], r: radius + 5, fill: "none", stroke: theme.ink, "stroke-width": 2.5 };
  const halo = svg("circle", { ...ring, stroke: theme.paper, "stroke-width": 6 });
  return [halo, ...marks, marker(scene.palette[scene.colour[focus.row]], ...from, radius + 1), svg("circle", { "data-selected": focus.row, ...ring })];
}

/**
 * @param {View} view
 * @param {Theme} theme
 * @param {Pair} pixel
 * @param {number} [predicted]
 */
export function queryMark(view, theme, [x, y], predicted) {
  const colour = predicted === undefined ? theme.paper : view.scene.styles[predicted].colour;
  const edge = { stroke: theme.ink, "stroke-width": 0.14, "stroke-linejoin": "round" };
  return marker({ colour, symbol: "star" }, x, y, 13, edge);
}

/**
 * @param {View} view
 * @param {Theme} theme
 * @param {Pair} from
 * @param {Detail | LinkList} list
 * @param {number} k
 * @param {number} radius
 * @param {Pair[]} obstacles
 * @returns {SVGElement[]}
 */
function neighborMarks(view, theme, from, list, k, radius, obstacles) {
  const { palette: styles, colour: style } = view.scene;
  const { sure, end } = voters(list, k);
  let fullLines = "";
  let sharedLines = "";
  const points = [];
  const labels = [];
  const taken = [from];
  const size = end > 60 ? radius : radius + 1.5;
  for (let i = 0; i < end; i++) {
    const row = list.rows[i];
    const shared = i >= sure;
    const to = view.ofRow(row);
    if (shared) sharedLines += `M${from}L${to}`;
    else fullLines += `M${from}L${to}`;
    const edge = { stroke: theme.ink, "stroke-width": 1.4 / size, "data-row": row };
    if (shared) Object.assign(edge, { "fill-opacity": 0.45, "stroke-dasharray": 2.2 / size, "data-shared": "" });
    points.push(marker(styles[style[row]], ...to, size, edge));
    taken.push(to);
  }
  for (let i = 0; i < Math.min(end, MOST_NUMBERS); i++) {
    const at = freeSpot(from, taken[i + 1], size + 9, [...taken, ...obstacles]);
    if (!at) continue;
    taken.push([at[0] - 5, at[1]], [at[0] + 5, at[1]]); // A number is wider than a marker.
    const font = { ...lettering(theme), "font-size": 13, "font-weight": 700 };
    labels.push(svg("text", { x: at[0], y: at[1] + 4.5, ...font }, i < sure ? `${i + 1}` : `${sure + 1}=`));
  }
  const stroke = { stroke: theme.ink, "stroke-opacity": end > 30 ? 0.35 : 0.75, "stroke-width": end > 30 ? 1 : 1.5 };
  return [svg("path", { d: fullLines, ...stroke }), svg("path", { d: sharedLines, ...stroke, "stroke-dasharray": "4 3" }), ...points, ...labels];
}

/**
 * A place for a number beside a point, away from the selection and clear of what is `taken`.
 * @param {Pair} from
 * @param {Pair} to
 * @param {number} gap
 * @param {Pair[]} taken
 */
function freeSpot(from, to, gap, taken) {
  const outward = Math.atan2(to[1] - from[1], to[0] - from[0]);
  return [0, 1, -1, 2, -2]
    .map(/** @returns {Pair} */ (turn) => [to[0] + gap * Math.cos(outward + turn), to[1] + gap * Math.sin(outward + turn)])
    .find(([x, y]) => taken.every((other) => Math.abs(other[0] - x) > 12 || Math.abs(other[1] - y) > 11));
}

/**
 * The outline of everything within `distance` of a place.
 * @param {NonNullable<Shape["ball"]>} ball
 * @param {Pair} place
 * @param {number} distance
 * @returns {Pair[]}
 */
export function shapeCorners(ball, [x, y], distance) {
  return ball.map(([dx, dy = 0]) => [x + dx * distance, y + dy * distance]);
}

/**
 * @param {View} view
 * @param {Shape} shape
 * @param {Pair} place
 * @param {number} distance
 */
function shapePath(view, shape, place, distance) {
  const { oneColumn } = view.scene;
  if (shape.apex) return wedge(view, view.toPixel(shape.apex), view.toPixel(place), Math.acos(Math.max(-1, 1 - distance)));
  const corners = shapeCorners(shape.ball, place, distance).map(view.toPixel);
  return oneColumn ? `M${corners[0][0]},-2V${view.size[1] + 2}H${corners[1][0]}V-2Z` : `M${corners.join("L")}Z`;
}

/**
 * Cosine distance is an angle at the origin.
 * @param {View} view
 * @param {Pair} apex
 * @param {Pair} through
 * @param {number} half
 */
function wedge(view, apex, through, half) {
  const middle = Math.atan2(through[1] - apex[1], through[0] - apex[0]);
  const far = 2 * (Math.hypot(...apex) + Math.hypot(...view.size));
  const rim = Array.from({ length: 9 }, (_, i) => middle + (i / 4 - 1) * half);
  return `M${apex}L${rim.map((angle) => [apex[0] + far * Math.cos(angle), apex[1] + far * Math.sin(angle)]).join("L")}Z`;
}
