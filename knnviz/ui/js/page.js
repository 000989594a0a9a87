/** What Streamlit's page needs besides: to run again when asked or reconnected, and a history of pages only. */

import { present } from "../../map/js/present.js";

/** Each makes Streamlit run again: the whole page, or only the part that writes the address. */
export const reruns = { page: () => {}, address: () => {} };

let watching = false;

export function watchPage() {
  if (watching) return;
  watching = true;
  rerunOnReconnection();
  keepSettingsOutOfHistory();
}

/** After a long outage the server has a new session, in which no button works until the page has run. */
function rerunOnReconnection() {
  const app = present(document.querySelector('[data-testid="stApp"]'));
  const name = "data-test-connection-state";
  const observer = new MutationObserver(() => {
    if (app.getAttribute(name) === "CONNECTED") reruns.page();
  });
  observer.observe(app, { attributeFilter: [name] });
}

/** Streamlit adds an entry whenever the address changes. Only another page or another lesson deserves one. */
function keepSettingsOutOfHistory() {
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const from = new URL(location.href);
    const to = new URL(address ?? "", location.href);
    const lesson = from.searchParams.get("lesson");
    const leaves = from.pathname !== to.pathname || (lesson !== null && lesson !== to.searchParams.get("lesson"));
    if (leaves) push(state, title, address);
    else history.replaceState(state, title, address);
  };
}
