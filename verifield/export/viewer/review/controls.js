// What a reviewer can do about the thing that is chosen.

import { part } from "../document/overview.js";
import { address, link } from "../ui/address.js";
import { h } from "../ui/dom.js";
import { button, keycap } from "../ui/parts.js";
import { humanize, placeName, pointerTo, quoted } from "../ui/words.js";
import { addRowForm, reasonField, reasonForm, setValueForm } from "./forms.js";
import { membersOf, outlineAt } from "./shapes.js";

/** Characters that fit beside the button, and on a line of their own. */
const [SHORT, LINE] = [14, 28];

/** `settle` stands under the crop, and `others` at the end. */
export function controlsFor(reviewer, view) {
  const { kind, subject, status, block, decision } = view;
  if (view.isText) {
    const isValueInDoubt = view.reasons?.length > 0 && block?.status !== "needs_review";
    const settle = isValueInDoubt ? valueButtons(reviewer, view) : block && textForm(reviewer, block);
    return { settle, others: view.pointer && dataButtons(reviewer, view) };
  }
  if (kind === "check" && status === "failed") {
    return {
      settle: inlineReason(reviewer, "Mend the values below, or waive the check", "Waive", {
        kind: "waive",
        check: subject,
      }),
    };
  }
  if (view.detail && reviewer.model.items.some((item) => item.kind === "reason" && item.subject === view.detail)) {
    return {
      settle: inlineReason(reviewer, "Mend the cause, or dismiss this", "Dismiss", {
        kind: "dismiss",
        reason: view.detail,
      }),
    };
  }
  if (!decision) return {};
  const canUndo = decision.action.kind !== "undo" && decision.state !== "undone";
  const before = h(
    "a.button.quiet",
    { href: link({ document: address().document, revision: decision.revision }) },
    `See revision ${decision.revision}`,
  );
  return { settle: h("div.actions", canUndo && first(button("Undo", () => reviewer.undo(decision.number))), before) };
}

function first(control) {
  control.dataset.first = "";
  return control;
}

