/** The combatants: their tracks as bars, and their conditions. */

import { classes, h } from "../lib/dom.js";
import { count, signed, spoken } from "../lib/words.js";
import { TRACKS } from "../model/series.js";
import { panel, tag } from "./parts.js";

const GRAVE = new Set(["unconscious", "collapsed", "comatose", "dead"]);
const HELPFUL = new Set(["dodging", "pushing"]);

/** @param {State} state */
export function combatantsView(state) {
  const sides = Map.groupBy(Object.entries(state.combatants), ([, each]) => each.side);
  const lists = [...sides].map(([side, members]) => [
    sides.size > 1 && h("h3", { class: "side" }, side ?? "No side"),
    h(
      "ul",
      { class: "cards" },
      members.map(([id, each]) => card(id, each, state.clock.turn?.combatant === id)),
    ),
  ]);
  return panel("Combatants", null, lists.length ? lists : h("p", { class: "muted" }, "Nobody is to be seen."));
}

/**
 * @param {string} id
 * @param {Combatant} combatant
 * @param {boolean} acting
 */
function card(id, combatant, acting) {
  const { name, health, penalty, entanglement, free_actions: free } = combatant;
  const down = health === "down" || health === "dead";
  return h(
    "li",
    { class: classes("card", acting && "acting", down && "down"), "data-key": id, "aria-label": name },
    h(
      "header",
      {},
      h("strong", {}, name),
      acting && tag("acting", "accent"),
      combatant.visibility === "hidden" && tag("hidden", "outline", "hidden"),
      h("span", { class: "health" }, health),
    ),
    TRACKS.map((track) => combatant[track] && bar(name, track, combatant[track])),
    h(
      "p",
      { class: "tags" },
      conditionTags(combatant.conditions),
      !!penalty && tag(`${signed(-penalty)} to rolls`, "outline"),
      !!entanglement && tag(`held by ${entanglement}`, "outline"),
      free !== undefined && tag(count(free, "Free Action"), "outline"),
    ),
  );
}

/** @param {readonly string[]} conditions */
export function conditionTags(conditions) {
  return conditions.map((each) => tag(each, GRAVE.has(each) ? "bad" : HELPFUL.has(each) ? "good" : "warn"));
}

/**
 * A bar shows what is left.
 * @param {string} owner
 * @param {TrackName} track
 * @param {Track} figures
 */
export function bar(owner, track, { max, taken }) {
  const left = max - taken;
  const meter = { role: "meter", "aria-label": `${owner}'s ${spoken(track)}`, "aria-valuetext": `${left} of ${max}` };
  return h(
    "div",
    { class: `track ${track}`, ...meter, "aria-valuenow": left, "aria-valuemin": 0, "aria-valuemax": max },
    h("span", { class: "name" }, spoken(track)),
    h("span", { class: "bar" }, h("span", { style: `width: ${(100 * left) / max}%` })),
    h("span", { class: "figure" }, h("b", {}, left), `/${max}`),
  );
}
