/** The API's names, as people say them. */

/** @type {ReadonlyMap<string, string>} */
const SPOKEN = new Map([
  ["hp", "HP"],
  ["wp", "WP"],
  ["hth", "HTH"],
  ["gm", "GM"],
  ["hit", "To hit"],
  ["hit_2", "To hit, second roll"],
  ["entangle_hit", "To entangle"],
  ["entangle_hit_2", "To entangle, second roll"],
  ["defense", "Defence"],
  ["defenses", "Defences"],
  ["armor", "Armour"],
  ["save_hp", "Save, heavy blow"],
  ["save_wounds", "Save, wounds"],
  ["save_stun", "Save, stun"],
  ["push", "Push on"],
  ["roll_with", "Roll with it"],
  ["take", "Take the blow"],
  ["none", "No defence"],
]);

/** @param {string} name */
export function spoken(name) {
  return SPOKEN.get(name) ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/**
 * @param {number} number
 * @param {string} one
 */
export function count(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** @param {number} value */
export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value)}`;

/**
 * What is merely likely or unlikely is never rounded to a certainty.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** @param {Author | undefined} by */
export function author(by) {
  if (by?.label && by.label !== by.role && by.role !== "integration") return by.label;
  return by?.role === "player" ? "a player" : "the GM";
}

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} timestamp */
export const when = (timestamp) => MOMENT.format(new Date(timestamp));
