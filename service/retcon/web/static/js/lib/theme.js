/** Light or dark: the system's choice, until the reader makes their own. */

import { ifStorage } from "../api/credentials.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const root = document.documentElement;

export function restoreTheme() {
  root.dataset.theme = ifStorage(() => localStorage.getItem("retcon:theme")) ?? "system";
}

export function themeButton() {
  const label = "Switch between light and dark";
  return h("button", { class: "quiet square", "aria-label": label, title: label, onclick: switchTheme }, icon("theme"));
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  const theme = root.dataset.theme === other ? "system" : other;
  root.dataset.theme = theme;
  ifStorage(() => localStorage.setItem("retcon:theme", theme));
}
