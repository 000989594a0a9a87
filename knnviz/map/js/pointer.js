/** Mouse, pen and touch, turned into gestures. */

/** @import { Pair } from "./messages.js" */

/**
 * @typedef {object} Gesture
 * @property {(place: Pair, previous: Pair) => void} [move]
 * @property {(place: Pair, moved: boolean) => void} [end]
 * @property {() => void} [cancel]
 * @property {(factor: number, place: Pair) => void} [pinch]
 */

const CLICK_SLACK = 4;

/** @type {(a: Pair, b: Pair) => number} */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * @param {Element} element
 * @param {MouseEvent} event
 * @returns {Pair}
 */
export function placeIn(element, event) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/**
 * On a press, `begin(place, event)` may return handlers: `move(place, previous)` once the pointer has left
 * the spot, and `end(place, moved)` on release. If a second finger joins, or the page scrolls instead, it gets
 * `cancel()` and then only `pinch(factor, place)`.
 * @param {HTMLElement} element
 * @param {(place: Pair, event: PointerEvent) => Gesture | null} begin
 */
export function draggable(element, begin) {
  /** @type {Map<number, Pair>} */
  const down = new Map();
  /** @type {Gesture | null} */
  let gesture = null;
  let moved = false;
  const cancel = () => {
    gesture?.cancel?.();
    gesture = { pinch: gesture?.pinch };
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const place = placeIn(element, event);
    if (down.size) {
      cancel();
    } else {
      gesture = begin(place, event);
      moved = false;
    }
    if (!gesture) return;
    down.set(event.pointerId, place);
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    const previous = down.get(event.pointerId);
    if (!previous) return;
    const place = placeIn(element, event);
    moved ||= apart(place, previous) > CLICK_SLACK || down.size > 1;
    if (!moved) return;
    down.set(event.pointerId, place);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (other) gesture?.pinch?.(apart(place, other) / apart(previous, other) || 1, other);
    else gesture?.move?.(place, previous);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(type, (event) => {
      if (!down.delete(event.pointerId)) return;
      if (type === "pointercancel") cancel();
      if (!down.size) gesture?.end?.(placeIn(element, event), moved);
    });
  }
}
