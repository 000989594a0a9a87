/** Questions to Python, and the answers that `wire.py` packs. */

// Rides out a dropped connection.
const RETRY = { tries: 20, milliseconds: 500 };

/** @typedef {(question: {ask: string}) => Promise<any>} Ask */

/** @param {ArrayBuffer} buffer */
export function unpack(buffer) {
  const start = 8 + new DataView(buffer).getUint32(0, true);
  const [fields, places] = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, start - 8)));
  for (const [name, [type, offset, length]] of Object.entries(places)) {
    fields[name] = new globalThis[type](buffer, start + offset, length);
  }
  return fields;
}

/** @param {URL} url @returns {Ask} */
export function askOver(url) {
  return async (question) => {
    const send = (tries) =>
      fetch(url, { method: "POST", body: JSON.stringify(question) }).catch(async () => {
        if (!tries) throw new Error("The server is not answering. The map will work again when it does.");
        await new Promise((resume) => setTimeout(resume, RETRY.milliseconds));
        return send(tries - 1);
      });
    const response = await send(RETRY.tries);
    if (!response.ok) throw new Error(await response.text());
    return unpack(await response.arrayBuffer());
  };
}

/** Wraps `job` so that one call runs at a time. Calls made meanwhile collapse into one more run. */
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
