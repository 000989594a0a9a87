/** Edits on their way to the workspace. Each is sent again until Python says that it was applied. See `edits.py`. */

/** @import { Edit, Message, Reply, Settings, Snapshot } from "./messages.js" */

const RETRY_MILLISECONDS = 500;
const MOST_IN_A_MESSAGE = 20;

export class Outbox {
  sender = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** The number of the last edit made, and of the last one known to be applied. */
  count = 0;
  applied = 0;
  /** @type {Edit[]} */
  pending = [];
  sending = false;

  /**
   * @param {(message: Message) => Promise<Reply | null>} post delivers a message and gives the reply, or fails
   * @param {(reply: Reply, edits: Edit[]) => void} onReply
   */
  constructor(post, onReply) {
    this.post = post;
    this.onReply = onReply;
  }

  /**
   * Returns the edit's number.
   * @param {Omit<Edit, "number">} edit
   */
  send(edit) {
    this.count++;
    this.pending.push({ ...edit, number: this.count });
    this.flush();
    return this.count;
  }

  /**
   * The number of the last of our edits that a snapshot includes.
   * @param {Snapshot} snapshot
   */
  appliedIn(snapshot) {
    return snapshot.applied[this.sender] ?? 0;
  }

  /**
   * The settings that a snapshot will have once the edits still under way are applied.
   * @param {Snapshot} snapshot
   * @returns {Settings}
   */
  settingsAfter(snapshot) {
    const later = this.pending.filter(({ number, workspace }) => workspace === snapshot.workspace && number > this.appliedIn(snapshot));
    return Object.assign({}, snapshot.state, ...later.map(({ settings }) => settings));
  }

  async flush() {
    if (this.sending) return;
    this.sending = true;
    while (this.pending.length) {
      const edits = this.pending.slice(0, MOST_IN_A_MESSAGE);
      const reply = await this.post({ sender: this.sender, edits }).catch(() => null);
      if (reply) {
        this.pending.splice(0, edits.length);
        this.applied = this.appliedIn(reply);
        this.onReply(reply, edits);
      } else {
        await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
      }
    }
    this.sending = false;
  }
}
