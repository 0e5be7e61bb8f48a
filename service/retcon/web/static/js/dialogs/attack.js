/** Choosing an attack from a combatant's options, with the odds of each. */

import { asRefusal } from "../api/client.js";
import { attackFields } from "../forms/attacks.js";
import { idOf } from "../forms/field.js";
import { Form } from "../forms/form.js";
import { tableDiceFields } from "../forms/rolls.js";
import { classes, h } from "../lib/dom.js";
import { coalesced } from "../lib/pacing.js";
import { percent, signed, spoken } from "../lib/words.js";
import { combatantIn } from "../model/names.js";
import { refusalNote } from "../views/parts.js";
import { Dialog, dialogBody } from "./dialog.js";

/** @import { Refusal } from "../api/client.js" */
/** @import { Peek } from "../forms/form.js" */
/** @import { Fight } from "../model/fight.js" */

const SET_BY_THE_OPTION = new Set(["attacker", "weapon", "mode", "carrier", "special", "touch"]);
const SIGHTING = ["target", "distance", "unit", "modifier", "unseen"];

/**
 * @param {Fight} fight
 * @param {string} attacker
 */
export function openAttack(fight, attacker) {
  const dialog = new Dialog(`${combatantIn(fight.head, attacker)?.name ?? attacker} attacks`, "roomy");
  /** @type {AttackOption[]} */
  let options = [];
  /** @type {Refusal | null} */
  let refusal = null;
  let chosen = "";

  /** @param {Peek} peek */
  const fieldsOf = (peek) => {
    const setting = { fight, state: fight.head, base: /** @type {Command} */ (form.base), peek, who: attacker };
    const givesFaces = fight.canRun || fight.head.settings.player_rolls === "own";
    return [
      ...attackFields(setting).filter((each) => !SET_BY_THE_OPTION.has(idOf(each))),
      ...(givesFaces ? tableDiceFields(setting, "Dice thrown at the table") : []),
    ];
  };
  /** @type {Form} */
  const form = new Form({ type: "declare_attack", attacker }, fieldsOf, () => {
    dialog.draw();
    sight();
  });

  /** @param {AttackOption | undefined} option */
  const choose = (option) => {
    chosen = option?.label ?? "";
    const own = Object.entries(option?.command ?? {}).filter(([name]) => !SIGHTING.includes(name));
    form.base = { type: "declare_attack", attacker, ...Object.fromEntries(own) };
    dialog.draw();
  };

  const sight = coalesced(async () => {
    try {
      const command = form.read();
      // The odds of an area are those against its first target.
      const aim = { ...command, target: command.target ?? command.targets?.[0]?.target };
      const query = Object.fromEntries(SIGHTING.map((name) => [name, aim[name]]));
      const { offered, withheld } = await fight.get(`/combatants/${attacker}/options`, query);
      options = [...offered, ...withheld].filter((each) => each.command.type === "declare_attack");
      refusal = null;
    } catch (error) {
      refusal = asRefusal(error);
    }
    choose(options.find(({ label }) => label === chosen) ?? options[0]);
  }, 200);

  dialog.open(
    () => {
      const [aim, ...more] = form.render(dialog.attempt.refusal ?? refusal);
      const list = options.map((each) => optionView(each, each.label === chosen, () => choose(each)));
      return [
        dialogBody(
          aim,
          h("fieldset", { class: "options" }, h("legend", {}, "Attack with"), list),
          refusalNote(refusal),
          more,
        ),
        dialog.footer("Attack", { off: !chosen }),
      ];
    },
    () => fight.command(form.read()),
  );
  sight();
}

/**
 * One that is withheld can still be chosen: the GM may mean it out of turn.
 * @param {AttackOption} option
 * @param {boolean} checked
 * @param {() => void} onchange
 */
function optionView({ label, command, odds, detail }, checked, onchange) {
  const chance = odds?.reaction?.chance ?? odds?.chance ?? null;
  return h(
    "label",
    { class: classes("option", detail && "withheld"), "data-key": label },
    h("input", { type: "radio", name: "option", checked, onchange }),
    h(
      "span",
      { class: "about" },
      h("strong", {}, spoken(label)),
      odds && reckoning(odds, command),
      detail && h("small", { class: "fault" }, detail),
    ),
    chance !== null &&
      h(
        "span",
        { class: "chance" },
        h("b", {}, percent(chance)),
        h("span", { class: "bar" }, h("span", { style: `width: ${100 * chance}%` })),
      ),
  );
}

/**
 * @param {Odds} odds
 * @param {Command} command
 */
function reckoning(odds, { special, carrier }) {
  const { parts, target_number: needed, bonus, dice, effect, damage, defenses, reaction, chance } = odds;
  const sum = parts
    .map(({ label, value }) => `${signed(value).replace(/^./, "$& ")} ${label}`)
    .join(" ")
    .replace(/^\+ /, "");
  const aim =
    needed !== null
      ? `${special || carrier ? "Two rolls must both be" : "Hits on"} ${needed} or under`
      : bonus !== null
        ? `d20 ${signed(bonus)}`
        : "Before the target's figures";
  const mean = (reaction?.damage ?? damage)?.mean;
  const blow =
    dice &&
    `${dice} ${effect === "entangle" ? "entangle" : "damage"}${mean === undefined ? "" : `, about ${Math.round(mean)} after armour`}`;
  const met = (reaction ? [reaction] : (defenses ?? []))
    .filter(({ defense }) => defense !== "none")
    .map((each) => `${percent(each.chance)} against ${spoken(each.defense).toLowerCase()}`);
  return [
    h("small", {}, [`${aim}${sum && ` (${sum})`}`, blow].filter(Boolean).join(" · ")),
    met.length > 0 && h("small", {}, [`${percent(chance ?? 0)} undefended`, ...met].join(" · ")),
  ];
}
