// Small pieces that every screen uses.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { humanize, percent } from "./words.js";

export const badge = (status, label = humanize(status)) =>
  h("span.badge", { "data-status": status }, icon(status), label);

export const mark = (status) =>
  h("span.mark", { "data-status": status, role: "img", "aria-label": humanize(status) }, icon(status));

export const keycap = (keys) =>
  h(
    "span.keys",
    { "aria-hidden": "true" },
    keys.split(" ").map((key) => h("kbd", key)),
  );

export const button = (label, onclick, look = "") => h(`button.button${look}`, { type: "button", onclick }, label);

export function iconButton(name, label, onclick, key) {
  const title = key ? `${label} (${key})` : label;
  return h("button.button.quiet.square", { type: "button", onclick, title, "aria-label": label }, icon(name));
}

export const meter = (share) =>
  h("span.meter", h("span.track", h("span", { style: { width: `${share * 100}%` } })), percent(share));

export function searchBox(label, attributes) {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, ...attributes });
  return { input, element: h("label.search", icon("search"), input, keycap("/")) };
}

/** An empty, finished or failed state. */
export const notice = (name, title, text, ...actions) =>
  h("div.notice", h("span.emblem", { "data-status": name }, icon(name)), h("h2", title), h("p", text), actions);

export const loading = (text) => h("div.notice.loading", { role: "status" }, h("span.spinner"), h("p", text));

export const callout = (status, ...content) =>
  h("div.callout", { "data-status": status }, icon(status), h("div", content));

/** Entries are `[label, run]`; falsy ones are left out. */
export function menu(face, label, entries) {
  const summary = h("summary.button.quiet", { "aria-label": label }, face);
  const close = () => {
    element.open = false;
    summary.focus();
  };
  const choices = entries.filter(Boolean).map(([name, run]) =>
    button(
      name,
      () => {
        close();
        run();
      },
      ".quiet",
    ),
  );
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!element.open || !(step || event.key === "Escape")) return;
    event.preventDefault();
    if (step) choices.at((choices.indexOf(event.target) + step) % choices.length).focus();
    else close();
  };
  // Safari gives buttons no focus on a click, which would close the menu before the click lands.
  const list = h("div.choices", { onmousedown: (event) => event.preventDefault() }, choices);
  const onfocusout = (event) => element.contains(event.relatedTarget) || (element.open = false);
  const element = h("details.menu", { onkeydown, onfocusout }, summary, list);
  return element;
}

/** Shows a modal dialog, and resolves to the `value` of the button that closed it. */
export function dialog(title, content, buttons) {
  const element = h("dialog", { "aria-label": title }, h("h2", title), content);
  element.append(h("form.actions", { method: "dialog" }, buttons));
  document.body.append(element);
  element.showModal();
  return new Promise((resolve) =>
    element.addEventListener("close", () => {
      element.remove();
      resolve(element.returnValue);
    }),
  );
}
