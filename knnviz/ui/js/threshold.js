/** The threshold's slider. Python sends what to show at each of its places, so the figures follow a drag at once. */

import { html } from "../../map/js/dom.js";

/** @import { ThresholdData, Trigger } from "../../map/js/messages.js" */

const REST_MILLISECONDS = 250;

export class Threshold {
  /** @type {ThresholdData["steps"]} */
  steps = [];
  /** @type {Trigger} */
  report = () => {};
  /** Where the hand has put it, until Python has caught up. @type {number | null} */
  wanted = null;
  /** What Python last said it is. */
  now = 0;
  timer = 0;
  frame = 0;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.slider = html("input", { type: "range", min: 0, step: 1, "aria-label": "Threshold" });
    this.value = html("b");
    this.sentence = html("p", { "aria-live": "polite" });
    this.root = html("div", { class: "kv kv-threshold" }, html("label", {}, html("span", {}, "Threshold ", this.value), this.slider), this.sentence);
    parent.append(this.root);
    this.slider.oninput = () => {
      clearTimeout(this.timer);
      this.wanted = this.step.threshold;
      this.describe();
      cancelAnimationFrame(this.frame);
      this.frame = requestAnimationFrame(() => this.moveFigures());
    };
    this.slider.onchange = () => {
      this.timer = setTimeout(() => this.settle(), REST_MILLISECONDS);
    };
  }

  get step() {
    return this.steps[Number(this.slider.value)];
  }

  /**
   * @param {ThresholdData} data
   * @param {Trigger} report
   */
  show({ steps, now, help }, report) {
    Object.assign(this, { steps, now, report });
    if (this.wanted === now || !steps.some((step) => step.threshold === this.wanted)) this.wanted = null;
    this.root.title = help;
    this.slider.max = `${steps.length - 1}`;
    this.slider.value = `${steps.findIndex((step) => step.threshold === (this.wanted ?? now))}`;
    this.describe();
  }

  settle() {
    if (this.wanted === this.now) this.wanted = null;
    if (this.wanted !== null) this.report("pick", this.wanted);
  }

  describe() {
    this.value.textContent = this.step.value;
    this.slider.ariaValueText = this.step.value;
    this.sentence.textContent = this.step.sentence;
  }

  moveFigures() {
    for (const [name, { trace, data, layout }] of Object.entries(this.step.charts)) {
      const plot = document.querySelector(`.st-key-${name} .js-plotly-plot`);
      // Plotly takes a list with one value for each trace.
      const values = Object.fromEntries(Object.entries(data).map(([key, value]) => [key, [value]]));
      if (plot instanceof HTMLElement) Plotly.update(plot, values, layout, [trace]);
    }
  }

  close() {
    clearTimeout(this.timer);
    cancelAnimationFrame(this.frame);
    this.root.remove();
  }
}
