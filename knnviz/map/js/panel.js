/** Beside the map: the vote in words and bars, and the neighbours as their original rows. */

import { html, say, swatch } from "./dom.js";
import { voters } from "./marks.js";
import { present } from "./present.js";
import { NeighborTable } from "./table.js";

/** @import { Detail, Scene } from "./messages.js" */
/** @import { Parts } from "./skeleton.js" */

const MOST_BARS = 3;

/** @param {number} share */
function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${Math.round(100 * share)}%`;
}

export class Panel {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Detail | null} */
  detail = null;
  k = 0;

  /** @param {Parts} part */
  constructor(part) {
    this.part = part;
    this.table = new NeighborTable(part.rows);
  }

  get scene() {
    return present(this.#scene);
  }

  /** @param {Scene} scene */
  setScene(scene) {
    this.#scene = scene;
  }

  /** @param {string} text */
  showProblem(text) {
    this.part.verdict.textContent = text;
    this.part.verdict.classList.add("kv-problem");
    for (const element of [this.part.bars, this.part.details]) element.replaceChildren();
    this.table.clear();
    this.detail = null;
  }

  /**
   * @param {Detail} detail
   * @param {number} k
   * @param {string} ink
   */
  show(detail, k, ink) {
    const { part, scene } = this;
    if (detail === this.detail && k === this.k && ink === this.table.ink) return;
    this.detail = detail;
    this.k = k;
    const at = Math.min(k, detail.rows.length) - 1;
    const actual = detail.row !== null && scene.target !== null ? `, ${scene.target}: ${detail.own[0] || "unknown"}` : "";
    part.name.title = detail.name + actual;
    say(part.name, part.name.title);
    part.verdict.classList.remove("kv-problem");
    part.verdict.textContent = detail.verdicts[at];
    const short = k > detail.rows.length ? `It has only ${detail.rows.length} ${detail.rows.length === 1 ? "neighbour" : "neighbours"}.` : "";
    part.details.textContent = [detail.details[at], short].filter(Boolean).join(" ");
    part.bars.replaceChildren(...this.bars(detail, at));
    const { sure, end } = voters(detail, k);
    const shared = detail.sharedVotes[at];
    const voting = {
      sure,
      end,
      key: shared,
      vote: scene.target === null ? null : (/** @type {number} */ rank) => (rank < sure ? detail.fullVotes[rank] : shared),
      swatch: (/** @type {number} */ row) => (scene.looks?.mistakes ? "" : swatch(scene.palette[scene.colour[row]])),
      differences: detail.differences?.[at].map((share) => (share < 0 ? "" : percent(share))),
    };
    this.table.show(detail, voting, ink);
  }

  /**
   * @param {Detail} detail
   * @param {number} at
   */
  bars({ classes, shares, predicted }, at) {
    if (!classes || !shares || !predicted) return [];
    const all = this.scene.styles.flatMap((style, i) => (style.aside ? [] : [i]));
    /** @param {number} i */
    const share = (i) => shares[at][classes.indexOf(i)] ?? 0;
    /** @param {number} i */
    const wins = (i) => Number(i === predicted[at]);
    const leaders = classes.filter(share).sort((a, b) => wins(b) - wins(a) || share(b) - share(a));
    return (all.length <= MOST_BARS ? all : leaders.slice(0, MOST_BARS)).flatMap((i) => {
      const style = this.scene.styles[i];
      const label = style.label ?? "";
      const fill = html("i", { style: `width: ${100 * share(i)}%; background: ${style.colour}` });
      return [html("span", { title: label }, swatch(style), label), html("div", {}, fill), html("span", {}, percent(share(i)))];
    });
  }
}
