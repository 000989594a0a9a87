/** The live map. It shows and edits k, the selection and the zoom; distances, ties and votes all come from Python. */

import { Colours } from "./colours.js";
import { Curve } from "./curve.js";
import { Details, unlessFailed } from "./details.js";
import { themeOf } from "./dom.js";
import { downloadButtons, figurePicture, mapPicture } from "./download.js";
import { drawFrame } from "./frame.js";
import { listen } from "./inputs.js";
import { Links } from "./links.js";
import { offerLooks } from "./looks.js";
import { anchor, shapeCorners, voters } from "./marks.js";
import { Neighborhood } from "./neighborhood.js";
import { moveToLayout } from "./layout.js";
import { Pad } from "./pad.js";
import { Panel } from "./panel.js";
import { Points } from "./points.js";
import { present } from "./present.js";
import { Regions } from "./regions.js";
import { build, sceneControls } from "./skeleton.js";
import { eachAxis, placeOf, View } from "./view.js";
import { problemOf } from "./wire.js";

/** @import { Theme } from "./dom.js" */
/** @import { Layer } from "./frame.js" */
/** @import { Ask, Change, Focus, PadSettings, Pair, Scene, Settings } from "./messages.js" */

/** @typedef {{row?: number | null, query?: Pair}} Selection */

const REST_MILLISECONDS = 350;

// Outlives the map, so that a visit to another page does not move a zoom by its rounding.
const view = new View();

export class NeighborMap {
  view = view;
  /**
   * The workspace's settings that the map edits. `row` is a row's number; elsewhere here, rows are positions.
   * @type {Settings}
   */
  state = { k: 1, row: null, query: null, links: false, zoom: null };
  /** The edits to those that Python has not yet been sent. @type {Partial<Settings>} */
  unsent = {};
  /** Set by the host. Takes an edit to Python, and returns its number. @type {(change: Change) => number} */
  send = () => 0;
  /** @type {number | null} */
  hovered = null;
  /** @type {Set<Layer>} */
  dirty = new Set();
  closing = new AbortController();
  workspace = "";
  /** That of the scene last asked for. @type {string | null} */
  token = null;
  refusal = "";
  /** The timer that will send the unsent edits. */
  reporting = 0;
  /** @type {Theme} */
  theme = { ink: "", paper: "", accent: "", font: "" };
  /** The scene on screen and what came with it, once there is one. @type {{scene: Scene, ask: Ask, links: Links, workspace: string} | null} */
  #adopted = null;
  /** The last search for the pinned row. @type {{scene: Scene, number: number | null, position: number | null} | null} */
  #pin = null;

  /** @param {Element} parent */
  constructor(parent) {
    const part = build(parent);
    this.part = part;
    this.points = new Points(part.plot, part.dots);
    this.regions = new Regions(this);
    this.pad = new Pad(this);
    this.panel = new Panel(part);
    this.curve = new Curve(part, (k) => this.setK(k), () => this.report());
    this.details = new Details(this);
    this.colours = new Colours(this);
    this.neighborhood = new Neighborhood(this);
    part.downloads.append(...downloadButtons("map", () => mapPicture(this)));
    part.curveDownloads.append(...downloadButtons("curve", () => figurePicture(part.curvePlot, this.theme, this.curve.pictureLayout())));
    part.root.onpointerleave = () => this.sendSettings();
    listen(this, this.closing.signal);
    for (const control of sceneControls(part)) control.inert = true;
    this.resizing = new ResizeObserver(() => this.resize());
    this.resizing.observe(part.frame);
    this.resizing.observe(part.curve);
  }

  get hasScene() {
    return this.#adopted !== null;
  }

