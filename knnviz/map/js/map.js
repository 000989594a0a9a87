/** The live map. It keeps k, the selection and the view; distances, ties and votes all come from Python. */

import { Curve } from "./curve.js";
import { say, themeOf } from "./dom.js";
import { downloadButtons, figurePicture, mapPicture } from "./download.js";
import { listen } from "./inputs.js";
import { Links } from "./links.js";
import { anchor, queryMark, selectionMarks, shapeCorners, voters } from "./marks.js";
import { Pad } from "./pad.js";
import { Panel } from "./panel.js";
import { Points, sized } from "./points.js";
import { Regions } from "./regions.js";
import { build, legend } from "./skeleton.js";
import { View } from "./view.js";
import { oneAtATime } from "./wire.js";

const MOST_CARDS = 200;

// Outlives the map, so that the zoom survives a visit to another page.
const view = new View();

export class NeighbourMap {
  view = view;
  /** What Python is told of, and puts in the link. */
  kept = { k: 1, row: null, query: null, links: false };
  onKeep = () => {};
  hovered = null;
  cards = new Map();
  dirty = new Set();
  closing = new AbortController();

  constructor(parent) {
    const part = (this.part = build(parent));
    this.points = new Points(part.plot, part.dots);
    this.regions = new Regions(this);
    this.pad = new Pad(this);
    this.panel = new Panel(part);
    this.curve = new Curve(part, (k) => this.setK(k), () => this.keep());
    this.fetchCard = oneAtATime(() => this.askForCard());
    part.downloads.append(...downloadButtons("map", () => mapPicture(this)));
    part.curveDownloads.append(...downloadButtons("curve", () => figurePicture(part.curvePlot, this.theme)));
    part.root.onpointerleave = () => this.keeping && this.keep(0);
    listen(this, this.closing.signal);
    this.resizing = new ResizeObserver(() => this.resize());
    this.resizing.observe(part.frame);
    this.resizing.observe(part.curve);
  }

  close() {
    this.closing.abort();
    this.resizing.disconnect();
    clearTimeout(this.keeping);
    for (const plot of [this.part.plot, this.part.curvePlot]) Plotly.purge(plot);
    this.part.root.remove();
  }

  /** @param {import("./wire.js").Ask} ask */
  async show({ token, revision, kept, pad }, ask) {
    this.pad.offer(pad);
    const theme = themeOf(this.part.root);
    if (JSON.stringify(theme) !== JSON.stringify(this.theme)) {
      this.theme = theme;
      this.redraw("points", "ground", "curve");
    }
    if (revision !== this.revision) {
      clearTimeout(this.keeping);
      Object.assign(this, { revision, kept: { ...kept } });
      if (token === this.token) this.redraw("ground");
    }
    if (token === this.token) return token === this.part.root.dataset.token && (this.pad.settle(), this.redraw());
    this.token = token;
    try {
      const scene = await ask({ ask: "overview" });
      if (token === this.token && !this.closing.signal.aborted) this.adopt(scene, ask);
    } catch (error) {
      if (token !== this.token) return;
      this.token = null;
      this.panel.showProblem(error.message);
    }
  }

  adopt(scene, ask) {
    const { part } = this;
    // A sketch keeps its view, its query and, until new ones come, its regions, so that a stroke moves nothing else.
    const sketching = Boolean(this.pad.settings) && scene.frame === this.scene?.frame;
    if (this.pad.settings) Object.assign(scene, { bounds: this.pad.settings.bounds, start: this.pad.settings.start });
    const sameStyles = sketching && scene.hasRegions && scene.styles.length === this.scene.styles.length;
    this.pad.settle();
    Object.assign(this, { scene, ask, hovered: null, cards: new Map(), queryCard: null });
    if (this.links?.graph.token !== scene.graph.token) this.links = new Links(scene);
    part.slider.max = part.k.max = scene.maxK;
    part.y.hidden = scene.oneColumn;
    part.x.readOnly = part.y.readOnly = !scene.canQuery;
    part.legend.replaceChildren(...legend(scene));
    part.root.dataset.token = this.token;
    this.panel.setScene(scene);
    view.resize(part.frame.clientWidth, part.frame.clientHeight);
    view.adopt(scene);
    this.regions.restart(sameStyles);
    this.redraw("points", "ground", "curve");
    const wanted = () => scene === this.scene && !this.closing.signal.aborted;
    this.links.load(ask, wanted, () => this.redraw(...(this.kept.links ? ["ground"] : [])));
  }

  resize() {
    const before = `${view.size}`;
    view.resize(this.part.frame.clientWidth, this.part.frame.clientHeight);
    if (this.scene && `${view.size}` !== before) this.moveView(() => {});
    this.redraw("curve");
  }

  get k() {
    return Math.min(this.kept.k, this.scene.maxK);
  }

  get query() {
    return (this.scene.canQuery && this.kept.query) || this.scene.start;
  }

  /** @returns {{row: number} | {at: number[]}} the hovered row, or else the pinned one, or else the query */
  get focus() {
    const pinned = this.kept.row !== null && this.kept.row < this.scene.style.length ? this.kept.row : null;
    const row = this.hovered ?? pinned ?? (this.query ? null : this.scene.startRow);
    return row === null ? { at: this.query } : { row };
  }

  /** The focus's card. A dragged query keeps its last one until the next comes. */
  get card() {
    const { row } = this.focus;
    return row === undefined ? this.queryCard : this.cards.get(row);
  }

