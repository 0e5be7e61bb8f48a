/** Where a retcon would leave each combatant, beside where they are now. */

import { same } from "../lib/documents.js";
import { classes, h } from "../lib/dom.js";
import { signed, spoken } from "../lib/words.js";
import { combatantIn } from "../model/names.js";
import { TRACKS } from "../model/series.js";
import { bar, conditionTags } from "../views/combatants.js";
import { tag } from "../views/parts.js";

/** @import { Content } from "../lib/dom.js" */

/** @type {(side: "before" | "after", look: string | false, ...content: Content[]) => Node} */
export const cell = (side, look, ...content) =>
  h("div", { class: classes("cell", side, look) }, h("span", { class: "side-name" }, spoken(side)), ...content);

/**
 * @param {State} before
 * @param {State} after
 */
export function standingsView(before, after) {
  /** @param {Combatant | undefined} each */
  const standing = (each) => each && [TRACKS.map((track) => each[track]), each.conditions];
  const ids = [...new Set([before, after].flatMap(({ combatants }) => Object.keys(combatants)))];
  const moved = ids.filter((id) => !same(standing(combatantIn(before, id)), standing(combatantIn(after, id))));
  /** @type {(each: Combatant | undefined, was?: Combatant) => Content} */
  const view = (each, was) =>
    each
      ? [
          h(
            "p",
            { class: "title" },
            h("strong", {}, each.name),
            was && shifts(was, each),
            conditionTags(each.conditions),
          ),
          TRACKS.map((track) => each[track] && bar(each.name, track, each[track])),
        ]
      : h("p", { class: "muted" }, "Not in the fight");
  if (!moved.length) return h("p", { class: "muted" }, "Everyone's tracks and conditions stay as they are.");
  const rows = moved.map((id) =>
    h(
      "li",
      { class: "pair" },
      cell("before", false, view(combatantIn(before, id))),
      cell("after", false, view(combatantIn(after, id), combatantIn(before, id))),
    ),
  );
  return h("ul", { class: "pairs" }, rows);
}

/**
 * @param {Combatant} before
 * @param {Combatant} after
 */
function shifts(before, after) {
  /** @param {Track | undefined} track */
  const left = (track) => (track ? track.max - track.taken : 0);
  return TRACKS.map((track) => {
    const shift = left(after[track]) - left(before[track]);
    return shift !== 0 && tag(`${signed(shift)} ${spoken(track)}`, shift > 0 ? "good" : "bad");
  });
}
