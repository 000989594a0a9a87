/** Beside the map: the vote in words and bars, and the neighbours as their original rows. */

import { html, say, swatch } from "./dom.js";
import { voters } from "./marks.js";
import { present } from "./present.js";

/** @import { Detail, Scene } from "./messages.js" */
/** @import { Parts } from "./skeleton.js" */

const MOST_BARS = 3;
const ROWS_A_STEP = 12;

/** @param {number} share */
function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${Math.round(100 * share)}%`;
}

/** @param {number} distance */
function distanceText(distance) {
  if (!distance) return "0";
  return distance >= 1e3 && distance < 1e9 ? distance.toFixed(0) : distance.toPrecision(4);
}

/**
 * @param {string} text
 * @param {"td" | "th"} [tag]
 */
const cell = (text, tag = "td") => html(tag, { title: text }, text);

export class Panel {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Detail | null} */
  detail = null;
  k = 0;
  /** How many neighbours may have a row in the table so far. */
  built = 0;
  /** What the table's rows were last built for. @type {string | null} */
  listing = null;

  /** @param {Parts} part */
  constructor(part) {
    this.part = part;
    // Rows are built as they scroll into view, so that a large k still fits in a frame.
    part.rows.onscroll = () => {
      if (part.rows.scrollTop + 2 * part.rows.clientHeight < part.rows.scrollHeight) return;
      this.built += ROWS_A_STEP;
      this.fillRows();
    };
  }

  get scene() {
    return present(this.#scene);
  }

  /** @param {Scene} scene */
  setScene(scene) {
    this.#scene = scene;
    const titles = ["", "Distance", ...(scene.target === null ? [] : ["Vote"]), ...scene.columns];
    this.part.head.replaceChildren(...titles.map((title) => (title ? html("th", { title }, html("span", {}, title)) : html("td"))));
    const label = html("th", { colspan: titles.length - scene.columns.length, scope: "row" }, "Share of the distance");
    this.part.foot.replaceChildren(label, ...scene.columns.map(() => html("td")));
  }

  /** @param {string} text */
  showProblem(text) {
    this.part.verdict.textContent = text;
    this.part.verdict.classList.add("kv-problem");
    for (const element of [this.part.bars, this.part.details, this.part.body]) element.replaceChildren();
    this.part.foot.hidden = true;
    this.detail = null;
  }

  /**
   * @param {Detail} detail
   * @param {number} k
   */
  show(detail, k) {
    const { part, scene } = this;
    if (detail === this.detail && k === this.k) return;
    if (detail !== this.detail) {
      this.built = ROWS_A_STEP;
      this.listing = null;
    }
    this.detail = detail;
    this.k = k;
    const at = Math.min(k, detail.rows.length) - 1;
    const actual = detail.row !== null && scene.target !== null ? `, ${scene.target}: ${detail.own[0] || "unknown"}` : "";
    part.name.title = detail.name + actual;
    say(part.name, part.name.title);
    part.verdict.classList.remove("kv-problem");
    part.verdict.textContent = detail.verdicts[at];
    const short = k > detail.rows.length ? `It has only ${detail.rows.length} other rows.` : "";
    part.details.textContent = [short, detail.details[at], detail.supplies[at]].filter(Boolean).join(" ");
    part.bars.replaceChildren(...this.bars(detail, at));
    part.foot.hidden = false;
    detail.supplied[at].forEach((share, i) => say(part.foot.cells[i + 1], share < 0 ? "" : percent(share)));
    this.fillRows();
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

  fillRows() {
    const { detail } = this;
    if (!detail) return;
    const { scene } = this;
    const { sure, end, last } = voters(detail, this.k);
    const listing = `${Math.min(end, this.built)} ${sure < this.built && [sure, detail.sharedVotes[last - 1]]}`;
    if (listing === this.listing) return;
    this.listing = listing;
    /** @param {string} text */
    const votes = (text) => (scene.target === null ? [] : [cell(text)]);
    /** @param {string[]} texts */
    const cells = (texts) => texts.map((text) => cell(text));
    const rows = [html("tr", { class: "kv-own" }, cell(detail.name, "th"), cell(""), ...votes(""), ...cells(detail.own))];
    for (let i = 0; i < Math.min(end, this.built); i++) {
      const row = detail.rows[i];
      const shared = i >= sure;
      const name = html("th", { title: detail.names[i] }, html("b", {}, shared ? `${sure + 1}=` : `${i + 1}`), swatch(scene.styles[scene.style[row]]), detail.names[i]);
      const vote = shared ? detail.sharedVotes[last - 1] : detail.fullVotes[i];
      const numbers = [cell(distanceText(detail.distances[i])), ...votes(vote)];
      rows.push(html("tr", { "data-row": row, class: shared ? "kv-shared" : "" }, name, ...numbers, ...cells(detail.cells[i])));
    }
    this.part.body.replaceChildren(...rows);
  }
}
