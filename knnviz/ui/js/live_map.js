/** The map in the dashboard. Its questions and its edits both travel over HTTP, so no rerun can lose one. */

import { NeighborMap } from "../../map/js/map.js";
import { Outbox } from "../../map/js/outbox.js";
import { askOver } from "../../map/js/wire.js";
import { reruns } from "./page.js";

/** @import { Edit, MapData, Message, Reply, Snapshot } from "../../map/js/messages.js" */

// The settings that need a new map.
const LOOKS = ["colour", "mistakes", "same"];

// These outlive a map, so that edits still arrive after its page has been left.
/** @type {Outbox} */
let outbox;
/** What Python last sent with the page. @type {MapData} */
let page;
/** @type {NeighborMap} */
let map;

/** @param {Snapshot | undefined} snapshot */
const ownerOf = (snapshot) => snapshot?.workspace.split(".")[0];

/** @param {HTMLElement} parent */
export function newMap(parent) {
  const made = new NeighborMap(parent);
  made.send = (edit) => outbox.send({ ...edit, workspace: made.workspace });
  return made;
}

/**
 * @param {NeighborMap} mountedMap
 * @param {MapData} data
 */
export function showMap(mountedMap, data) {
  if (ownerOf(data) !== ownerOf(page)) outbox = new Outbox(post, onReply); // The server has started afresh.
  map = mountedMap;
  page = data;
  const applied = outbox.appliedIn(data);
  const isBehind = data.workspace === map.workspace && applied < outbox.applied;
  const state = isBehind ? map.state : outbox.settingsAfter(data);
  const address = new URL(`../../ask/${data.token}`, import.meta.url);
  const ask = askOver(address, map.closing.signal, (problem) => mountedMap.panel.showProblem(problem));
  map.show({ token: data.token, workspace: data.workspace, state, pad: data.pad, applied }, ask);
}

/**
 * @param {Message} message
 * @returns {Promise<Reply | null>}
 */
async function post(message) {
  const response = await fetch(new URL(`../../edit/${page.session}`, import.meta.url), { method: "POST", body: JSON.stringify(message) });
  // An edit that was refused would be refused again. Any other failure passes, as the page gets a new session.
  if ([400, 413, 500].includes(response.status)) {
    return { ...page, applied: { [message.sender]: message.edits.at(-1)?.number }, problem: await response.text() };
  }
  return response.ok ? response.json() : null;
}

/**
 * @param {Reply} reply
 * @param {Edit[]} edits
 */
function onReply(reply, edits) {
  const isNews = outbox.appliedIn(reply) > outbox.appliedIn(page);
  if (isNews && reply.workspace === map.workspace) map.follow(outbox.settingsAfter(reply));
  map.showRefusal(reply.problem);
  const onlyTheMapShowsIt = map.part.root.isConnected && !edits.some(({ stroke, settings = {} }) => stroke || LOOKS.some((name) => name in settings));
  reruns[onlyTheMapShowsIt ? "address" : "page"]();
}
