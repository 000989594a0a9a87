/** The part of plotly.js that the scripts use. The page loads it as a global. */

declare namespace Plotly {
  interface Trace {
    type?: string;
    colorscale?: string | [number, string][];
    textfont?: object;
  }

  interface Axis {
    range: [number, number];
    automargin?: boolean;
    title?: object;
  }

  interface Figure {
    data: Trace[];
    layout: { xaxis: Axis; yaxis: Axis; legend: object; font?: object; hoverlabel?: object; dragmode?: "lasso"; width?: number; height?: number };
  }

  interface Point {
    x: unknown;
    y: unknown;
    customdata: unknown;
  }

  /** An element that has been drawn in. */
  interface Plot extends HTMLElement {
    on(name: "plotly_click", handler: (event: { points: Point[] }) => void): void;
    on(name: "plotly_selected", handler: (event?: { points: Point[]; lassoPoints?: object }) => void): void;
  }

  function react(element: HTMLElement, data: object[], layout: object, config: { staticPlot?: boolean; displayModeBar?: boolean }): Promise<Plot>;
  function purge(element: HTMLElement): void;
  function update(element: HTMLElement, data: object, layout: object, traces: number[]): Promise<Plot>;
  function toImage(figure: Figure, options: { format: "svg"; width: number; height: number; imageDataOnly: true }): Promise<string>;
  const Plots: { resize(element: HTMLElement): void };
  const Fx: { unhover(element: HTMLElement): void };
}
