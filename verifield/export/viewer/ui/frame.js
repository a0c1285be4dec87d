// The bar at the top, the screen under it, and passing messages.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { listen, showKeys } from "./keys.js";
import { iconButton } from "./parts.js";

const THEME = "verifield.theme";
const toasts = h("div.toasts", { role: "status" });
let toastTimer;

/** A screen has `element` and `title`, and may have `heading`, `actions`, `shortcuts`, `shown()` and `dispose()`. */
export class Frame {
  navigation = h("nav", { "aria-label": "Main" });
  account = h("div.account");
  shortcuts = [];
  screen = null;
  #heading = h("div.heading");
  #actions = h("div.actions");
  #main = h("main");

  constructor() {
    const help = () => showKeys(this.#allShortcuts(help));
    listen(() => this.#allShortcuts(help));
    document.documentElement.dataset.theme = preferences()?.getItem(THEME) ?? "";
    const tools = h(
      "div.tools",
      iconButton("keyboard", "Keyboard shortcuts", help, "?"),
      iconButton("theme", "Light or dark", switchTheme, "T"),
      this.account,
    );
    const brand = h("span.brand", icon("logo"), h("span", "Verifield"));
    document.body.prepend(
      h("header.bar", brand, this.navigation, this.#heading, this.#actions, tools),
      this.#main,
      toasts,
    );
  }

  show(screen) {
    this.screen?.dispose?.();
    this.screen = screen;
    document.title = `${screen.title} · Verifield`;
    fill(this.#heading, screen.heading);
    fill(this.#actions, screen.actions);
    fill(this.#main, screen.element);
    screen.shown?.();
  }

  #allShortcuts(help) {
    return [
      ...(this.screen?.shortcuts ?? []),
      ...this.shortcuts,
      { group: "Anywhere", label: "Light or dark", keys: "T", run: switchTheme },
      { group: "Anywhere", label: "These shortcuts", keys: "?", run: help },
    ];
  }
}

/** A browser may deny a file any storage. */
function preferences() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = wanted === system ? "" : wanted;
  preferences()?.setItem(THEME, dataset.theme);
}

export function toast(text, { status = "passed", action } = {}) {
  clearTimeout(toastTimer);
  fill(toasts, h("div.toast", { "data-status": status }, icon(status), h("span", text), action));
  toastTimer = setTimeout(() => fill(toasts), status === "failed" ? 15_000 : 7_000);
}
