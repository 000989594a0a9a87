/** Building elements. Text always goes in as text, never as markup. */

/** @import { Look } from "./messages.js" */

/** @typedef {Record<string, string | number | boolean>} Attributes */
/** @typedef {{ink: string, paper: string, accent: string, font: string}} Theme */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Set an element's text, sparing the page a layout where it has not changed.
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** The outlines of Plotly's marker symbols, at radius 1. @type {Record<string, string>} */
const OUTLINES = {
  circle: "M1,0A1,1 0 1,1 -1,0A1,1 0 1,1 1,0Z",
  square: "M1,1H-1V-1H1Z",
  "triangle-up": "M-1.15,.5H1.15L0,-1Z",
  diamond: "M1.3,0L0,1.3L-1.3,0L0,-1.3Z",
  cross: "M1.2,.4H.4V1.2H-.4V.4H-1.2V-.4H-.4V-1.2H.4V-.4H1.2Z",
  "triangle-down": "M-1.15,-.5H1.15L0,1Z",
  x: "M0,.57l.57,.57l.57,-.57l-.57,-.57l.57,-.57l-.57,-.57l-.57,.57l-.57,-.57l-.57,.57l.57,.57l-.57,.57l.57,.57Z",
  star: "M.22,-.31H.95L.36,.12L.59,.81L0,.38L-.59,.81L-.36,.12L-.95,-.31H-.22L0,-1Z",
};

/** @param {string} symbol */
export const outline = (symbol) => OUTLINES[symbol.replace("-open", "")];
/** @param {string} symbol */
export const isOpen = (symbol) => symbol.endsWith("-open");

/**
 * @param {Look} look
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {Attributes} [attributes]
 */
export function marker({ colour, symbol }, x, y, radius, attributes = {}) {
  /** @type {Attributes} */
  const paint = isOpen(symbol) ? { fill: "none", stroke: colour, "stroke-width": 1.5 / radius } : { fill: colour };
  return svg("path", { d: outline(symbol), transform: `translate(${x},${y}) scale(${radius})`, ...paint, ...attributes });
}

/**
 * A marker that sits in a line of text.
 * @param {Look} style
 */
export const swatch = (style) => svg("svg", { class: "kv-swatch", viewBox: "-7 -7 14 14", "aria-hidden": true }, marker(style, 0, 0, 5));

/**
 * The page's colours and font, as the element sees them.
 * @param {Element} element
 * @returns {Theme}
 */
export function themeOf(element) {
  const style = getComputedStyle(element);
  /** @param {string} name */
  const colour = (name) => style.getPropertyValue(name).trim();
  return { ink: style.color, paper: colour("--kv-paper"), accent: colour("--kv-accent"), font: style.fontFamily };
}
