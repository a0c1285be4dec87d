// Shortcuts, and the sheet that lists them. One list does both, so no key goes unlisted.

import { h } from "./dom.js";
import { dialog, keycap } from "./parts.js";

export const MOD = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";

/** A shortcut is `{group, label, keys, run}`. One without `run` is handled by the control that has the focus. */
export function listen(current) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || (event.altKey && !event.getModifierState("AltGraph"))) return;
    // Between two items of the queue no field has the focus, and what is typed ahead must not act as shortcuts.
    if (document.querySelector("dialog, [aria-busy=true]")) return;
    const { target } = event;
    const command = (event.ctrlKey && !event.altKey) || event.metaKey;
    const name = command ? `${MOD} ${event.key.toUpperCase()}` : nameOf(event.key);
    const isTyping = target.matches("input:not([type=checkbox]), select, textarea");
    if (isTyping && name === "Esc") return target.blur();
    // In a field that asks for it, undo means the last decision until something is typed.
    if (isTyping && !(command && "lendsUndo" in target.dataset && target.value === target.defaultValue)) return;
    if (name === "Enter" && target.matches("a, button, summary")) return;
    const shortcut = current().find(({ keys, run }) => run && keys === name);
    if (!shortcut || (command && (event.repeat || event.shiftKey))) return;
    event.preventDefault();
    shortcut.run();
  });
}

function nameOf(key) {
  return { Escape: "Esc", "=": "+" }[key] ?? (key.length === 1 ? key.toUpperCase() : key);
}

export function showKeys(shortcuts) {
  const groups = [...Map.groupBy(shortcuts, ({ group }) => group)].map(([group, own]) =>
    h(
      "section",
      h("h3", group),
      own.map(({ label, keys }) => h("p", h("span", label), keycapRead(keys))),
    ),
  );
  dialog("Keyboard shortcuts", h("div.shortcuts", groups), h("button.button", "Close"));
}

function keycapRead(keys) {
  const cap = keycap(keys);
  cap.removeAttribute("aria-hidden");
  return cap;
}
