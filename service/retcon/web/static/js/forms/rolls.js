/** Fields for the faces of dice that were thrown at the table. */

import { namer } from "../model/names.js";
import { rollLabel } from "../views/dice.js";
import { areaOf } from "./attacks.js";
import { field } from "./kinds.js";

/** @import { Setting } from "./kinds.js" */

const SAVES = ["save_hp", "save_wounds", "save_stun"];
const OF_AN_ATTACK = {
  heroic: ["hit", "damage", "hit_2", "entangle_hit", "entangle_hit_2", "entangle", ...SAVES],
  opposed: ["hit", "defense", "damage"],
};

/**
 * @param {Setting} setting
 * @param {string} group
 * @param {readonly Roll[]} [made] rolls that have a field already
 */
export function tableDiceFields(setting, group, made = []) {
  const nameOf = namer(setting.state, setting.fight.log);
  const names = new Set([...rollNames(setting), ...Object.keys(setting.base.rolls ?? {})]);
  return [...names]
    .filter((name) => !made.some((roll) => roll.name === name))
    .map((name) => field("faces", ["rolls", name], { label: rollLabel({ name }, nameOf), group }));
}

/**
 * The rolls that an entry made, each with the faces that it showed.
 * @param {Setting} setting
 * @param {readonly Roll[]} made
 */
export function misreadDiceFields({ state, fight }, made) {
  const nameOf = namer(state, fight.log);
  return made.map((roll) =>
    field("faces", ["rolls", roll.name], { label: `${rollLabel(roll, nameOf)} (${roll.dice})`, initial: roll.faces }),
  );
}

/**
 * The rolls that a command may come to make.
 * @param {Setting} setting
 * @returns {string[]}
 */
function rollNames(setting) {
  const { state, base } = setting;
  const [heroic, attack] = [state.ruleset === "heroic", OF_AN_ATTACK[state.ruleset]];
  /** @type {(names: string[], ids: string[] | null | undefined) => string[]} */
  const forEach = (names, ids) => ids?.flatMap((id) => names.map((name) => `${name}.${id}`)) ?? names;
  switch (base.type) {
    case "advance_tick":
      return ["initiative", ...(heroic ? ["stay_awake"] : [])].flatMap((name) =>
        forEach([name], Object.keys(state.combatants)),
      );
    case "declare_attack":
      return forEach(attack, areaOf(setting));
    case "respond": {
      if (state.awaiting?.kind === "push_on") return ["push"];
      const inArea = state.awaiting?.id?.split("/")[1]?.split(".")[1];
      return forEach(heroic ? SAVES : attack, inArea ? [inArea] : null);
    }
    case "apply_damage":
      return heroic ? SAVES : [];
    case "break_free":
      return ["break_free"];
    default:
      return [];
  }
}