/** The arrows skip and go back. A held Enter counts once, and none counts before the print is on screen. */
function guarded(reviewer, form) {
  form.addEventListener("keydown", (event) => {
    const { target } = event;
    const hasLines = target.matches("textarea");
    const isUntouched = !hasLines || target.selectionEnd - target.selectionStart === target.value.length;
    const step = isUntouched && { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isBlind = reviewer.workspace.inspector.body.querySelector(".crop[data-picture=loading]");
    if (event.isComposing) return;
    const isRefused = event.repeat || isBlind;
    if (step || (event.key === "Enter" && (isRefused || hasLines))) event.preventDefault();
    if (step) reviewer.workspace.step(step);
    else if (event.key === "Enter" && hasLines && !isRefused) form.requestSubmit();
  });
  return form;
}

const hints = (...pairs) =>
  h(
    "p.hints",
    pairs.map(([keys, label]) => h("span", keycap(keys), label)),
  );

function textForm(reviewer, block) {
  const save = h("button.button.primary", h("span"), keycap("Enter"));
  const attributes = {
    id: "print",
    required: true,
    maxlength: 2000,
    dir: "auto",
    autocomplete: "off",
    spellcheck: "false",
    "data-lends-undo": true,
    oninput: () => relabel(),
  };
  // Nobody should confirm text that is scrolled out of sight.
  const input = first(
    block.text.length > SHORT
      ? h("textarea.print", { ...attributes, rows: Math.ceil(block.text.length / LINE) }, block.text)
      : h("input.print", { ...attributes, value: block.text }),
  );
  const tidy = (text) => text.trim().replace(/\s+/g, " ");
  const typed = () => tidy(input.value);
  const isChanged = () => typed() !== tidy(block.text);
  const relabel = () => (save.firstChild.textContent = isChanged() || !block.text ? "Correct" : "Confirm");
  const take = (text) => {
    input.value = text;
    input.focus();
    relabel();
  };
  const others = [...new Set([block.suggestion, ...block.readings.map(({ text }) => text).reverse()])].filter(
    (text) => text && text !== block.text,
  );
  const onsubmit = (event) => {
    event.preventDefault();
    take(typed());
    if (!input.reportValidity()) return;
    reviewer.decide(
      isChanged() ? { kind: "correct", blockId: block.id, text: typed() } : { kind: "confirm", blockId: block.id },
    );
  };
  const onkeydown = (event) => {
    if (!event.altKey || event.code !== "KeyS" || !others.length) return;
    event.preventDefault();
    take(others[0]);
  };
  relabel();
  const notText = button(
    "Not text",
    () => reviewer.decide({ kind: "correct", blockId: block.id, text: "" }),
    ".quiet.small",
  );
  notText.title = "It is a mark, a stamp or dirt";
  const offers = others.map((text, index) =>
    button([h("bdi.print", text), !index && keycap("Alt S")], () => take(text), ".small"),
  );
  return guarded(
    reviewer,
    h(
      "form.settle",
      { onsubmit, onkeydown },
      h("div.row.label", h("label", { for: "print" }, "What is printed"), notText),
      h("div.row", input, save),
      offers.length > 0 && h("div.row.offers", h("span.muted", "Or"), offers),
      block.status === "needs_review" && hints(["↓", "Skip"], ["↑", "Back"], ["Esc", "Leave the field"]),
    ),
  );
}

function valueButtons(reviewer, view) {
  const confirm = first(
    button(
      ["Confirm the value", keycap("Enter")],
      () => reviewer.decide({ kind: "confirm_value", pointer: view.pointer }),
      ".primary",
    ),
  );
  const change = (typed) => reviewer.open(setValueForm(reviewer, view.pointer, typed));
  const onkeydown = (event) => {
    if (!/^[\p{L}\p{N}.-]$/u.test(event.key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    change(event.key);
  };
  const toPrint =
    view.block &&
    button(
      "Correct the print",
      () => {
        reviewer.workspace.choose({ kind: "block", subject: view.block.id });
        reviewer.workspace.focusInspector(true);
      },
      ".quiet",
    );
  const buttons = h(
    "div.row.wrapped",
    confirm,
    button("Change…", () => change()),
    toPrint,
  );
  return guarded(
    reviewer,
    h("div.settle", { onkeydown }, buttons, hints(["↓", "Skip"], ["↑", "Back"], ["abc", "Type to change it"])),
  );
}

function inlineReason(reviewer, label, verb, action) {
  const why = reasonField(label);
  why.input.dataset.lendsUndo = "";
  const onsubmit = (event) => {
    event.preventDefault();
    reviewer.decide({ ...action, why: why.input.value });
  };
  first(why.input);
  const buttons = h(
    "div.row",
    h("button.button", verb, keycap("Enter")),
    button("Reject the document…", () => reviewer.reject(), ".quiet"),
  );
  return guarded(
    reviewer,
    h(
      "form.settle",
      { onsubmit },
      why.element,
      buttons,
      hints(["↓", "Skip"], ["↑", "Back"], ["Esc", "Leave the field"]),
    ),
  );
}

function dataButtons(reviewer, { pointer, value }) {
  const [, list, index] = pointer.match(/^(.*)\/(\d+)(?:\/|$)/) ?? [];
  const row = `${list}/${index}`;
  const removal = (title, text, place) => () =>
    reviewer.open(
      reasonForm(reviewer, { title, text, verb: "Remove", look: ".danger" }, { kind: "remove", pointer: place }),
    );
  const setting = (label, place) => [label, () => reviewer.open(setValueForm(reviewer, place))];
  const outline = outlineAt(reviewer.model.result, pointer) ?? "text";
  const entries = [
    ...(typeof outline === "string"
      ? [setting(value === null ? "Set the value…" : "Change value or source…", pointer)]
      : Array.isArray(outline)
        ? [["Add a row…", () => reviewer.open(addRowForm(reviewer, `${pointer}/-`))]]
        : membersOf(outline).map((name) => setting(`${humanize(name)}…`, pointerTo(pointer, name)))),
    value !== null &&
      pointer !== row && [
        "Empty it…",
        removal("Empty the value", `${placeName(pointer)} is ${quoted(value)} now.`, pointer),
      ],
    index && ["Add a row above…", () => reviewer.open(addRowForm(reviewer, row))],
    index && ["Add a row below…", () => reviewer.open(addRowForm(reviewer, `${list}/${Number(index) + 1}`))],
    index && [
      "Remove the row…",
      removal("Remove the row", `${placeName(row)} leaves the data. Its text stays on the page.`, row),
    ],
  ];
  return part(
    "Fix the data",
    h(
      "div.row.wrapped",
      entries.filter(Boolean).map(([label, run]) => button(label, run, ".small")),
    ),
  );
}
