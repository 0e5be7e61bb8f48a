/** Short ways to write down a field. */

import { spoken } from "../lib/words.js";

/** @import { Field } from "./field.js" */
/** @import { Peek } from "./form.js" */
/** @import { Fight } from "../model/fight.js" */

/**
 * What a command's fields are drawn from.
 * @typedef {object} Setting
 * @property {Fight} fight
 * @property {State} state the fight at the place of the command
 * @property {Command} base
 * @property {Peek} peek
 * @property {string | undefined} who the combatant to offer first
 */

/**
 * @param {Field["kind"]} kind
 * @param {string | Field["path"]} place
 * @param {Partial<Field>} [more]
 * @returns {Field}
 */
export function field(kind, place, more = {}) {
  const path = typeof place === "string" ? place.split(".") : place;
  return { kind, path, label: spoken(String(path.at(-1))), ...more };
}

/**
 * With a `blank`, which is the label of leaving it out, it is optional.
 * @param {string | Field["path"]} place
 * @param {readonly string[]} values
 * @param {Partial<Field> & {blank?: string}} [more]
 */
export function choice(place, values, { blank, ...more } = {}) {
  /** @type {[string, string][]} */
  const options = values.map((value) => [value, spoken(value)]);
  return field(
    "choice",
    place,
    blank ? { options: [["", blank], ...options], ...more } : { options, fallback: values[0], ...more },
  );
}

/**
 * @param {State} state
 * @returns {[string, string][]}
 */
export const roster = (state) => Object.entries(state.combatants).map(([id, { name }]) => [id, name]);

/**
 * The field for whoever gives a command, or has it done to them.
 * @param {Setting} setting
 * @param {string} [name]
 */
export function subject({ fight, state, who }, name = "combatant") {
  const options = roster(state).filter(([id]) => fight.seesAll || fight.commands(id));
  return field("choice", name, { options, fallback: who ?? options[0]?.[0] });
}

/**
 * The id that that field now holds.
 * @param {Setting} setting
 * @returns {string}
 */
export const subjectOf = (setting, name = "combatant") => setting.peek(name) ?? subject(setting, name).fallback ?? "";

/**
 * @param {string} group
 * @param {readonly Field[]} fields
 */
export const grouped = (group, fields) => fields.map((each) => ({ ...each, group }));
