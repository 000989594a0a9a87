/** The box that finds a row, and its list of matches. */

import { html } from "./dom.js";
import { oneAtATime, problemOf } from "./wire.js";

/** @import { NeighborMap } from "./map.js" */
/** @import { Found } from "./messages.js" */

const PAUSE_MILLISECONDS = 150;

/** @param {NeighborMap} map */
export function listenToFind(map) {
  const { find, matches } = map.part;
  let opens = false;
  let timer = 0;
  /** @param {number} row */
  const open = (row) => {
    matches.hidden = true;
    map.pick({ row });
  };
  /** @param {Found} found */
  const list = (found) => {
    const items = found.matches.map(({ row, name, excerpt }) => {
      const button = html("button", {}, html("b", {}, name), " ", excerpt);
      button.onclick = () => {
        map.part.surface.focus({ preventScroll: true });
        open(row);
      };
      return button;
    });
    matches.replaceChildren(html("p", { role: "status" }, found.remark), ...items);
    matches.hidden = false;
  };
  const search = oneAtATime(async () => {
    const text = find.value;
    const entered = opens;
    opens = false;
    matches.hidden ||= !text.trim();
    if (!text.trim()) return;
    const found = await map.ask({ ask: "find", text }).catch((error) => ({ matches: [], certain: false, remark: problemOf(error) }));
    if (text !== find.value) return;
    if (entered && found.certain) open(found.matches[0].row);
    else if (document.activeElement === find) list(found);
  });
  find.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MILLISECONDS);
  };
  find.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    clearTimeout(timer);
    opens = true;
    search();
  };
  const area = /** @type {HTMLElement} */ (find.parentElement);
  area.addEventListener("keydown", (event) => {
    const stops = [find, ...matches.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      find.focus();
      matches.hidden = true;
    } else if (step && !matches.hidden) {
      event.preventDefault();
      stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
    }
  });
  // Safari gives a button no focus, so the list would close before a click on it counted.
  matches.onmousedown = (event) => event.preventDefault();
  area.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && area.contains(relatedTarget))) matches.hidden = true;
  });
}
