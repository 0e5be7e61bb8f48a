/** A row of tabs for the one panel, `#stage`. The arrow keys move between them, as the ARIA pattern has it. */

import { byId, h } from "../lib/dom.js";

const STEPS = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
]);

/**
 * @template {string} Name
 * @param {readonly (readonly [Name, string])[]} tabs each with its label
 * @param {Name} chosen
 * @param {(name: Name) => void} choose
 */
export function tabsView(tabs, chosen, choose) {
  const buttons = tabs.map(([name, label], index) => {
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      const [next] = STEPS.has(event.key) ? (tabs.at((index + (STEPS.get(event.key) ?? 0)) % tabs.length) ?? []) : [];
      if (!next) return;
      event.preventDefault();
      choose(next);
      byId(`tab-${next}`).focus();
    };
    const state = { "aria-selected": name === chosen, "aria-controls": "stage", tabindex: name === chosen ? 0 : -1 };
    return h("button", { id: `tab-${name}`, role: "tab", ...state, onclick: () => choose(name), onkeydown }, label);
  });
  return h("div", { class: "tabs", role: "tablist", "aria-label": "Views of the fight" }, buttons);
}
