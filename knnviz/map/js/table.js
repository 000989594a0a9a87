/** A row beside its neighbours: a line for each neighbour or, for a wide table, a line for each column. */

import { html } from "./dom.js";
import { pictureElement } from "./pictures.js";

/** @import { Listing } from "./messages.js" */

/**
 * What goes with a listing at one k.
 * @typedef {object} Voting
 * @property {number} end how many neighbours are listed
 * @property {number} sure how many of them have a full vote
 * @property {((rank: number) => string) | null} vote
 * @property {(row: number) => Node | string} swatch
 * @property {string} key equal for two votings whose listed votes are
 * @property {string[]} [differences] for each column, its share of the distance
 */

// Cells are built as they scroll into view, so that a large k and many columns still fit in a frame.
const NEIGHBORS_A_STEP = 12;
const LINES_A_STEP = 20;
const LONG_NAME = 12;

/** @param {number} distance */
export function distanceText(distance) {
  if (!distance) return "0";
  if (distance >= 1e3 && distance < 1e15) return Math.round(distance).toLocaleString("en");
  return distance.toPrecision(4);
}

export class NeighborTable {
  /** @type {Listing | null} */
  listing = null;
  /** @type {Voting | null} */
  voting = null;
  neighbors = NEIGHBORS_A_STEP;
  lines = LINES_A_STEP;
  /** What the cells were last built for. */
  built = "";
  ink = "";

  /** @param {HTMLElement} box which scrolls */
  constructor(box) {
    this.box = box;
    this.head = html("tr", { "data-part": "head" });
    this.body = html("tbody", { "data-part": "body" });
    this.foot = html("tr", { "data-part": "foot" });
    box.append(html("table", {}, html("thead", {}, this.head), this.body, html("tfoot", {}, this.foot)));
    box.onscroll = () => {
      const nearBottom = box.scrollTop + 2 * box.clientHeight >= box.scrollHeight;
      const nearRight = box.scrollLeft + 2 * box.clientWidth >= box.scrollWidth;
      if (this.listing?.downward ? nearRight : nearBottom) this.neighbors += NEIGHBORS_A_STEP;
      if (nearBottom) this.lines += LINES_A_STEP;
      this.build();
    };
  }

  clear() {
    this.listing = null;
    for (const element of [this.head, this.body, this.foot]) element.replaceChildren();
  }

  /**
   * @param {Listing} listing
   * @param {Voting} voting
   * @param {string} ink
   */
  show(listing, voting, ink) {
    if (listing !== this.listing || ink !== this.ink) {
      this.built = "";
      if (!this.box.scrollTop && !this.box.scrollLeft) Object.assign(this, { neighbors: NEIGHBORS_A_STEP, lines: LINES_A_STEP });
    }
    Object.assign(this, { listing, voting, ink });
    this.build();
    this.showDifferences(listing, voting);
  }

  /**
   * Mark the neighbour that the pointer is on, in the map.
   * @param {number | null} row
   */
  point(row) {
    this.box.querySelector(".kv-pointed")?.classList.remove("kv-pointed");
    this.box.querySelector(`[data-row="${row}"]`)?.classList.add("kv-pointed");
  }

  build() {
    const { listing, voting } = this;
    if (!listing || !voting) return;
    const count = Math.min(voting.end, this.neighbors);
    const lines = Math.min(listing.columns.length, listing.downward ? this.lines : Infinity);
    const wanted = `${count} ${lines} ${voting.sure < count && `${voting.sure} ${voting.key}`}`;
    if (wanted === this.built) return;
    this.built = wanted;
    this.box.classList.toggle("kv-downward", listing.downward);
    const ranks = Array.from({ length: count }, (_, rank) => rank);
    if (listing.downward) this.buildDownward(listing, voting, ranks, lines);
    else this.buildAcross(listing, voting, ranks);
  }

  /**
   * @param {Listing} listing
   * @param {Voting} voting
   * @param {number[]} ranks
   */
  buildAcross(listing, voting, ranks) {
    // Beside long text, votes get a column only if they differ.
    const vote = listing.prose.length ? unlessEqual(voting, ranks) : voting.vote;
    const titles = [...(listing.pictures ? ["Picture"] : []), "Distance", ...(vote ? ["Vote"] : [])];
    /** @type {(title: string, column: number) => HTMLElement} */
    const heading = (title, column) => html("th", { title, class: kindOf(listing, column) }, html("span", {}, title));
    this.head.replaceChildren(html("td"), ...titles.map((title) => html("th", { class: "kv-narrow" }, title)), ...listing.columns.map(heading));
    /** @param {number} rank */
    const rest = (rank) => [
      ...(listing.pictures ? [html("td", {}, pictureElement(listing, rank, this.ink))] : []),
      html("td", { class: "kv-narrow" }, rank < 0 ? "" : distanceText(listing.distances[rank])),
      ...(vote ? [html("td", {}, rank < 0 ? "" : vote(rank))] : []),
      ...listing.columns.map((_, column) => cell(listing, rank, column)),
    ];
    const own = html("tr", { class: "kv-own" }, html("th", { scope: "row" }, listing.name), ...rest(-1));
    /** @param {number} rank */
    const line = (rank) => html("tr", attributesOf(listing, voting, rank), html("th", { scope: "row" }, ...nameOf(listing, voting, rank)), ...rest(rank));
    this.body.replaceChildren(own, ...ranks.map(line));
  }

