/** One row at the centre, and its nearest at their true distances. Python gives both the distances and the angles. */

import { marker, say, svg } from "./dom.js";
import { lettering, voters } from "./marks.js";
import { paintPicture } from "./pictures.js";
import { sized } from "./points.js";
import { present } from "./present.js";
import { distanceText } from "./table.js";

/** @import { Theme } from "./dom.js" */
/** @import { NeighborMap } from "./map.js" */
/** @import { Detail, Pair } from "./messages.js" */

const FEWEST_SHOWN = 40;
const SHOWN_BEYOND_K = 10;
const MOST_NAMED = 12;
const MOST_NUMBERED = 40;
const EDGE = 26;
// The circle through the k-th, or through the first few, has at least this share of the frame's radius.
const LEAST_CIRCLE = 0.4;
const FEW = 5;
// In a smaller frame, markers shrink.
const ROOMY = 440;
const MOVE_MILLISECONDS = 320;

/**
 * The rings' spacing: 1, 2 or 5 times a power of ten, with room for their numbers.
 * @param {number} outer
 * @param {number} scale
 */
function ringStep(outer, scale) {
  const least = Math.max(outer / 6, 36 / scale);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
}

/** @param {string} name */
const shortened = (name) => (name.length > 24 ? `${name.slice(0, 22)}…` : name);

export class Neighborhood {
  /** What is drawn, which stays until the next row's detail has come. @type {Detail | null} */
  detail = null;
  /** Where each row is drawn. @type {Map<number, Pair>} */
  pixels = new Map();
  /** Where rows stood before the centre moved. @type {Map<number, Pair>} */
  from = new Map();
  started = -Infinity;
  magnification = 1;
  /** What the marks on screen were drawn from, or nothing while they move. @type {unknown[]} */
  drawnFrom = [];

  /** @param {NeighborMap} map */
  constructor(map) {
    this.map = map;
  }

  /** The whole frame, as there are no axes to leave room for. @returns {Pair} */
  get size() {
    const { size, margin } = this.map.view;
    return [size[0] + margin.l + margin.r, size[1] + margin.t + margin.b];
  }

  /** @param {number} factor */
  zoom(factor) {
    this.magnify(this.magnification * factor);
  }

  /** @param {number} times the usual scale, which is held to no less than shows every listed row */
  magnify(times) {
    const least = this.detail ? this.usualRadius(this.detail) / (this.detail.distances.at(-1) || 1) : 1;
    this.magnification = Math.min(Math.max(times, Math.min(least, 1)), 1e6);
    this.map.redraw();
  }

  zoomToNeighbors() {
    if (!this.detail) return;
    const { last } = voters(this.detail, this.map.k);
    this.magnify((0.8 * this.usualRadius(this.detail)) / (this.detail.distances[last - 1] || Infinity) || 1);
  }

  /**
   * The distance at the frame's edge: that of the furthest row on show, unless the voters would then huddle.
   * @param {Detail} detail
   */
  usualRadius(detail) {
    const { last, end } = voters(detail, this.map.k);
    const furthest = detail.distances[this.shown(detail, end) - 1] || 1;
    const voting = detail.distances[Math.min(Math.max(last, FEW), detail.rows.length) - 1];
    return Math.min(furthest, voting / LEAST_CIRCLE || Infinity);
  }

  /** @type {(detail: Detail, voting: number) => number} */
  shown = (detail, voting) => Math.min(detail.rows.length, Math.max(FEWEST_SHOWN, voting + SHOWN_BEYOND_K));

  /**
   * The neighbour whose marker is under a pixel, if any.
   * @param {Pair} pixel
   * @param {number} radius
   */
  rowAt([x, y], radius) {
    let found = null;
    let closest = radius + (this.detail?.pictures ? 9 : 3);
    for (const [row, place] of this.pixels) {
      const apart = Math.hypot(place[0] - x, place[1] - y);
      if (apart < closest && row !== this.detail?.row) {
        found = row;
        closest = apart;
      }
    }
    return found;
  }

