/** The curve beside the map. Plotly draws it once, and the marker of k slides over it. */

import { draggable } from "./pointer.js";
import { present } from "./present.js";

/** @import { Theme } from "./dom.js" */
/** @import { CurvePanel, Pair } from "./messages.js" */
/** @import { Gesture } from "./pointer.js" */
/** @import { Parts } from "./skeleton.js" */

const MARGIN = { l: 44, r: 8, t: 24, b: 34, autoexpand: false };

export class Curve {
  /** @type {CurvePanel | null} */
  curve = null;
  /** The values of k at the plot's edges. @type {Pair} */
  range = [0, 1];
  width = 1;

  /**
   * `onPick` gets the k under the pointer while it is pressed, and `onDone` its release.
   * @param {Parts} part
   * @param {(k: number) => void} onPick
   * @param {() => void} onDone
   */
  constructor(part, onPick, onDone) {
    this.part = part;
    /** @param {number} x */
    const pick = (x) => {
      const [low, high] = this.range;
      const k = Math.round(low + ((x - MARGIN.l) / this.width) * (high - low));
      onPick(Math.min(Math.max(k, 1), present(this.curve).readings.length));
    };
    draggable(part.curve, (start, { pointerType }) => {
      if (!this.curve?.figure) return null;
      const finger = pointerType === "touch"; // It may only mean to scroll.
      if (!finger) pick(start[0]);
      /** @param {Pair} place */
      const move = ([x, y]) => {
        const isSideways = Math.abs(x - start[0]) > Math.abs(y - start[1]);
        if (!finger || isSideways) pick(x);
      };
      /** @type {Gesture["end"]} */
      const end = (_place, moved) => {
        if (!moved) pick(start[0]);
        onDone();
      };
      return { move, end };
    });
  }

  /**
   * @param {CurvePanel} curve
   * @param {Theme} theme
   */
  draw(curve, theme) {
    const { part } = this;
    this.curve = curve;
    part.curve.hidden = !curve.figure;
    if (!curve.figure) return;
    /** @type {Plotly.Figure} */
    const { data, layout } = JSON.parse(curve.figure);
    const { clientWidth: width, clientHeight: height } = part.curve;
    this.range = [...layout.xaxis.range];
    this.width = width - MARGIN.l - MARGIN.r;
    layout.xaxis.automargin = false;
    layout.yaxis.automargin = false;
    delete layout.yaxis.title; // The reading above the curve names it.
    Object.assign(layout.legend, { font: { size: width < 360 ? 10 : 12 }, xref: "container", yref: "container", yanchor: "top" });
    const font = { color: theme.ink, family: theme.font, size: 11 };
    Plotly.react(part.curvePlot, data, { ...layout, width, height, margin: MARGIN, font }, { staticPlot: true });
    Object.assign(part.cursor.style, { top: `${MARGIN.t}px`, bottom: `${MARGIN.b}px` });
  }

  /** On the page the curve is small, and has no room for its axis's title. A picture of it has both. */
  pictureLayout() {
    return { ...JSON.parse(present(present(this.curve).figure)).layout, width: 640, height: 400 };
  }

  /** @param {number} k */
  mark(k) {
    const { part } = this;
    const curve = present(this.curve);
    part.reading.textContent = curve.problem ?? curve.readings[k - 1] ?? `The curve ends at k = ${curve.readings.length}`;
    part.reading.classList.toggle("kv-problem", !curve.figure);
    part.cursor.hidden = !curve.readings?.[k - 1];
    if (part.cursor.hidden) return;
    const [low, high] = this.range;
    part.cursor.style.transform = `translateX(${MARGIN.l + ((k - low) / (high - low)) * this.width}px)`;
  }
}