  /**
   * @param {Listing} listing
   * @param {Voting} voting
   * @param {number[]} ranks
   * @param {number} count of the columns to list
   */
  buildDownward(listing, voting, ranks, count) {
    const vote = unlessEqual(voting, ranks);
    const names = ranks.map((rank) => html("th", { scope: "col", ...attributesOf(listing, voting, rank) }, ...nameOf(listing, voting, rank)));
    this.head.replaceChildren(html("td"), html("th", { scope: "col", class: "kv-own" }, listing.name), ...names);
    /** @type {(title: string, own: HTMLElement, of: (rank: number) => HTMLElement) => HTMLElement} */
    const line = (title, own, of) => html("tr", {}, html("th", { scope: "row", title }, html("span", {}, ...breakable(title))), own, ...ranks.map(of));
    const blank = () => html("td", { class: "kv-own" });
    const lines = [line("Distance", blank(), (rank) => html("td", {}, distanceText(listing.distances[rank])))];
    if (vote) lines.push(line("Vote", blank(), (rank) => html("td", {}, vote(rank))));
    let column = 0;
    for (const [title, size] of listing.groups) {
      if (title && column < count) lines.push(html("tr", { class: "kv-group" }, html("th", { colspan: ranks.length + 2, scope: "colgroup" }, html("span", {}, title))));
      for (const end = Math.min(column + size, count); column < end; column++) {
        const at = column;
        lines.push(line(listing.columns[at], cell(listing, -1, at), (rank) => cell(listing, rank, at)));
      }
    }
    this.body.replaceChildren(...lines);
  }

  /**
   * @param {Listing} listing
   * @param {Voting} voting
   */
  showDifferences(listing, { differences }) {
    this.foot.hidden = !differences;
    if (!differences) return;
    const title = "Each column's share of the distance to these neighbours. It does not say how much the column matters.";
    const label = html("th", { colspan: this.head.cells.length - listing.columns.length, scope: "row", title }, "Where they differ");
    this.foot.replaceChildren(label, ...differences.map((text) => html("td", {}, text)));
  }
}

/** @type {(voting: Voting, ranks: number[]) => Voting["vote"]} */
const unlessEqual = ({ vote }, ranks) => (vote && ranks.some((rank) => vote(rank) !== vote(0)) ? vote : null);

/**
 * Long text takes the spare width, so a long name beside it needs some of its own.
 * @type {(listing: Listing, column: number) => string}
 */
const kindOf = ({ prose, own }, column) => (prose.includes(column) ? "kv-prose" : prose.length && own[column].length > LONG_NAME ? "kv-long" : "");

/** Text that may wrap after an underscore too. @param {string} text */
const breakable = (text) => (text.includes("_") ? text.split(/(?<=_)/).flatMap((word) => [word, html("wbr")]) : [text]);

/**
 * @param {Listing} listing
 * @param {number} rank -1 for the row itself
 * @param {number} column
 */
function cell(listing, rank, column) {
  const kind = kindOf(listing, column);
  if (rank < 0) return html("td", { class: `kv-own ${kind}` }, ...breakable(listing.own[column]));
  const shade = listing.shades[rank][column];
  const text = listing.cells[rank][column];
  return html("td", shade === "0" ? { class: kind } : { class: `kv-differs ${kind}`, style: `--shade: ${shade}` }, ...breakable(text));
}

/** @type {(listing: Listing, voting: Voting, rank: number) => Record<string, string | number>} */
const attributesOf = (listing, { sure }, rank) => ({ "data-row": listing.rows[rank], class: rank < sure ? "" : "kv-shared" });

/** @type {(listing: Listing, voting: Voting, rank: number) => (Node | string)[]} */
const nameOf = (listing, { sure, swatch }, rank) => [
  html("span", { class: "kv-rank" }, html("b", {}, rank < sure ? `${rank + 1}` : `${sure + 1}=`), swatch(listing.rows[rank])),
  html("span", { class: "kv-row-name", title: listing.names[rank] }, listing.names[rank]),
];
