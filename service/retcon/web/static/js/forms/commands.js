/** Every command, with its fields. */

import { combatantIn } from "../model/names.js";
import { attackFields } from "./attacks.js";
import { choice, field, grouped, subject, subjectOf } from "./kinds.js";
import { makers, newSheetFields, sheetPatchFields } from "./sheets.js";

/** @import { Field } from "./field.js" */
/** @import { Setting } from "./kinds.js" */

const COSTS = {
  heroic: ["movement", "effort", "thought", "attack", "action", "delayed"],
  opposed: ["action", "free", "thought"],
};
const CONDITIONS = ["stunned", "unconscious", "cornered", "disarmed", "entangled"];

/** @param {Setting} setting */
const track = ({ state }) => choice("track", state.ruleset === "heroic" ? ["hp", "wp", "fatigue"] : ["hp"]);

/** @param {Setting} setting */
const amountOfTrack = (setting) => [
  subject(setting, "target"),
  field("whole", "amount"),
  ...(setting.state.ruleset === "heroic" ? [choice("track", ["wp", "fatigue"], { blank: "HP" })] : []),
];

/** @type {ReadonlyMap<string, {label: string, players?: boolean, fields: (setting: Setting) => Field[]}>} */
export const COMMANDS = new Map([
  ["declare_attack", { label: "Attack", players: true, fields: attackFields }],
  ["set_dodge", { label: "Dodge", players: true, fields: (setting) => [subject(setting)] }],
  ["act", { label: "Move or act", players: true, fields: actFields }],
  ["break_free", { label: "Break free", players: true, fields: (setting) => [subject(setting)] }],
  [
    "respond",
    {
      label: "Answer a prompt",
      players: true,
      fields: (setting) => [subject(setting), choice("choice", setting.state.awaiting?.options ?? [])],
    },
  ],
  [
    "set_reaction",
    {
      label: "Set a standing reaction",
      players: true,
      fields: (setting) => [subject(setting), choice("reaction", setting.fight.reference.reactions)],
    },
  ],
  ["advance_tick", { label: "Advance the clock", players: true, fields: () => [] }],
  ["apply_damage", { label: "Deal damage", fields: amountOfTrack }],
  ["heal", { label: "Heal", fields: amountOfTrack }],
  [
    "set_track",
    { label: "Set a track", fields: (setting) => [subject(setting), track(setting), field("whole", "taken")] },
  ],
  [
    "set_condition",
    {
      label: "Set or clear a condition",
      fields: (setting) => [
        subject(setting),
        field("text", "condition", { suggestions: CONDITIONS }),
        field("choice", "on", {
          label: "Set or clear",
          options: [
            ["", "Set it"],
            ["false", "Clear it"],
          ],
          read: (typed) => typed !== "false",
        }),
      ],
    },
  ],
  ["add_effect", { label: "Add an effect", fields: effectFields }],
  [
    "remove_effect",
    {
      label: "End an effect",
      fields: (setting) => {
        const effects = combatantIn(setting.state, subjectOf(setting))?.effects ?? [];
        return [
          subject(setting),
          choice(
            "label",
            effects.map(({ label }) => label),
            { label: "Effect" },
          ),
        ];
      },
    },
  ],
  ["update_combatant", { label: "Correct a sheet", fields: sheetPatchFields }],
  ["add_combatant", { label: "Add a combatant", fields: newSheetFields }],
  ["remove_combatant", { label: "Remove a combatant", fields: (setting) => [subject(setting)] }],
  ["update_encounter", { label: "Change the settings", fields: settingsFields }],
  ["end_encounter", { label: "End the fight", fields: () => [] }],
]);

/** @param {Setting} setting */
function actFields(setting) {
  const { ruleset } = setting.state;
  return [
    subject(setting),
    choice("cost", COSTS[ruleset]),
    field("prose", "description", { label: "What they do" }),
    field("whole", "ticks"),
    ...(ruleset === "heroic" ? [field("whole", "fatigue")] : []),
    choice("ends", ["disarmed"], { label: "It ends being", blank: "Nothing" }),
  ];
}

/** @param {Setting} setting */
function effectFields(setting) {
  const modifiers = setting.fight.reference.modifiers.map((name) => field("whole", ["modifiers", name]));
  return [
    subject(setting),
    field("text", "label", { label: "Effect" }),
    field("whole", "rounds"),
    field("whole", "turns"),
    ...grouped("What it adds", modifiers),
  ];
}

/** @param {Setting} setting */
function settingsFields({ state }) {
  const { plain } = makers(["patch"], { ...state.settings, name: state.name });
  return [
    plain("text", "name"),
    plain("text", "clock", "initiative"),
    plain("whole", "clock", "action_ticks"),
    plain("whole", "clock", "interval"),
    ...(state.ruleset === "opposed" ? [plain("whole", "range_penalty")] : []),
    field("choice", "patch.player_rolls", {
      label: "Players give table dice",
      options: [
        ["", "As it is"],
        ["own", "For their own rolls"],
        ["none", "Never"],
      ],
    }),
  ];
}
