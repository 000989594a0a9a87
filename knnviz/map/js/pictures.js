/** Rows whose columns are pixels, as pictures. */

import { html } from "./dom.js";
import { present } from "./present.js";

/** @import { Listing } from "./messages.js" */

/** @type {WeakMap<Listing, {ink: string, strip: HTMLCanvasElement}>} */
const strips = new WeakMap();

/**
 * The row's picture and then each neighbour's, one below the other, in the colour of the text.
 * @param {Listing} listing
 * @param {string} ink
 */
function stripOf(listing, ink) {
  const known = strips.get(listing);
  if (known?.ink === ink) return known.strip;
  const side = present(listing.side);
  const shades = atob(present(listing.pictures));
  const strip = html("canvas", { width: side, height: shades.length / side });
  const context = present(strip.getContext("2d"));
  const image = context.createImageData(strip.width, strip.height);
  for (let i = 0; i < shades.length; i++) image.data[4 * i + 3] = shades.charCodeAt(i);
  context.putImageData(image, 0, 0);
  Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: ink });
  context.fillRect(0, 0, strip.width, strip.height);
  strips.set(listing, { ink, strip });
  return strip;
}

/**
 * Paint a neighbour's picture, or with the rank -1 the row's own, in a square.
 * @param {CanvasRenderingContext2D} context
 * @param {Listing} listing
 * @param {number} rank
 * @param {string} ink
 * @param {[left: number, top: number, size: number]} square
 */
export function paintPicture(context, listing, rank, ink, [left, top, size]) {
  const side = present(listing.side);
  context.imageSmoothingEnabled = size < 1.5 * side;
  context.drawImage(stripOf(listing, ink), 0, (rank + 1) * side, side, side, left, top, size, size);
}

/**
 * @param {Listing} listing
 * @param {number} rank
 * @param {string} ink
 */
export function pictureElement(listing, rank, ink) {
  const side = present(listing.side);
  const label = `${rank < 0 ? listing.name : listing.names[rank]} as a picture`;
  const canvas = html("canvas", { class: "kv-picture", width: side, height: side, role: "img", "aria-label": label });
  paintPicture(present(canvas.getContext("2d")), listing, rank, ink, [0, 0, side]);
  return canvas;
}
