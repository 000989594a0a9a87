/** Beside the map: the vote in words and bars, and the neighbours as their original rows. */

import { html, say, swatch } from "./dom.js";
import { voters } from "./marks.js";

const MOST_BARS = 3;
const ROWS_A_STEP = 12;

const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : share >= 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`);
const distanceText = (distance) => (distance >= 1e3 && distance < 1e9 ? distance.toFixed(0) : distance ? distance.toPrecision(4) : "0");
const cell = (text, tag = "td") => html(tag, { title: text }, text);

export class Panel {
  constructor(part) {
    this.part = part;
    // Rows are built as they scroll into view, so that a large k still fits in a frame.
    part.rows.onscroll = () => {
      if (part.rows.scrollTop + 2 * part.rows.clientHeight < part.rows.scrollHeight) return;
      this.built += ROWS_A_STEP;
      this.fillRows();
    };
  }

  setScene(scene) {
    this.scene = scene;
    const titles = ["", "Distance", ...(scene.target === null ? [] : ["Vote"]), ...scene.columns];
    this.part.head.replaceChildren(...titles.map((title) => (title ? html("th", { title }, html("span", {}, title)) : html("td"))));
    const label = html("th", { colspan: titles.length - scene.columns.length, scope: "row" }, "Share of the distance");
    this.part.foot.replaceChildren(label, ...scene.columns.map(() => html("td")));
  }

  showProblem(text) {
    this.part.verdict.textContent = text;
    this.part.verdict.classList.add("kv-problem");
    for (const name of ["bars", "details", "body"]) this.part[name].replaceChildren();
    this.part.foot.hidden = true;
    this.card = null;
  }

  show(card, k) {
    const { part, scene } = this;
    if (card === this.card && k === this.k) return;
    if (card !== this.card) [this.built, this.listing] = [ROWS_A_STEP, null];
    Object.assign(this, { card, k });
    const at = Math.min(k, card.rows.length) - 1;
    const actual = card.row !== null && scene.target !== null ? `, ${scene.target}: ${card.own[0] || "unknown"}` : "";
    say(part.name, (part.name.title = card.name + actual));
    part.verdict.classList.remove("kv-problem");
    part.verdict.textContent = card.verdicts[at];
    const short = k > card.rows.length ? `It has only ${card.rows.length} other rows.` : "";
    part.details.textContent = [short, card.details[at], card.supplies[at]].filter(Boolean).join(" ");
    part.bars.replaceChildren(...(card.shares ? this.bars(card, at) : []));
    part.foot.hidden = false;
    card.supplied[at].forEach((share, i) => say(part.foot.cells[i + 1], share < 0 ? "" : percent(share)));
    this.fillRows();
  }

  bars({ classes, shares, predicted }, at) {
    const all = this.scene.styles.flatMap((style, i) => (style.aside ? [] : [i]));
    const share = (i) => shares[at][classes.indexOf(i)] ?? 0;
    const leaders = classes.filter(share).sort((a, b) => (b === predicted[at]) - (a === predicted[at]) || share(b) - share(a));
    return (all.length <= MOST_BARS ? all : leaders.slice(0, MOST_BARS)).flatMap((i) => {
      const style = this.scene.styles[i];
      const fill = html("i", { style: `width: ${100 * share(i)}%; background: ${style.colour}` });
      return [html("span", { title: style.label }, swatch(style), style.label), html("div", {}, fill), html("span", {}, percent(share(i)))];
    });
  }

  fillRows() {
    const { card, scene } = this;
    if (!card) return;
    const { sure, end, last } = voters(card, this.k);
    const listing = `${Math.min(end, this.built)} ${sure < this.built && [sure, card.lastVotes[last - 1]]}`;
    if (listing === this.listing) return;
    this.listing = listing;
    const votes = (text) => (scene.target === null ? [] : [cell(text)]);
    const cells = (texts) => texts.map((text) => cell(text));
    const rows = [html("tr", { class: "kv-own" }, cell(card.name, "th"), cell(""), ...votes(""), ...cells(card.own))];
    for (let i = 0; i < Math.min(end, this.built); i++) {
      const [row, shared] = [card.rows[i], i >= sure];
      const name = html("th", { title: card.names[i] }, html("b", {}, shared ? `${sure + 1}=` : `${i + 1}`), swatch(scene.styles[scene.style[row]]), card.names[i]);
      const [part, weight] = [shared ? card.lastVotes[last - 1] : "1", card.weights[i]];
      const numbers = [cell(distanceText(card.distances[i])), ...votes(weight === 1 ? part : `${+(part * weight).toPrecision(2)}`)];
      rows.push(html("tr", { "data-row": row, class: shared ? "kv-shared" : "" }, name, ...numbers, ...cells(card.cells[i])));
    }
    this.part.body.replaceChildren(...rows);
  }
}