  /** @param {Detail | null} latest */
  adopt(latest) {
    if (latest && this.detail && latest.row !== this.detail.row) {
      this.from = matchMedia("(prefers-reduced-motion)").matches ? new Map() : this.pixels;
      this.started = this.from.size ? performance.now() : -Infinity;
      this.magnification = 1;
    }
    this.detail = latest ?? this.detail;
  }

  /** Whether rows are still on their way to their places. */
  get isMoving() {
    return performance.now() - this.started < MOVE_MILLISECONDS;
  }

  /** A hover changes only the tip, which has a layer of its own. */
  draw() {
    const { part, scene, theme, k } = this.map;
    const from = [this.detail, k, theme, scene.colour, this.magnification, ...this.size];
    const isMoving = this.isMoving;
    if (from.some((input, i) => input !== this.drawnFrom[i])) part.marks.replaceChildren(...this.marks());
    this.drawnFrom = isMoving ? [] : from;
    if (isMoving) this.map.redraw();
    this.showTip();
  }

  showTip() {
    const { part, hovered } = this.map;
    const rank = this.detail?.rows.indexOf(hovered ?? -1) ?? -1;
    const place = this.pixels.get(hovered ?? -1);
    part.tip.hidden = rank < 0 || !place;
    if (!this.detail || !place || rank < 0) return;
    say(part.tip, `${rank + 1}. ${shortened(this.detail.names[rank])}, at ${distanceText(this.detail.distances[rank])}`);
    // It leans towards the middle, so that it stays inside the frame.
    const above = place[1] > 50 ? "calc(-100% - 16px)" : "16px";
    part.tip.style.transform = `translate(${place[0]}px, ${place[1]}px) translate(${(-100 * place[0]) / this.size[0]}%, ${above})`;
  }

  /** Paint the pictures, if rows have any, and return the other marks. @returns {SVGElement[]} */
  marks() {
    const { detail, size, map } = this;
    const { theme, k } = map;
    map.part.dots.hidden = !detail?.pictures;
    if (!detail) return [];
    const { sure, end, last } = voters(detail, k);
    /** @type {Pair} */
    const centre = [size[0] / 2, size[1] / 2];
    const outer = this.usualRadius(detail) / this.magnification;
    const inside = detail.distances.filter((distance) => distance <= 1.04 * outer).length;
    const count = Math.max(end, this.magnification < 1 ? inside : Math.min(inside, this.shown(detail, end)));
    const scale = Math.max(Math.min(...centre) - EDGE, 10) / outer;
    const eased = 1 - (1 - Math.min((performance.now() - this.started) / MOVE_MILLISECONDS, 1)) ** 3;
    const places = this.place(detail, count, centre, scale, eased);
    map.colours.listOnly(this.pixels.keys());
    const own = present(this.pixels.get(present(detail.row)));
    const radius = detail.distances[last - 1] * scale;
    const sizeOf = this.sizes(detail, end);
    const circle = { cx: centre[0], cy: centre[1], r: radius, fill: theme.accent, "fill-opacity": 0.09, stroke: theme.accent, "stroke-width": 2 };
    const spokes = (/** @type {number} */ from, /** @type {number} */ to) => places.slice(from, to).map((place) => `M${own}L${place}`).join("");
    const stroke = { stroke: theme.ink, "stroke-opacity": end > 20 ? 0.2 : 0.45, "stroke-width": 1.25 };
    /** @type {SVGElement[]} */
    const marks = [
      ...rings(theme, centre, outer, scale, radius),
      svg("circle", { class: "kv-shape", ...circle }),
      svg("path", { d: spokes(0, sure), ...stroke }),
      svg("path", { d: spokes(sure, end), ...stroke, "stroke-dasharray": "4 3" }),
    ];
    // The furthest first, so that the nearest lie on top.
    for (let rank = count - 1; rank >= 0; rank--) {
      const row = detail.rows[rank];
      const opacity = (rank < end ? 1 : 0.7) * (this.from.has(row) ? 1 : eased);
      const about = { opacity, "data-rank": rank, ...(rank < end && { "data-row": row }), ...(rank >= sure && rank < end && { "data-shared": "" }) };
      marks.push(this.symbol(detail, row, places[rank], sizeOf(rank), rank < end, about));
    }
    marks.push(this.symbol(detail, present(detail.row), own, sizeOf(-1), true, { "data-selected": present(detail.row) }));
    if (detail.pictures) this.paintPictures(detail, [own, ...places], sizeOf, end);
    else marks.push(svg("circle", { cx: own[0], cy: own[1], r: sizeOf(-1) + 6, fill: "none", stroke: theme.ink, "stroke-width": 2.5 }));
    if (eased === 1) marks.push(...this.labels(detail, places, centre, sizeOf));
    return marks;
  }

