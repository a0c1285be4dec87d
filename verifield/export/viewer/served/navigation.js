// Moving between screens, and telling them that the server's documents have changed.

import { link, replaceAddress } from "../ui/address.js";

const changes = new EventTarget();
let route;

export function onGo(handler) {
  route = handler;
  addEventListener("hashchange", handler);
}

/** Resolves once the screen is there. */
export function go(place, { replace = false } = {}) {
  if (replace) replaceAddress(place);
  else history.pushState(null, "", link(place));
  return route();
}

export const onChange = (handler) => changes.addEventListener("change", handler);

export const changed = () => changes.dispatchEvent(new Event("change"));
