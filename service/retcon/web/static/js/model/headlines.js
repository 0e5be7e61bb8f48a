/** An entry in a few words, for the eye that runs down the story. Its `text` has the rest. */

import { spoken } from "../lib/words.js";

/** @import { NameOf } from "./names.js" */

const ANSWERS = new Map([
  ["roll_with", "rolls with the blow"],
  ["take", "takes the blow"],
  ["push", "tries to push on"],
  ["stay_down", "stays down"],
]);

/** @type {ReadonlyMap<string, (who: string, command: Command) => string>} */
const BY_COMMAND = new Map([
  ["declare_attack", (who) => `${who} attacks`],
  ["respond", (who, { choice }) => `${who} ${ANSWERS.get(choice) ?? "defends"}`],
  ["set_dodge", (who) => `${who} dodges`],
  ["break_free", (who) => `${who} struggles`],
  ["act", (who) => `${who} acts`],
  ["set_reaction", (who) => `${who}'s reaction is set`],
  ["add_combatant", (who) => `${who} joins`],
  ["update_combatant", (who) => `${who}'s sheet is corrected`],
  ["remove_combatant", (who) => `${who} leaves`],
  ["apply_damage", (who) => `${who} is hurt`],
  ["heal", (who) => `${who} is healed`],
  ["set_track", (who) => `${who}'s track is set`],
  ["add_effect", (who) => `${who} comes under an effect`],
  ["remove_effect", (who) => `${who}'s effect ends`],
  ["set_condition", (who) => `${who}'s condition is set`],
  ["update_encounter", () => "The settings change"],
  ["end_encounter", () => "The fight ends"],
]);

const BY_KIND = new Map([
  ["create", "The fight begins"],
  ["reseed", "New dice"],
  ["seal", "The log is sealed"],
]);

/**
 * @param {Entry} entry
 * @param {NameOf} nameOf
 */
export function headline({ kind = "command", command = { type: "" }, events = [] }, nameOf) {
  if (kind !== "command") return BY_KIND.get(kind) ?? spoken(kind);
  if (command.type === "advance_tick") {
    const turn = events.findLast((event) => event.type === "turn_started");
    return turn ? `${nameOf(turn.combatant)}'s turn` : "The clock stops";
  }
  const outcomes = events.filter((event) => event.type === "attack_hit" || event.type === "attack_missed");
  const [first] = outcomes;
  if (first) {
    const hits = outcomes.filter((event) => event.type === "attack_hit");
    const targets = new Set(
      (hits.length ? hits : outcomes).map((event) => (event.target ? nameOf(event.target) : "someone")),
    );
    return `${nameOf(first.attacker)} ${hits.length ? "hits" : "misses"} ${[...targets].join(", ")}`;
  }
  const who = nameOf(
    "attacker" in command ? command.attacker : (command.combatant ?? command.target ?? events[0]?.combatant),
  );
  return BY_COMMAND.get(command.type)?.(who, command) ?? spoken(command.type);
}
