/** A Plotly figure in the page's theme, with downloads, that can report clicks and lassos. */

import { html, themeOf } from "../../map/js/dom.js";
import { downloadButtons, figurePicture } from "../../map/js/download.js";

/** @import { ChartData, Trigger } from "../../map/js/messages.js" */

export class Chart {
  /** @type {Trigger} */
  report = () => {};
  /** What was last drawn, as text. */
  drawing = "";
  leastWidth = 1;
  scrolling = false;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.plot = html("div", { class: "kv-layer", role: "img" });
    this.downloads = html("span", { class: "kv-downloads" });
    this.root = html("div", { class: "kv kv-chart" }, this.plot, this.downloads);
    parent.append(this.root);
    this.resizing = new ResizeObserver(() => this.resize());
    this.resizing.observe(this.root);
    // Plotly takes a swipe that scrolls the page for a click, and leaves a finger's tooltip up.
    this.root.addEventListener("pointerdown", () => this.setScrolling(false), true);
    this.root.addEventListener("pointercancel", () => this.setScrolling(true), true);
    this.root.addEventListener("touchend", () => this.dropTooltip(), true);
  }

  /** @param {boolean} scrolling */
  setScrolling(scrolling) {
    this.scrolling = scrolling;
  }

  dropTooltip() {
    if (this.scrolling) setTimeout(() => Plotly.Fx.unhover(this.plot));
  }

  resize() {
    if (!("layout" in this.plot) || !this.root.clientWidth) return;
    this.fit();
    Plotly.Plots.resize(this.plot);
  }

  /** A figure that needs more width than there is gets it, and is shrunk as a whole. */
  fit() {
    const scale = Math.min(1, this.root.clientWidth / this.leastWidth) || 1;
    const size = `${100 / scale}%`;
    Object.assign(this.plot.style, { width: size, height: size, transform: scale < 1 ? `scale(${scale})` : "" });
  }

  /**
   * @param {ChartData} chart
   * @param {Trigger} report
   */
  async show({ name, figure, description, height, leastWidth, events }, report) {
    const { plot, root } = this;
    const theme = themeOf(root);
    const drawing = JSON.stringify([figure, theme, height]);
    this.report = report;
    if (drawing === this.drawing) return;
    const first = !this.drawing;
    this.drawing = drawing;
    root.style.height = height;
    this.leastWidth = leastWidth;
    this.fit();
    plot.setAttribute("aria-label", description);
    const { data, layout } = structuredClone(figure);
    layout.font = { color: theme.ink, family: theme.font, size: 13, ...layout.font };
    layout.hoverlabel = { bgcolor: theme.paper, font: { color: theme.ink } };
    // On see-through cells Plotly picks a text colour as if the page were white, which a dark page hides.
    for (const trace of data.filter(({ type, colorscale }) => type === "heatmap" && `${colorscale}`.includes("rgba"))) {
      trace.textfont = { color: theme.ink, ...trace.textfont };
    }
    if (events.includes("lasso")) layout.dragmode = "lasso";
    const drawn = await Plotly.react(plot, data, layout, { displayModeBar: false });
    if (!first) return;
    this.downloads.append(...downloadButtons(name, () => figurePicture(plot, themeOf(root))));
    if (events.includes("click")) {
      drawn.on("plotly_click", ({ points: [{ x, y, customdata }] }) => {
        if (!this.scrolling) this.report("click", { x, y, customdata });
      });
    }
    if (events.includes("lasso")) {
      drawn.on("plotly_selected", (event) => {
        if (event?.lassoPoints) this.report("lasso", event.points.map((point) => point.customdata));
      });
    }
  }

  close() {
    this.resizing.disconnect();
    Plotly.purge(this.plot);
    this.root.remove();
  }
}
