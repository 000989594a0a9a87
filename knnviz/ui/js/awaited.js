/** A progress bar for work in the background. Asking keeps that work going, and the page runs again as results come. */

import { html } from "../../map/js/dom.js";

/** @import { AwaitedData, Trigger } from "../../map/js/messages.js" */

const RETRY_MILLISECONDS = 2000;

export class Awaited {
  /** @type {AwaitedData | null} */
  data = null;
  /** @type {Trigger} */
  report = () => {};
  /** When the page was last asked to run for this data. */
  askedAt = -Infinity;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.label = html("span");
    this.bar = html("progress", { value: 0 });
    this.root = html("label", { class: "kv kv-awaited" }, this.label, this.bar);
    parent.append(this.root);
  }

  /**
   * @param {AwaitedData} data
   * @param {Trigger} report
   */
  show(data, report) {
    const isFirst = this.data === null;
    if (data.token !== this.data?.token || data.steps !== this.data.steps) this.askedAt = -Infinity;
    Object.assign(this, { data, report });
    this.label.textContent = data.doing;
    if (isFirst) this.follow();
  }

  async follow() {
    while (this.data) {
      const { token, steps } = this.data;
      const reply = await fetch(new URL(`../../wait/${token}`, import.meta.url), { method: "POST" }).catch(() => null);
      /** @type {{done: number, of: number, goesOn: boolean} | null} */
      const state = reply?.ok ? await reply.json().catch(() => null) : null;
      if (token !== this.data?.token) continue;
      if (!state) {
        await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
        continue;
      }
      Object.assign(this.bar, { max: state.of, value: state.done });
      const hasNews = state.done >= steps || !state.goesOn;
      // A new run would stop the one that is answering the person.
      const isIdle = document.querySelector('[data-test-script-state="notRunning"]') !== null;
      if (hasNews && isIdle && steps === this.data.steps && performance.now() - this.askedAt > RETRY_MILLISECONDS) {
        this.askedAt = performance.now();
        this.report("rerun", Date.now());
      }
    }
  }

  close() {
    this.data = null;
    this.root.remove();
  }
}
