/** Entering a key or a token. It is tried before it is kept, and it is never put in an address. */

import { readAddress } from "../api/address.js";
import { Client, Refusal, ROOT } from "../api/client.js";
import { forget, HOME, isTicket, remember } from "../api/credentials.js";
import { h, patch } from "../lib/dom.js";
import { Attempt, refusalNote } from "../views/parts.js";
import { Dialog, dialogBody } from "./dialog.js";

/**
 * @param {string} [why]
 */
export function openSignIn(why = "This link only reads. To take part, enter a token or the key.") {
  const dialog = new Dialog("Sign in");
  const secret = secretField();
  dialog.open(
    () => [dialogBody(h("p", {}, why), secret.render(), whereToGetOne()), dialog.footer("Sign in")],
    () => joinFight(secret.read()),
  );
}

/**
 * The same, for a page that has nothing else to show.
 * @param {(secret: string) => Promise<unknown>} [use]
 */
export function signInForm(use = joinFight) {
  const secret = secretField();
  const attempt = new Attempt(draw);
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    attempt.run(() => use(secret.read()));
  };
  const form = h("form", { class: "stack", onsubmit });
  function draw() {
    patch(
      form,
      secret.render(),
      refusalNote(attempt.refusal),
      h("button", { type: "submit", class: "primary" }, "Sign in"),
      whereToGetOne(),
    );
  }
  draw();
  return form;
}

export function signOut() {
  const { place, ticket } = readAddress();
  forget(place);
  forget(HOME);
  if (ticket) location.reload();
  else location.assign(ROOT);
}

/** @param {string} secret */
async function joinFight(secret) {
  const { id, place } = readAddress();
  if (isTicket(secret))
    throw new Refusal({ code: "forbidden", detail: "This is a ticket, which only reads. A token starts with rt_." });
  await new Client(secret).get(`v1/encounters/${id}`);
  remember(place, secret);
  location.reload();
}

function whereToGetOne() {
  const key = [h("code", {}, "retcon serve"), " says where the key is when it starts."];
  return h("p", { class: "muted" }, "A player gets a token from the GM. ", key);
}

/** The input has no name, so no form could ever submit it. */
function secretField() {
  let typed = "";
  return {
    read() {
      if (!typed.trim()) throw new Refusal({ code: "invalid", detail: "Enter a key or a token." });
      return typed.trim();
    },
    render() {
      /** @param {{target: HTMLInputElement}} event */
      const oninput = (event) => {
        typed = event.target.value;
      };
      return h(
        "div",
        { class: "field" },
        h("label", { for: "secret" }, "Key or token"),
        h("input", {
          id: "secret",
          type: "password",
          autocomplete: "off",
          value: typed,
          oninput,
          "aria-describedby": "secret-note",
        }),
        h("small", { id: "secret-note" }, "It stays in this tab, and is forgotten when the tab closes."),
      );
    },
  };
}
