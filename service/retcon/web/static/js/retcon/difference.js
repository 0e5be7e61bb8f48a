/** What a previewed retcon would change, entry by entry and die by die. */

import { same } from "../lib/documents.js";
import { rollsIn } from "../model/story.js";

/** @typedef {{before: Entry | undefined, after: Entry | undefined, why?: string | undefined}} Pair */

/**
 * Each old entry beside the one that would stand for it, in the new order. One that falls away keeps its place.
 * @param {readonly Entry[]} log
 * @param {Retconned} result
 * @returns {Pair[]}
 */
export function pairsOf(log, { entries, cancelled, dropped }) {
  const replayed = entries.filter(({ kind }) => kind === "command");
  const replaced = new Set(replayed.map(({ replaces }) => replaces));
  const reasons = new Map(dropped.map(({ version, detail }) => [version, detail]));
  const fallen = cancelled.filter((version) => !replaced.has(version) && log[version - 1]?.kind === "command");
  /** @param {number} limit */
  const fallenBefore = (limit) => {
    const end = fallen.findIndex((version) => version > limit);
    const due = fallen.splice(0, end < 0 ? fallen.length : end);
    return due.map((version) => ({ before: log[version - 1], after: undefined, why: reasons.get(version) }));
  };
  const pairs = replayed.flatMap((after) => [
    ...fallenBefore(after.replaces ?? 0),
    { before: log[(after.replaces ?? 0) - 1], after },
  ]);
  return [...pairs, ...fallenBefore(Infinity)];
}

/** @param {Pair} pair */
export const stands = ({ before, after }) => before?.text === after?.text;

/**
 * The rolls of the new history, by what became of them. A roll is known by its key, whichever entry makes it.
 * @param {readonly Pair[]} pairs
 */
export function diceOf(pairs) {
  const thrown = (/** @type {Entry | undefined} */ entry) => rollsIn(entry).filter(({ faces }) => faces.length);
  const old = new Map(pairs.flatMap(({ before }) => thrown(before)).map((roll) => [roll.key, roll.faces]));
  /** @param {Roll} roll */
  const fate = (roll) => (!old.has(roll.key) ? "new" : same(old.get(roll.key), roll.faces) ? "kept" : "changed");
  return {
    fate,
    byFate: Map.groupBy(
      pairs.flatMap(({ after }) => thrown(after)),
      fate,
    ),
  };
}
