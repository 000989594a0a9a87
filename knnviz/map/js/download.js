/** Pictures to take away, as SVG or as PNG. */

import { html, marker, svg } from "./dom.js";
import { present } from "./present.js";
import { boxOf } from "./regions.js";
import { legendStyles, rampColours } from "./skeleton.js";

/** @import { Attributes, Theme } from "./dom.js" */
/** @import { NeighborMap } from "./map.js" */
/** @import { Scene } from "./messages.js" */

const PNG_SCALE = 2;
const LINE = 22;
const INDENT = 56;
const FONT = "Arial, Helvetica, sans-serif";

/**
 * @param {string} name
 * @param {() => Promise<SVGSVGElement>} picture
 */
export function downloadButtons(name, picture) {
  return ["png", "svg"].map((format) => {
    const label = `Download the ${name.replaceAll("_", " ")} as ${format.toUpperCase()}`;
    const button = html("button", { title: label, "aria-label": label }, format.toUpperCase());
    button.onclick = async () => {
      const drawing = new Blob([new XMLSerializer().serializeToString(await picture())], { type: "image/svg+xml" });
      save(format === "svg" ? drawing : await toPng(drawing), `${name}.${format}`);
    };
    return button;
  });
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: `knnviz-${name}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {Blob} drawing */
async function toPng(drawing) {
  const image = html("img", { src: URL.createObjectURL(drawing) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  present(canvas.getContext("2d")).drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

/**
 * A picture cannot use the page's own font, so it is laid out afresh in one that it can. Otherwise text is cut off.
 * @param {HTMLElement} plot
 * @param {object} [changes] to its layout
 */
async function plotlySvg(plot, changes) {
  const { data, layout } = /** @type {HTMLElement & Plotly.Figure} */ (plot);
  const figure = structuredClone({ data, layout: { ...layout, font: { ...layout.font, family: FONT }, ...changes } });
  const size = { width: figure.layout.width ?? plot.clientWidth, height: figure.layout.height ?? plot.clientHeight };
  const text = await Plotly.toImage(figure, { format: "svg", ...size, imageDataOnly: true });
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

/**
 * @param {Theme} theme
 * @param {number} width
 * @param {number} height
 * @param {...Node} parts
 */
function onPaper(theme, width, height, ...parts) {
  const paper = svg("rect", { width, height, fill: theme.paper });
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT }, paper, ...parts);
}

/**
 * @param {HTMLElement} plot
 * @param {Theme} theme
 * @param {object} [changes] to its layout
 */
export async function figurePicture(plot, theme, changes) {
  const figure = await plotlySvg(plot, changes);
  return onPaper(theme, Number(figure.getAttribute("width")), Number(figure.getAttribute("height")), figure);
}

/**
 * The map with its regions, highlights, legend and vote.
 * @param {NeighborMap} map
 */
export async function mapPicture({ part, view, scene, theme, regions, k, neighborhood, colours }) {
  const hasAxes = scene.view !== "neighborhood";
  const [width, height] = hasAxes ? view.size : neighborhood.size;
  const margin = hasAxes ? view.margin : { l: 0, r: 0, t: 0, b: 0 };
  const area = { x: margin.l, y: margin.t, width, height };
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Attributes} [box]
   */
  const raster = (canvas, box = { width, height }) => svg("image", { ...box, href: canvas.toDataURL(), preserveAspectRatio: "none" });
  const under = svg("svg", area);
  if (!part.regions.hidden) under.append(raster(part.regions, boxOf(present(regions.painted), view)));
  if (!part.ground.hidden) under.append(raster(part.ground));
  const marks = Array.from(part.marks.children, (mark) => mark.cloneNode(true));
  const dots = part.dots.hidden ? [] : [raster(part.dots)];
  const over = svg("svg", area, ...(hasAxes ? [...dots, ...marks] : [...marks, ...dots]));
  const headings = [scene.title ?? "", `k = ${k}. ${part.name.textContent}. ${part.verdict.textContent}`];
  const heading = svg("g", {}, ...headings.map((words, line) => text(theme, INDENT, line, words)));
  const { items, lines } = legendPicture(scene, theme, width, colours.inView);
  const headerHeight = LINE * (lines + 1);
  const plot = svg("g", { transform: `translate(0,${headerHeight})` }, under, hasAxes ? await plotlySvg(part.plot) : "", over);
  const widest = INDENT + 7.5 * Math.max(...headings.map((words) => words.length));
  return onPaper(theme, Math.max(width + margin.l + margin.r, widest), headerHeight + height + margin.t + margin.b, heading, ...items, plot);
}

/**
 * @param {Theme} theme
 * @param {number} x
 * @param {number} line
 * @param {string} words
 */
const text = (theme, x, line, words) => svg("text", { x, y: LINE * line + 17, fill: theme.ink, "font-size": 14 }, words);

/**
 * @param {Scene} scene
 * @param {Theme} theme
 * @param {number} width
 * @param {number[]} [inView]
 */
function legendPicture(scene, theme, width, inView) {
  const ruler = Object.assign(present(new OffscreenCanvas(1, 1).getContext("2d")), { font: `14px ${FONT}` });
  /** @type {SVGElement[]} */
  const items = [];
  let x = INDENT;
  let line = 2;
  /** @type {(words: string, gap: number) => void} */
  const write = (words, gap) => {
    items.push(text(theme, x, line, words));
    x += ruler.measureText(words).width + gap;
  };
  if (scene.scale) {
    write(`${scene.scale[0]}: ${scene.scale[1]}`, 6);
    for (const fill of rampColours(scene)) {
      items.push(svg("rect", { x, y: LINE * line + 7, width: 2.5, height: 10, fill }));
      x += 2;
    }
    x += 6;
    write(scene.scale[2], 16);
  }
  for (const style of legendStyles(scene, inView).listed) {
    if (x + ruler.measureText(style.label).width > width) {
      x = INDENT;
      line++;
    }
    items.push(marker(style, x + 5, LINE * line + 12, 5));
    x += 15;
    write(style.label, 12);
  }
  return { items, lines: line };
}
