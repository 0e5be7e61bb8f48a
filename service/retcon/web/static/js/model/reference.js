/** What a ruleset offers in the menus of a form. */

/** @import { Client } from "../api/client.js" */

/** @typedef {{reactions: string[], modifiers: string[], weapons: string[], attackTypes: string[]}} Reference */

/**
 * @param {Client} client
 * @param {string} ruleset
 * @returns {Promise<Reference>}
 */
export async function readReference(client, ruleset) {
  const path = `v1/rulesets/${ruleset}`;
  const { reactions, effect_modifiers: modifiers, tables } = await client.get(path);
  /** @param {string} table */
  const idsIn = async (table) => {
    const rows = tables.includes(table) ? (await client.get(`${path}/${table}`))[table.replace("-", "_")] : [];
    return rows.map((/** @type {Json} */ row) => row.id);
  };
  const [weapons, attackTypes] = await Promise.all([idsIn("weapons"), idsIn("attack-types")]);
  return { reactions, modifiers, weapons, attackTypes };
}
