/** What the visitor's hands do to the map. */

import { save } from "./download.js";
import { listenToFind } from "./finder.js";
import { anchor } from "./marks.js";
import { draggable, placeIn } from "./pointer.js";
import { eachAxis } from "./view.js";
import { problemOf } from "./wire.js";

/** @import { NeighborMap } from "./map.js" */
/** @import { Pair } from "./messages.js" */
/** @import { Gesture } from "./pointer.js" */

const POINT_HIT_RADIUS = { mouse: 7, other: 14 };
const QUERY_HIT_RADIUS = 14;

/**
 * @param {NeighborMap} map
 * @param {AbortSignal} signal
 */
export function listen(map, signal) {
  listenToPointer(map);
  listenToControls(map);
  listenToFind(map);
  document.addEventListener("keydown", (event) => onKey(map, event), { signal });
}

/** @param {NeighborMap} map */
function listenToPointer(map) {
  const { surface } = map.part;
  /** @param {Pair} pixel */
  const onQuery = ([x, y]) => {
    const at = map.queryPixel();
    return map.scene.canQuery && !map.pad.drawing && at && Math.hypot(at[0] - x, at[1] - y) <= QUERY_HIT_RADIUS;
  };
  /** @type {(place: Pair, event: PointerEvent) => number | null} */
  const rowAt = (place, event) => (map.isNeighborhood ? map.neighborhood : map.view).rowAt(place, POINT_HIT_RADIUS[event.pointerType === "mouse" ? "mouse" : "other"]);
  /** @type {NonNullable<Gesture["pinch"]>} */
  const zoom = (factor, place) => map.zoom(factor, place);

  draggable(surface, (start, event) => {
    if (!map.hasScene) return null;
    /** @type {Gesture["move"]} */
    const pan = (place, previous) => map.moveView((view) => view.pan(place[0] - previous[0], place[1] - previous[1]));
    if (map.pad.drawing) return { pinch: zoom, ...(map.pad.begin(start) ?? { move: pan }) };
    if (onQuery(start)) {
      map.select({ row: null });
      const report = () => map.report();
      return { move: (place) => map.select({ query: map.view.toRounded(place) }), end: report, cancel: report, pinch: zoom };
    }
    /** @type {Gesture["end"]} */
    const end = (_place, moved) => {
      if (moved) return;
      const row = event.shiftKey ? null : rowAt(start, event);
      if (row !== null) map.select({ row: row === map.pinned ? null : row });
      else if (map.scene.canQuery) map.select({ row: null, query: map.view.toRounded(start) });
      map.report();
    };
    return { move: map.isNeighborhood ? undefined : pan, end, pinch: zoom };
  });
  surface.addEventListener("pointermove", (event) => {
    if (!map.hasScene || event.buttons) return;
    const place = placeIn(surface, event);
    const row = onQuery(place) ? null : rowAt(place, event);
    surface.style.cursor = onQuery(place) ? "grab" : row !== null ? "pointer" : map.scene.canQuery || map.pad.drawing ? "crosshair" : "default";
    map.hover(row);
  });
  surface.onpointerleave = () => {
    if (map.hasScene) map.hover(null);
  };
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    if (map.hasScene) zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), placeIn(surface, event));
  };
  surface.addEventListener("wheel", onWheel, { passive: false });
}

/** @param {NeighborMap} map */
function listenToControls(map) {
  const { part } = map;
  for (const input of [part.slider, part.k]) {
    input.oninput = () => {
      if (input.validity.valid && input.value) map.setK(input.valueAsNumber);
    };
    input.onchange = () => {
      map.setK(input.valueAsNumber || map.k);
      input.value = `${map.k}`;
      map.report();
    };
  }
  part.links.onchange = () => {
    map.edit({ links: part.links.checked });
    map.redraw("ground");
    map.report();
  };
  part.near.onclick = () => map.zoomToNeighbors();
  part.reset.onclick = () => map.reset();
  for (const input of [part.x, part.y]) {
    input.onchange = () => {
      /** @type {Pair} */
      const query = [part.x.valueAsNumber, part.y.valueAsNumber];
      if (query.every(Number.isFinite)) map.pick({ row: null, query });
    };
  }
  /** @param {Event} event */
  const rowOf = ({ target }) => {
    const row = target instanceof Element && target.closest("[data-row]")?.getAttribute("data-row");
    return row ? Number(row) : null;
  };
  part.rows.onclick = (event) => {
    const row = rowOf(event);
    if (row !== null) map.pick({ row });
  };
  for (const type of ["pointerover", "pointerleave"]) {
    part.rows.addEventListener(type, (event) => map.hasScene && map.isNeighborhood && map.hover(rowOf(event)));
  }
  part.csv.onclick = async () => {
    try {
      const { csv } = await map.ask({ ask: "download", ...map.focus, k: map.k });
      save(new Blob([csv], { type: "text/csv" }), "neighbours.csv");
    } catch (error) {
      map.panel.showProblem(problemOf(error));
    }
  };
}

/**
 * @param {NeighborMap} map
 * @param {KeyboardEvent} event
 */
function onKey(map, event) {
  const typing = event.target instanceof Element && event.target.matches("textarea, input:not([type=radio], [type=range], [type=checkbox])");
  if (map.pad.settings && !typing && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") {
    return map.pad.send({ tool: event.shiftKey ? "redo" : "undo" });
  }
  if (map.hasScene && map.pad.drawing && event.key === "Enter" && event.target === map.part.surface) {
    return map.pad.press(map.view.toPixel(anchor(map.scene, map.focus, null, map.k)), map.queryPixel());
  }
  const elsewhere = event.target !== document.body && event.target !== map.part.surface;
  if (!map.hasScene || !map.scene.drawn.length || elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  const rowCount = map.scene.style.length;
  /** @param {number} step */
  const stepK = (step) => () => {
    map.setK(map.k + step);
    map.report();
  };
  /** @param {number} step */
  const stepRow = (step) => () => {
    // With no row pinned, down goes to the first and up to the last.
    const from = map.pinned ?? (step > 0 ? -1 : 0);
    map.pick({ row: (from + step + rowCount) % rowCount });
  };
  /** @param {number} factor */
  const zoom = (factor) => () => map.zoom(factor, eachAxis((i) => map.view.size[i] / 2));
  const action = {
    ArrowRight: stepK(1),
    ArrowLeft: stepK(-1),
    ArrowDown: stepRow(1),
    ArrowUp: stepRow(-1),
    Escape: () => map.pick({ row: null }),
    "+": zoom(1.5),
    "=": zoom(1.5),
    "-": zoom(1 / 1.5),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
