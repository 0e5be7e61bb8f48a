/** The ways to correct the past at one entry. Each is a form that makes one edit. */

import { CommandForm } from "../forms/command-form.js";
import { COMMANDS } from "../forms/commands.js";
import { Form } from "../forms/form.js";
import { field } from "../forms/kinds.js";
import { misreadDiceFields, tableDiceFields } from "../forms/rolls.js";
import { mergePatch, same } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { rollsIn } from "../model/story.js";

/** @import { Refusal } from "../api/client.js" */
/** @import { Peek } from "../forms/form.js" */
/** @import { Content } from "../lib/dom.js" */
/** @import { Fight } from "../model/fight.js" */

/** @typedef {{fight: Fight, entry: Entry, state: State, changed: () => void}} Spot `state` is from just before it. */

/**
 * @typedef {object} Way
 * @property {string} label
 * @property {(refusal: Refusal | null) => Content} render
 * @property {() => Json[]} edits none, while nothing has been changed
 */

/**
 * Edits name entries by origin, which stays good if someone else's retcon lands first.
 * @param {Spot} spot
 * @returns {Way[]}
 */
export function waysAt(spot) {
  const { kind, command } = spot.entry;
  const isStep = command?.type === "advance_tick";
  const ownWays =
    kind === "command" ? [isStep ? null : change(spot), correctDice(spot), isStep ? null : drop(spot)] : [];
  return [
    ...ownWays.filter((way) => way !== null),
    ...(kind === "command" ? [insert(spot), correctSheet(spot)] : [correctSheet(spot), insert(spot)]),
  ];
}

const INSERTABLE = [...COMMANDS.keys()].filter((type) => type !== "advance_tick" && type !== "respond");

/** @param {Spot} spot @returns {Way} */
function change({ fight, entry, state, changed }) {
  const recorded = entry.command ?? { type: "" };
  const types = recorded.type === "respond" ? ["respond"] : INSERTABLE;
  const form = new CommandForm(fight, recorded, { state: () => state, types, changed, recorded: true });
  return { label: "Change it", render: (refusal) => form.render(refusal), edits: () => amendment(entry, form.read()) };
}

/** @param {Spot} spot @returns {Way | null} */
function correctDice({ fight, entry, state, changed }) {
  const base = entry.command ?? { type: "" };
  const made = rollsIn(entry).filter(({ faces }) => faces.length);
  /** @param {Peek} peek */
  const fieldsOf = (peek) => {
    const setting = { fight, state, base, peek, who: undefined };
    return [...misreadDiceFields(setting, made), ...tableDiceFields(setting, "Rolls that it did not make", made)];
  };
  if (!made.length) return null;
  const form = new Form(base, fieldsOf, changed);
  form.showsChanges = true;
  return {
    label: "Correct a die",
    render: (refusal) => [
      hint("Give the faces as they really fell. A corrected roll is marked as a table die."),
      form.render(refusal),
    ],
    edits: () => amendment(entry, form.read()),
  };
}

/** @param {Spot} spot @returns {Way} */
function drop({ entry }) {
  return {
    label: "Drop it",
    render: () => hint("The fight is judged again as if this had never been done."),
    edits: () => [{ op: "drop", origin: entry.origin }],
  };
}

/** @param {Spot} spot @returns {Way} */
function insert(spot) {
  const start = { type: "set_dodge" };
  return { label: "Insert a command", ...insertion(spot, start, INSERTABLE, ["before", "after"]) };
}

/** @param {Spot} spot @returns {Way} */
function correctSheet(spot) {
  const way = insertion(spot, { type: "update_combatant" }, ["update_combatant"], ["start", "before"]);
  return {
    label: "Correct a sheet",
    render: (refusal) => [way.render(refusal), hint("Fill in only what was wrong.")],
    edits: () => way.edits().filter(({ command }) => command.patch),
  };
}

const PLACES = {
  start: "From the start of the fight",
  before: "Just before this entry",
  after: "Just after this entry",
};

/**
 * @param {Spot} spot
 * @param {Command} start
 * @param {readonly string[]} types
 * @param {readonly (keyof typeof PLACES)[]} places
 * @returns {Omit<Way, "label">}
 */
function insertion({ fight, entry, state, changed }, start, types, places) {
  const { moments } = fight.story;
  const earlier = moments.findLast(
    ({ version, kind }) => version < entry.version && (kind === "command" || kind === "create"),
  );
  const anchors = { start: moments[0], before: earlier, after: entry };
  const open = earlier ? places : /** @type {const} */ (["start"]);
  const options = open.map((place) => /** @type {const} */ ([anchors[place]?.origin ?? "", PLACES[place]]));
  const where = new Form(
    {},
    () => [field("choice", "origin", { label: "When", options, fallback: options[0]?.[0] })],
    changed,
  );
  const form = new CommandForm(fight, start, { state: () => state, types, changed });
  return {
    render: (refusal) => h("div", { class: "stack" }, where.render(), form.render(refusal)),
    edits: () => [{ op: "insert", ...where.read(), command: form.read() }],
  };
}

/**
 * @param {Entry} entry
 * @param {Command} command as it should have been
 */
function amendment({ origin, command: recorded = { type: "" } }, command) {
  if (same(recorded, command)) return [];
  // A merge patch of a merge patch could not tell a null that deletes from one that is kept.
  if (command.type !== recorded.type || "patch" in command) return [{ op: "replace", origin, command }];
  return [{ op: "amend", origin, patch: mergePatch(recorded, command) }];
}

/** @param {string} text */
const hint = (text) => h("p", { class: "muted" }, text);
