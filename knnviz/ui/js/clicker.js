/**
 * Back and Next for a slider, on Page Up and Page Down too, as a clicker sends. They move the slider itself, here in
 * the browser, so presses that come faster than the server's answers all count.
 */

import { html } from "../../map/js/dom.js";

/** @import { ClickerData } from "../../map/js/messages.js" */

const BUTTONS = [
  { label: "Back", key: "PageUp", arrow: "ArrowLeft", title: "Or Page Up, as a clicker sends." },
  { label: "Next", key: "PageDown", arrow: "ArrowRight", title: "Or Page Down." },
];

export class Clicker {
  closing = new AbortController();
  slider = "";

  /** @param {HTMLElement} parent */
  constructor(parent) {
    const buttons = BUTTONS.map(({ label, arrow, title }) => Object.assign(html("button", { title }, label), { onclick: () => this.press(arrow) }));
    this.root = html("div", { class: "kv kv-clicker" }, ...buttons);
    parent.append(this.root);
    // Before the slider hears it, which would jump several steps.
    document.addEventListener("keydown", (event) => this.onKey(event), { capture: true, signal: this.closing.signal });
  }

  /** @param {ClickerData} data */
  show({ slider }) {
    this.slider = slider;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const button = BUTTONS.find(({ key }) => key === event.key);
    if (!button || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    event.stopPropagation();
    this.press(button.arrow);
  }

  /** @param {string} key */
  press(key) {
    const input = document.querySelector(`.st-key-${this.slider} input`);
    for (const type of ["keydown", "keyup"]) input?.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true }));
  }

  close() {
    this.closing.abort();
    this.root.remove();
  }
}
