/** What a review page's address says, and which credential goes with it. */

import { HOME, recall } from "./credentials.js";

export function readAddress() {
  const query = new URLSearchParams(location.search);
  const [id, ticket, at] = [location.pathname.split("/").at(-1) ?? "", query.get("ticket"), Number(query.get("at"))];
  // A GM who opens a player's link must see the player's view, so a ticket outranks what was entered elsewhere.
  const place = `${id}:${ticket ?? ""}`;
  const secret = recall(place) ?? ticket ?? recall(HOME);
  return { id, ticket, place, secret, at: Number.isSafeInteger(at) && at > 0 ? at : null, view: query.get("view") };
}

/**
 * This page's address, with those parameters set or, where null, taken away.
 * @param {{at?: number | null, view?: string | null, ticket?: string | null}} parameters
 */
export function addressWith(parameters) {
  const address = new URL(location.href);
  address.hash = "";
  for (const [name, value] of Object.entries(parameters)) {
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, String(value));
  }
  return address.href;
}