  /**
   * Each neighbour's pixel, part of the way from where it stood before.
   * @param {Detail} detail
   * @param {number} count
   * @param {Pair} centre
   * @param {number} scale
   * @param {number} eased
   */
  place(detail, count, centre, scale, eased) {
    const angles = present(detail.angles);
    this.pixels = new Map();
    /** @type {(row: number, to: Pair) => Pair} */
    const move = (row, to) => {
      const from = this.from.get(row) ?? to;
      /** @type {Pair} */
      const now = [to[0] + (from[0] - to[0]) * (1 - eased), to[1] + (from[1] - to[1]) * (1 - eased)];
      this.pixels.set(row, now);
      return now;
    };
    move(present(detail.row), centre);
    return detail.rows.slice(0, count).map((row, rank) => {
      const length = detail.distances[rank] * scale;
      return move(row, [centre[0] + length * Math.cos(angles[rank]), centre[1] - length * Math.sin(angles[rank])]);
    });
  }

  /**
   * Half the width of the marker at each rank, of which -1 is the centre's.
   * @param {Detail} detail
   * @param {number} end
   */
  sizes(detail, end) {
    const [own, voting, other] = detail.pictures ? [28, end > 20 ? 14 : 18, 12] : [9, end > 20 ? 6.5 : 8, 5.5];
    const shrunk = Math.min(1, (Math.min(...this.size) / ROOMY) ** (detail.pictures ? 1 : 0.5));
    return (/** @type {number} */ rank) => shrunk * (rank < 0 ? own : rank < end ? voting : other);
  }

  /**
   * A row's marker or, for a picture, its frame.
   * @param {Detail} detail
   * @param {number} row
   * @param {Pair} place
   * @param {number} size
   * @param {boolean} votes
   * @param {Record<string, string | number>} about
   */
  symbol(detail, row, [x, y], size, votes, about) {
    const { theme } = this.map;
    const look = this.map.colours.lookOf(row);
    const dashes = "data-shared" in about;
    if (!detail.pictures) {
      const edge = { stroke: votes ? theme.ink : theme.paper, "stroke-width": 1.4 / size, ...(dashes && { "stroke-dasharray": 2.2 / size }) };
      return marker(look, x, y, size, { ...(look.symbol.endsWith("open") ? {} : edge), ...about });
    }
    const frame = { x: -size, y: -size, width: 2 * size, height: 2 * size, rx: 4, transform: `translate(${x},${y})` };
    return svg("rect", { ...frame, fill: theme.paper, stroke: look.colour, "stroke-width": votes ? 3 : 2, ...(dashes && { "stroke-dasharray": "4 2" }), ...about });
  }

  /**
   * @param {Detail} detail
   * @param {Pair[]} places the centre's first
   * @param {(rank: number) => number} sizeOf
   * @param {number} end
   */
  paintPictures(detail, places, sizeOf, end) {
    const context = sized(this.map.part.dots, this.size);
    for (let rank = places.length - 2; rank >= -1; rank--) {
      const [x, y] = places[rank + 1];
      const half = sizeOf(rank) - 2;
      context.clearRect(x - half - 3, y - half - 3, 2 * half + 6, 2 * half + 6);
      context.globalAlpha = rank < end ? 1 : 0.6;
      paintPicture(context, detail, rank, this.map.theme.ink, [x - half, y - half, 2 * half]);
    }
  }

