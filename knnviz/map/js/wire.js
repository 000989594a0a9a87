/** Questions to Python, and the answers that `wire.py` packs. */

/** @import { Answers, Ask, Questions } from "./messages.js" */

// Rides out a dropped connection.
const RETRY = { quietly: 6, milliseconds: 500 };

const ARRAYS = { Float64Array, Int32Array, Uint16Array, Uint8Array };

/**
 * @param {ArrayBuffer} buffer
 * @returns {unknown} one of the `Answers`, which only the asker can tell apart
 */
export function unpack(buffer) {
  const start = 8 + new DataView(buffer).getUint32(0, true);
  /** @type {[object, Record<string, [type: keyof typeof ARRAYS, offset: number, length: number]>]} */
  const [fields, places] = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, start - 8)));
  for (const [name, [type, offset, length]] of Object.entries(places)) {
    Object.assign(fields, { [name]: new ARRAYS[type](buffer, start + offset, length) });
  }
  return fields;
}

/**
 * A question is asked again until it is answered, for as long as `signal` allows.
 * @param {URL} url
 * @param {AbortSignal} signal
 * @param {(problem: string) => void} onSilence
 * @returns {Ask}
 */
export function askOver(url, signal, onSilence) {
  /**
   * @template {keyof Questions} Kind
   * @param {{ask: Kind}} question
   */
  return async (question) => {
    for (let tries = 1; ; tries++) {
      signal.throwIfAborted();
      const reply = await fetch(url, { method: "POST", body: JSON.stringify(question) })
        .then(async (response) => ({ ok: response.ok, status: response.status, body: await response.arrayBuffer() }))
        .catch(() => null);
      if (reply?.ok) return /** @type {Answers[Kind]} */ (unpack(reply.body));
      // A proxy answers with 502 to 504 while the server is away.
      if (reply && reply.status < 502) throw new Error(new TextDecoder().decode(reply.body));
      if (tries === RETRY.quietly) onSilence("The server is not answering. The map will work again when it does.");
      await new Promise((resume) => setTimeout(resume, RETRY.milliseconds));
    }
  };
}

/**
 * Wraps `job` so that one call runs at a time. Calls made meanwhile collapse into one more run.
 * @param {() => Promise<void>} job
 */
export function oneAtATime(job) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}

/**
 * What to tell the visitor when a question fails.
 * @param {unknown} error
 */
export const problemOf = (error) => (error instanceof Error ? error.message : String(error));