  get scene() {
    return present(this.#adopted).scene;
  }

  get ask() {
    return present(this.#adopted).ask;
  }

  get links() {
    return present(this.#adopted).links;
  }

  get isNeighborhood() {
    return this.scene.view === "neighborhood";
  }

  /** Whether every row's list of neighbours, as fetched in the background, is the one to show. */
  get hasLinks() {
    return !this.isNeighborhood && !this.scene.looks?.same;
  }

  get isMoving() {
    return this.isNeighborhood ? !this.neighborhood.drawnFrom.length : Boolean(this.scene.awaitsLayout);
  }

  close() {
    this.closing.abort();
    this.resizing.disconnect();
    this.sendSettings();
    for (const plot of [this.part.plot, this.part.curvePlot]) Plotly.purge(plot);
    this.part.root.remove();
  }

  /**
   * @param {{token: string, state: Settings, workspace?: string, pad?: PadSettings | null, applied?: number}} data
   * @param {Ask} ask
   */
  async show({ token, workspace = "", state, pad = null, applied = 0 }, ask) {
    if (workspace !== this.workspace) {
      this.sendSettings();
      this.pad.ghosts = [];
      this.part.find.value = "";
      this.part.matches.hidden = true;
    }
    this.workspace = workspace;
    this.pad.offer(pad, applied);
    const theme = themeOf(this.part.root);
    if (JSON.stringify(theme) !== JSON.stringify(this.theme)) {
      this.theme = theme;
      this.redraw("points", "ground", "curve");
    }
    const isNew = token !== this.token;
    this.token = token;
    this.follow(state);
    if (!isNew) {
      if (!this.isCurrent) return;
      this.pad.settle();
      this.redraw();
      return;
    }
    try {
      const scene = await ask({ ask: "overview" });
      if (token === this.token && !this.closing.signal.aborted) this.adopt(scene, ask);
    } catch (error) {
      if (token !== this.token) return;
      this.token = null;
      this.panel.showProblem(problemOf(error));
    }
  }

  /** Whether the scene on screen is the one that was last asked for. */
  get isCurrent() {
    return this.token === this.part.root.dataset.token;
  }

  /**
   * Take on the workspace's settings, except those that have been edited since.
   * @param {Settings} state
   */
  follow(state) {
    const before = JSON.stringify(this.state);
    this.state = { ...state, ...this.unsent };
    if (!this.isCurrent || JSON.stringify(this.state) === before) return;
    if (`${this.state.zoom}` !== view.heldZoom && !this.scene.awaitsLayout) {
      view.adopt(this.scene, this.state.zoom);
      this.showView();
    }
    this.redraw("ground");
  }

  /**
   * Say why Python refused the last edit, if it did.
   * @param {string} problem
   */
  showRefusal(problem) {
    if (problem === this.refusal) return;
    this.refusal = problem;
    this.redraw("ground");
  }

  /**
   * @param {Scene} scene
   * @param {Ask} ask
   */
  adopt(scene, ask) {
    const { part } = this;
    // A sketch keeps its view, its query and, until new ones come, its regions, so that a stroke moves nothing else.
    const sketching = Boolean(this.pad.settings) && this.workspace === this.#adopted?.workspace;
    if (this.pad.settings) Object.assign(scene, { bounds: this.pad.settings.bounds, start: this.pad.settings.start });
    const sameStyles = sketching && Boolean(scene.hasRegions) && scene.styles.length === this.scene.styles.length;
    this.pad.settle();
    const sameGraph = this.hasScene && this.links.graph.token === scene.graph.token && !scene.coloursFollowK;
    this.#adopted = { scene, ask, links: sameGraph ? this.links : new Links(scene), workspace: this.workspace };
    this.hovered = null;
    this.details.clear();
    Object.assign(this.neighborhood, { detail: null, drawnFrom: [] });
    for (const control of sceneControls(part)) control.inert = false;
    part.slider.max = `${scene.maxK}`;
    part.k.max = `${scene.maxK}`;
    part.y.hidden = Boolean(scene.oneColumn);
    part.x.readOnly = !scene.canQuery;
    part.y.readOnly = !scene.canQuery;
    this.colours.restart();
    part.root.dataset.token = present(this.token);
    this.panel.setScene(scene);
    offerLooks(this, part, scene);
    part.root.dataset.view = scene.view;
    part.root.classList.toggle("kv-wide", Boolean(scene.wide));
    present(part.links.parentElement).hidden = !this.hasLinks;
    this.fitFrame(scene);
    view.adopt(scene, scene.awaitsLayout ? null : this.state.zoom);
    this.regions.restart(sameStyles);
    this.redraw("points", "ground", "curve");
    const wanted = () => scene === this.scene && !this.closing.signal.aborted;
    if (scene.awaitsLayout) moveToLayout(this, wanted);
    if (this.hasLinks || scene.coloursFollowK) this.links.load(ask, wanted, () => (this.state.links ? this.redraw("ground") : this.redraw()));
  }

  /** @param {Scene} [scene] */
  fitFrame(scene) {
    const { frame } = this.part;
    view.resize(frame.clientWidth, frame.clientHeight, scene);
    const { l, r, t, b } = view.margin;
    frame.style.setProperty("--kv-plot", `${t}px ${r}px ${b}px ${l}px`);
  }

  resize() {
    const before = `${view.size}`;
    this.fitFrame();
    if (this.hasScene && `${view.size}` !== before) this.showView();
    this.redraw("curve");
  }

  get k() {
    return Math.min(this.state.k, this.scene.maxK);
  }

  get query() {
    return (this.scene.canQuery && this.state.query) || this.scene.start;
  }

  /** The position of the pinned row, or null if none is pinned or a change has left it out. */
  get pinned() {
    const { scene, state } = this;
    if (this.#pin?.scene !== scene || this.#pin.number !== state.row) {
      const position = state.row === null ? -1 : (scene.rowNumbers?.indexOf(state.row) ?? state.row);
      this.#pin = { scene, number: state.row, position: position >= 0 && position < scene.style.length ? position : null };
    }
    return this.#pin.position;
  }

  /** The hovered row, or else the pinned one, or else the query. A neighbourhood stays put on a hover. @returns {Focus} */
  get focus() {
    const row = (this.isNeighborhood ? null : this.hovered) ?? this.pinned;
    if (row !== null) return { row };
    return this.query ? { at: this.query } : { row: present(this.scene.startRow) };
  }

  queryPixel() {
    if (!this.query) return null;
    return view.toPixel(anchor(this.scene, { at: this.query }, unlessFailed(this.details.ofQuery), this.k));
  }

  /** @param {number} k */
  setK(k) {
    if (!this.hasScene) return;
    this.edit({ k: Math.min(Math.max(Math.round(k), 1), this.scene.maxK) });
    this.redraw("ground");
    this.draw(); // While waiting for the frame, rather than in it.
  }

  /** @param {number | null} row */
  hover(row) {
    if (row === this.hovered) return;
    this.hovered = row;
    this.redraw();
  }

  /**
   * Pin the row at a position, or none; and place the query.
   * @param {Selection} selection
   */
  select({ row = null, query }) {
    if (this.scene.holdsOnlyDrawn) {
      const isHeld = row === null || this.links.places[row] >= 0;
      this.showRefusal(isHeld ? "" : "This page does not hold that row's neighbours. Choose a nearer one.");
      if (!isHeld) return;
    }
    this.edit({ row: row === null ? null : (this.scene.rowNumbers?.[row] ?? row), ...(query && { query }) });
    this.hovered = null;
    this.redraw();
  }

  /**
   * Select something that may be off screen, and bring it on.
   * @param {Selection} selection
   */
  pick(selection) {
    this.select(selection);
    this.reveal();
    this.report();
  }

  /** @param {Partial<Settings>} settings */
  edit(settings) {
    Object.assign(this.state, settings);
    Object.assign(this.unsent, settings);
  }

  /** Tell Python, once the hand has come to rest. */
  report() {
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => this.sendSettings(), REST_MILLISECONDS);
  }

  sendSettings() {
    clearTimeout(this.reporting);
    if (Object.keys(this.unsent).length) this.send({ settings: this.unsent });
    this.unsent = {};
  }

  /** @param {(view: View) => void} change */
  moveView(change) {
    change(view);
    if (!this.scene.awaitsLayout) this.edit({ zoom: view.takeZoom() }); // Those places will soon mean nothing.
    this.report();
    this.showView();
  }

  showView() {
    this.regions.refresh();
    this.redraw("points", "ground");
  }

  /**
   * @param {number} factor
   * @param {Pair} pixel
   */
  zoom(factor, pixel) {
    if (this.isNeighborhood) this.neighborhood.zoom(factor);
    else this.moveView(() => view.zoom(factor, pixel));
  }

  reset() {
    if (this.isNeighborhood) this.neighborhood.magnify(1);
    else this.moveView(() => view.reset());
  }

  reveal() {
    if (this.isNeighborhood) return;
    const [x, y] = view.toPixel(anchor(this.scene, this.focus, null, this.k));
    if (!view.holds([x, y])) this.moveView(() => view.pan(view.size[0] / 2 - x, view.size[1] / 2 - y));
  }

  zoomToNeighbors() {
    if (this.isNeighborhood) return this.neighborhood.zoomToNeighbors();
    const { scene, k } = this;
    const detail = this.details.current;
    if (!detail?.rows) return;
    const { end, last } = voters(detail, k);
    const centre = anchor(scene, this.focus, detail, k);
    const places = [centre, ...detail.rows.slice(0, end).map((row) => placeOf(scene, row))];
    if (scene.shape?.ball) places.push(...shapeCorners(scene.shape.ball, centre, detail.distances[last - 1]));
    const low = eachAxis((i) => Math.min(...places.map((place) => place[i])));
    const high = eachAxis((i) => Math.max(...places.map((place) => place[i])));
    this.moveView(() => view.fit(low, high, 0.7));
  }

  /**
   * Draw at the next frame: the highlights and the panel always, and the slower layers that are named.
   * @param {...Layer} layers
   */
  redraw(...layers) {
    if (!this.hasScene || this.closing.signal.aborted) return;
    if (!this.dirty.size) requestAnimationFrame(() => this.draw());
    this.dirty.add("marks");
    for (const layer of layers) this.dirty.add(layer);
    if (!this.details.isAnswered) this.details.fetch();
  }

  draw() {
    const layers = this.dirty;
    this.dirty = new Set();
    if (layers.size && !this.closing.signal.aborted) drawFrame(this, layers);
  }
}
