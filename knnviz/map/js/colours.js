/** Keeps the rows' colours and the legend in step with k and with what is in view. */

import { legend } from "./skeleton.js";

/** @import { NeighborMap } from "./map.js" */

const FEW_CLASSES = 5;

export class Colours {
  /** The places in the palette that the legend lists, if not all. @type {number[] | undefined} */
  inView;
  /** The k and the number of pages that the colours stand for, where they show right and wrong. */
  outcomesOf = "";

  /** @param {NeighborMap} map */
  constructor(map) {
    this.map = map;
  }

  /** For a new scene. */
  restart() {
    const { scene, part } = this.map;
    scene.palette ??= scene.styles;
    scene.colour ??= scene.style;
    this.outcomesOf = "";
    this.inView = undefined;
    part.legend.replaceChildren(...legend(scene));
  }

  /** @param {number} row */
  lookOf(row) {
    const { palette, colour } = this.map.scene;
    return palette[colour[row]];
  }

  /**
   * Of many classes, list only those of these rows, which come nearest first.
   * @param {Iterable<number>} rows
   */
  listOnly(rows) {
    const { scene, part } = this.map;
    if (scene.scale || scene.palette.length <= FEW_CLASSES) return;
    const inView = [...new Set(Array.from(rows, (row) => scene.colour[row]))];
    if (`${inView}` !== `${this.inView}`) part.legend.replaceChildren(...legend(scene, inView));
    this.inView = inView;
  }

  /** Bring the colours of right and wrong up to date. Returns whether they changed. */
  followK() {
    const { scene, links, k } = this.map;
    const wanted = `${k} ${links.pages.length}`;
    if (!scene.coloursFollowK || this.outcomesOf === wanted) return false;
    this.outcomesOf = wanted;
    scene.colour = links.outcomes(scene, k);
    return true;
  }
}
