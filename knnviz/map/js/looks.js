/** The menus that colour the rows and limit their neighbours. Either choice makes Python build a new map. */

import { html } from "./dom.js";

/** @import { NeighborMap } from "./map.js" */
/** @import { Looks, Scene } from "./messages.js" */
/** @import { Parts } from "./skeleton.js" */

/** @typedef {[label: string, looks: Partial<Looks> & {in_fold?: null}, isChosen: boolean]} Choice */

/**
 * @param {NeighborMap} map
 * @param {HTMLSelectElement} menu
 * @param {Choice[]} choices
 */
function offer(map, menu, choices) {
  menu.hidden = choices.length < 2;
  menu.replaceChildren(...choices.map(([label]) => html("option", {}, label)));
  menu.selectedIndex = Math.max(choices.findIndex(([, , isChosen]) => isChosen), 0);
  menu.onchange = () => map.send({ settings: choices[menu.selectedIndex][1] });
}

/**
 * @param {NeighborMap} map
 * @param {Parts} part
 * @param {Scene} scene
 */
export function offerLooks(map, part, { offered, looks, target, fold }) {
  if (!offered || !looks || map.pad.settings) {
    for (const menu of [part.colour, part.same]) menu.hidden = true;
    return;
  }
  /** @type {Choice[]} */
  const mistakes = target === null ? [] : [["Colour: right or wrong", { colour: null, mistakes: true }, looks.mistakes]];
  offer(map, part.colour, [
    [target === null ? "Colour: none" : `Colour: ${target}`, { colour: null, mistakes: false }, false],
    ...mistakes,
    ...offered.colour.map(/** @returns {Choice} */ (name) => [`Colour: ${name}`, { colour: name, mistakes: false }, name === looks.colour]),
  ]);
  /** @type {Choice[]} */
  const inFold = fold ? [[`Outside its fold, for ${fold.name}`, { same: null }, true]] : [];
  offer(map, part.same, [
    ["Among all rows", { same: null, in_fold: null }, false],
    ...inFold,
    ...offered.same.map(/** @returns {Choice} */ (name) => [`With the same ${name}`, { same: name }, name === looks.same]),
  ]);
}
