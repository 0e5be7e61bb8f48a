/** The fields of a sheet: for someone who joins, and for correcting one. */

import { valueAt } from "../lib/documents.js";
import { spoken } from "../lib/words.js";
import { combatantIn } from "../model/names.js";
import { choice, field, grouped, subject, subjectOf } from "./kinds.js";

/** @import { Path } from "../lib/documents.js" */
/** @import { Field } from "./field.js" */
/** @import { Setting } from "./kinds.js" */

const BONUSES = "strike parry dodge aim quick_parry evade command tumble parlay initiative damage penetration".split(
  " ",
);

const NUMBERS = {
  heroic: {
    first: ["hp", "wp", "fatigue", "wound_threshold", "armor", "accuracy", "evasion", "agility"],
    rest: ["endurance", "willpower", "invulnerability", "capacity", "range_skill", "interval"],
    attack: ["bonus", "facet_bonus", "range", "fatigue"],
  },
  opposed: {
    first: ["hp", "armor", "critical", "free_actions"],
    rest: ["max_throw", "interval"],
    attack: ["penetration", "range", "ticks"],
  },
};

/** @param {Setting} setting */
export function newSheetFields(setting) {
  const name = setting.peek("attack name") ?? Object.keys(setting.base.sheet?.attacks ?? {})[0];
  return [
    field("text", "sheet.id", { hint: "Letters, digits, - and _" }),
    ...sheetFields(setting, "sheet", {}),
    ...grouped("An attack", [
      field("text", "attack name", { steers: true, initial: name }),
      ...(name ? attackFields(setting, ["sheet", "attacks", name], {}) : []),
    ]),
  ];
}

/**
 * What the sheet says now shows through each blank field, and only what is typed is sent.
 * @param {Setting} setting
 */
export function sheetPatchFields(setting) {
  const sheet = combatantIn(setting.state, subjectOf(setting))?.sheet ?? {};
  const attacks = Object.entries(sheet.attacks ?? {}).map(([name, attack]) =>
    grouped(`Attack: ${name}`, attackFields(setting, ["patch", "attacks", name], attack)),
  );
  return [subject(setting), ...sheetFields(setting, "patch", sheet), ...attacks.flat()];
}

/**
 * @param {Setting} setting
 * @param {string} root
 * @param {Json} sheet
 */
function sheetFields({ state, fight }, root, sheet) {
  const { first, rest } = NUMBERS[state.ruleset];
  const heroic = state.ruleset === "heroic";
  const { plain, among, either } = makers([root], sheet);
  return [
    ...first.map((name) => plain("whole", name)),
    ...(heroic
      ? []
      : grouped(
          "Bonuses",
          BONUSES.map((name) => plain("whole", "bonuses", name)),
        )),
    ...grouped("The rest of the sheet", [
      plain("text", "name"),
      plain("text", "side"),
      among("visibility", ["open", "masked", "hidden"]),
      among("reaction", fight.reference.reactions),
      ...rest.map((name) => plain("whole", name)),
      plain("list", "weapons"),
      ...(heroic
        ? [plain("text", "hth"), plain("list", "defenses"), plain("list", "facets"), either("adventurer")]
        : []),
    ]),
  ];
}

/**
 * @param {Setting} setting
 * @param {Path} root
 * @param {Json} attack
 */
function attackFields({ state, fight }, root, attack) {
  const { plain, among, either } = makers(root, attack);
  const sort =
    state.ruleset === "heroic"
      ? [among("type", fight.reference.attackTypes), among("track", ["hp", "wp", "fatigue"]), either("penetrating")]
      : [among("kind", ["melee", "thrown", "shot", "magic"])];
  return [
    plain("text", "damage"),
    ...sort,
    ...NUMBERS[state.ruleset].attack.map((name) => plain("whole", name)),
    either("area"),
  ];
}

/**
 * @param {Path} root
 * @param {Json} present
 */
export function makers(root, present) {
  /** @param {string} name */
  const blank = (name) => {
    const value = valueAt(present, [name]) ?? null;
    return value === null
      ? "Not given"
      : `${typeof value === "boolean" ? (value ? "Yes" : "No") : spoken(value)}, as it is`;
  };
  return {
    /** @type {(kind: Field["kind"], ...path: string[]) => Field} */
    plain: (kind, ...path) =>
      field(kind, [...root, ...path], { placeholder: [valueAt(present, path)].flat().join(", ") }),
    /** @type {(name: string, values: readonly string[]) => Field} */
    among: (name, values) => choice([...root, name], values, { blank: blank(name) }),
    /** @param {string} name */
    either: (name) =>
      field("choice", [...root, name], {
        options: [
          ["", blank(name)],
          ["true", "Yes"],
          ["false", "No"],
        ],
        read: (typed) => typed === "true",
      }),
  };
}
