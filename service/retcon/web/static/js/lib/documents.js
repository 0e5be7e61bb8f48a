/** Reading, writing and comparing JSON. Keys are users' words, so `constructor` and `__proto__` are keys like any other. */

/** @typedef {readonly (string | number)[]} Path */

/**
 * @param {any} document
 * @param {Path} path
 * @returns {any}
 */
export function valueAt(document, path) {
  return path.reduce((part, key) => (part && Object.hasOwn(part, key) ? part[key] : undefined), document);
}

/**
 * A copy with that value at that path. `undefined` takes the key away, and with it any object that it leaves empty.
 * @param {any} document
 * @param {Path} path
 * @param {unknown} value
 * @returns {any}
 */
export function withValue(document, [key, ...rest], value) {
  if (key === undefined) return value;
  const inner = withValue(valueAt(document, [key]), rest, value);
  if (Array.isArray(document)) return document.with(Number(key), inner);
  const kept = Object.entries({ ...document, [key]: inner }).filter(([, each]) => each !== undefined);
  return kept.length ? Object.fromEntries(kept) : undefined;
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * The JSON merge patch (RFC 7396) that turns one object into another.
 * @param {Json} before
 * @param {Json} after
 * @returns {Json}
 */
export function mergePatch(before, after) {
  const changes = [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) => {
    const [old, fresh] = [valueAt(before, [key]), valueAt(after, [key])];
    if (same(old, fresh)) return [];
    return [[key, isObject(old) && isObject(fresh) ? mergePatch(old, fresh) : (fresh ?? null)]];
  });
  return Object.fromEntries(changes);
}

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