  /**
   * The names that find room, the most important first.
   * @param {Detail} detail
   * @param {Pair[]} places
   * @param {Pair} centre
   * @param {(rank: number) => number} sizeOf
   */
  labels(detail, places, centre, sizeOf) {
    const { theme, k } = this.map;
    const { sure, end, last } = voters(detail, k);
    /** Left, top, right and bottom of all that is in the way. */
    const taken = [centre, ...places].map(([x, y], i) => [x - sizeOf(i - 1), y - sizeOf(i - 1), x + sizeOf(i - 1), y + sizeOf(i - 1)]);
    /** @type {SVGElement[]} */
    const labels = [];
    /** @type {(text: string, at: Pair, gap: number, turns: number[], paint: object, forced?: boolean) => boolean} */
    const write = (text, [x, y], gap, turns, paint, forced = false) => {
      const width = 3.5 * text.length + 2; // Half of it, as is the height.
      const height = 8;
      const boxes = turns.map((turn) => {
        const across = Math.cos(turn);
        const down = Math.sin(turn);
        const reach = Math.min((width + gap) / Math.abs(across), (height + gap) / Math.abs(down));
        return [x + reach * across - width, y + reach * down - height, x + reach * across + width, y + reach * down + height];
      });
      const inside = boxes.filter((box) => box[0] >= 0 && box[1] >= 0 && box[2] <= this.size[0] && box[3] <= this.size[1]);
      const clear = inside.find((box) => taken.every((other) => box[0] >= other[2] || box[2] <= other[0] || box[1] >= other[3] || box[3] <= other[1]));
      const box = clear ?? (forced ? inside[0] : undefined);
      if (!box) return false;
      taken.push(box);
      labels.push(svg("text", { x: box[0] + width, y: box[1] + height + 4.5, ...lettering(theme), "font-size": 13, ...paint }, text));
      return true;
    };
    /** Outward if there is room, and otherwise to a side. @param {Pair} place */
    const turnsAt = ([x, y]) => [0, 0.7, -0.7, 1.4, -1.4, 2.2, -2.2, Math.PI].map((turn) => Math.atan2(y - centre[1], x - centre[0]) + turn);
    const bold = { "font-weight": 700 };
    const caption = [`k = ${last}`, `within ${distanceText(detail.distances[last - 1])}`];
    labels.push(...caption.map((text, line) => svg("text", { x: 2, y: 16 + 16 * line, ...lettering(theme), ...bold, "text-anchor": "start", fill: theme.accent, "font-size": 14 }, text)));
    const equal = detail.distances.filter((distance) => !distance).length;
    const downFirst = [2, 6, 0, 4, 1, 3, 5, 7].map((eighth) => (eighth * Math.PI) / 4);
    write(shortened(detail.name), centre, sizeOf(-1) + 8, downFirst, { ...bold, "font-size": 14 }, true);
    if (equal) write(`and ${equal}${equal === detail.rows.length ? " or more" : ""} at distance 0`, centre, sizeOf(-1) + 25, downFirst, {}, true);
    for (let rank = equal; rank < Math.min(end, MOST_NUMBERED); rank++) {
      const number = rank < sure ? `${rank + 1}` : `${sure + 1}=`;
      const texts = end <= MOST_NAMED ? [`${rank < sure ? `${number}.` : number} ${shortened(detail.names[rank])}`, number] : [number];
      texts.some((text) => write(text, places[rank], sizeOf(rank) + 4, turnsAt(places[rank]), bold));
    }
    return labels;
  }
}

/**
 * Faint circles at round distances.
 * @param {Theme} theme
 * @param {Pair} centre
 * @param {number} outer
 * @param {number} scale
 * @param {number} radius of the circle through the k-th, which no number may sit on
 */
function rings(theme, [cx, cy], outer, scale, radius) {
  const step = ringStep(outer, scale);
  return Array.from({ length: Math.floor((outer + EDGE / 2 / scale) / step) }, (_, i) => (i + 1) * step).flatMap((distance) => {
    const r = distance * scale;
    const ring = svg("circle", { cx, cy, r, fill: "none", stroke: theme.ink, "stroke-opacity": 0.13 });
    const number = Number(distance.toPrecision(3));
    const text = number >= 1e3 ? distanceText(number) : `${number}`;
    const label = svg("text", { x: cx - r, y: cy + 4, ...lettering(theme), "stroke-opacity": 0.6, "font-size": 11, "fill-opacity": 0.65 }, text);
    return Math.abs(r - radius) < 9 ? [ring] : [ring, label];
  });
}