  queryPixel() {
    return this.query && view.toPixel(anchor(this.scene, { at: this.query }, this.queryCard?.rows && this.queryCard, this.k));
  }

  setK(k) {
    if (!this.scene) return;
    this.kept.k = Math.min(Math.max(Math.round(k), 1), this.scene.maxK);
    this.redraw("ground");
    this.draw(); // While waiting for the frame, rather than in it.
  }

  hover(row) {
    if (row === this.hovered) return;
    this.hovered = row;
    this.redraw();
  }

  select(selection) {
    Object.assign(this.kept, selection);
    this.hovered = null;
    this.redraw();
  }

  /** Tell Python, once the hand has come to rest or left the map. */
  keep(delay = 350) {
    clearTimeout(this.keeping);
    this.keeping = setTimeout(() => ((this.keeping = null), this.onKeep(this.kept)), delay);
  }

  moveView(change) {
    change(view);
    this.regions.refresh();
    this.redraw("points", "ground");
  }

  reveal() {
    const [x, y] = view.toPixel(anchor(this.scene, this.focus, null, this.k));
    if (!view.holds([x, y])) this.moveView(() => view.pan(view.size[0] / 2 - x, view.size[1] / 2 - y));
  }

  zoomToNeighbours() {
    const { scene, card, k } = this;
    if (!card?.rows) return;
    const { end, last } = voters(card, k);
    const centre = anchor(scene, this.focus, card, k);
    const places = [centre, ...card.rows.slice(0, end).map((row) => anchor(scene, { row }))];
    if (scene.shape?.ball) places.push(...shapeCorners(view, centre, card.distances[last - 1]));
    const [low, high] = [Math.min, Math.max].map((most) => [0, 1].map((i) => most(...places.map((place) => place[i]))));
    this.moveView(() => view.fit(low, high, 0.7));
  }

  async askForCard() {
    const { scene, focus } = this;
    if (this.hasCard()) return;
    const card = await this.ask({ ask: "card", ...focus }).catch((error) => ({ problem: error.message, position: focus.at }));
    if (scene !== this.scene) return;
    if (focus.row === undefined) this.queryCard = card;
    else this.cards.set(focus.row, card);
    if (this.cards.size > MOST_CARDS) this.cards.delete(this.cards.keys().next().value);
    this.redraw();
  }

  hasCard() {
    const { focus, card } = this;
    if (!this.scene.drawn.length) return true;
    return Boolean(card) && (focus.row !== undefined || `${card.position}` === `${focus.at}`);
  }

  /** Draw at the next frame: the highlights and the panel always, and the slower layers that are named. */
  redraw(...layers) {
    if (!this.scene || this.closing.signal.aborted) return;
    if (!this.dirty.size) requestAnimationFrame(() => this.draw());
    for (const layer of ["marks", ...layers]) this.dirty.add(layer);
    if (!this.hasCard()) this.fetchCard();
  }

  draw() {
    const { part, scene, theme, dirty, k } = this;
    this.dirty = new Set();
    if (!dirty.size || this.closing.signal.aborted) return;
    if (dirty.has("points")) this.points.draw(view, theme);
    if (dirty.has("curve")) this.curve.draw(scene.curve, theme);
    if (dirty.has("ground")) this.drawGround();
    this.drawSelection();
    this.curve.mark(k);
    part.slider.value = k;
    if (document.activeElement !== part.k) part.k.value = k;
    part.links.checked = this.kept.links;
    Object.assign(part.root.dataset, { k, linked: this.links.complete, answered: this.hasCard() });
  }

  drawGround() {
    const { part, scene, theme, k } = this;
    this.regions.paint(part.regions, view, k);
    part.ground.hidden = !this.kept.links && !scene.plotsTarget;
    const context = part.ground.hidden ? null : sized(part.ground, view.size);
    this.regions.paintFit(context, view, k, theme);
    const lines = this.kept.links ? this.links.paint(context, view, k, theme) : 0;
    const notes = [...scene.notes, ...(lines === null ? ["Zoom in or lower k to see all links."] : [])];
    const hint = `Hover or click a point, ${scene.canQuery ? "click empty space to place the query, " : ""}scroll to zoom.`;
    say(part.notes, this.pad.hint || notes.join(" ") || hint);
    part.ground.dataset.lines = lines;
  }

  drawSelection() {
    const { part, theme, focus, k } = this;
    const strokes = this.pad.marks(view, theme);
    if (!this.scene.drawn.length) {
      [part.place.hidden, part.name.textContent] = [true, ""];
      part.marks.replaceChildren(...strokes);
      return this.panel.showProblem("The sketch is empty. Click or drag on the map to add points.");
    }
    const card = this.card?.rows && this.card;
    const onRow = focus.row !== undefined;
    const marks = selectionMarks(view, theme, focus, card || (onRow && this.links.of(focus.row)), card, k);
    if (onRow && this.query) marks.unshift(queryMark(view, theme, this.queryPixel()));
    part.marks.replaceChildren(...marks, ...strokes);
    if (card) this.panel.show(card, k);
    else if (this.card) {
      this.panel.showProblem(this.card.problem);
      this.cards.delete(focus.row); // So that the next hover asks again.
    }
    if (!this.card) return;
    part.place.hidden = onRow;
    [part.x, part.y].forEach((input, i) => !onRow && document.activeElement !== input && (input.value = focus.at[i]));
  }
}
