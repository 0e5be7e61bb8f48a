/** The fields of an attack. */

import { valueAt } from "../lib/documents.js";
import { combatantIn } from "../model/names.js";
import { choice, field, grouped, roster, subject, subjectOf } from "./kinds.js";

/** @import { Setting } from "./kinds.js" */

/** @param {Setting} setting */
export function attackFields(setting) {
  const { fight, state, base, peek } = setting;
  const sheet = combatantIn(state, subjectOf(setting, "attacker"))?.sheet ?? {};
  const weapons = new Set([...Object.keys(sheet.attacks ?? {}), ...(sheet.weapons ?? []), ...fight.reference.weapons]);
  const several = field("check", "several", { label: "Several targets", steers: true, initial: "targets" in base });
  const heroic = state.ruleset === "heroic";
  return [
    subject(setting, "attacker"),
    choice("weapon", [...weapons], { blank: "Unarmed" }),
    ...targetFields(setting),
    field("whole", "modifier", { placeholder: "0" }),
    field("number", "distance", { label: `Distance (${peek("unit") || "ft"})` }),
    field("check", "unseen"),
    ...(areaOf(setting) || valueAt(sheet, ["attacks", peek("weapon"), "area"]) ? [several] : []),
    ...grouped("More about the attack", [
      ...(heroic ? HEROIC : OPPOSED),
      choice("unit", ["m"], {
        options: [
          ["", "Feet"],
          ["m", "Metres"],
        ],
        fallback: null,
      }),
      field("whole", "ticks"),
      ...(fight.seesAll ? [field("check", "out_of_turn")] : []),
    ]),
  ];
}

const HEROIC = [
  choice("mode", ["melee", "ranged", "entangle"], { blank: "The weapon's first" }),
  field("number", "extra_range", { label: "Extra range (ft)" }),
  field("check", "special", { label: "Special shot" }),
  field("check", "carrier"),
  field("check", "touch", { label: "Touch only" }),
  field("text", "makeshift.name", { label: "Makeshift weapon" }),
  field("number", "makeshift.weight", { label: "Its weight (lb)" }),
  field("text", "makeshift.damage", { label: "Its damage dice" }),
];

const OPPOSED = [
  field("text", "parlay", { suggestions: ["disarm", "entangle"], hint: "Disarm, entangle, or any manoeuvre" }),
];

/**
 * Those whom an attack is aimed at, if there are several.
 * @param {Setting} setting
 * @returns {string[] | null}
 */
export function areaOf({ base, peek }) {
  if (!(peek("several") ?? "targets" in base)) return null;
  return peek("area") ?? base.targets?.map((/** @type {Json} */ each) => each.target) ?? [];
}

/** @param {Setting} setting */
function targetFields(setting) {
  const { state, base } = setting;
  const [options, attacker, area] = [roster(state), subjectOf(setting, "attacker"), areaOf(setting)];
  if (!area) {
    const side = combatantIn(state, attacker)?.side;
    const others = Object.entries(state.combatants).filter(([id]) => id !== attacker);
    const foe = others.find(([, each]) => each.side !== side && !["down", "dead"].includes(each.health)) ?? others[0];
    return [field("choice", "target", { options, fallback: foe?.[0] ?? attacker }), field("absent", "targets")];
  }
  /** @type {Json[]} */
  const recorded = base.targets ?? [];
  /** @param {string} id */
  const aimAt = (id) => recorded.find(({ target }) => target === id) ?? { target: id };
  return [
    field("absent", "target"),
    field("several", "targets", {
      id: "area",
      options,
      initial: recorded.map(({ target }) => target),
      read: (ids) => ids.map(aimAt),
    }),
    ...area.map((id, index) =>
      field("whole", ["targets", index, "modifier"], {
        id: `modifier against ${id}`,
        label: `Modifier against ${combatantIn(state, id)?.name ?? id}`,
        initial: aimAt(id).modifier,
      }),
    ),
  ];
}
