// Checks, warnings and decisions, as lists to choose from.

import { h } from "../ui/dom.js";
import { mark, notice } from "../ui/parts.js";
import { describe, humanize, moment, quoted } from "../ui/words.js";

const FAILED_FIRST = ["failed", "waived", "passed", "not_run"];
export const STATES = { undone: "Undone", moot: "No longer needed", unanchored: "Its place can't be found" };

export function entry(target, status, title, detail, choose) {
  const attributes = {
    type: "button",
    "data-target": `${target.kind}=${target.subject}`,
    onclick: () => choose(target),
  };
  return h("button.entry", attributes, mark(status), h("span", h("strong", title), detail && h("span.muted", detail)));
}

export function checkEntries(checks, choose) {
  return checks
    .toSorted((one, other) => FAILED_FIRST.indexOf(one.outcome) - FAILED_FIRST.indexOf(other.outcome))
    .map(({ name, outcome, detail }) =>
      entry({ kind: "check", subject: name }, outcome, humanize(name), detail, choose),
    );
}

export function checksTab({ checks, warnings }, choose) {
  if (!checks.length && !warnings.length) {
    return notice(
      "not_run",
      "No checks ran",
      "Sums are checked in statements, invoices and receipts, and in data with a schema.",
    );
  }
  const notes = warnings.map(({ code, detail, needsReview }, index) =>
    entry({ kind: "warning", subject: index }, needsReview ? "needs_review" : "info", humanize(code), detail, choose),
  );
  return h("div.entries", checkEntries(checks, choose), notes.length > 0 && [h("h3", "Warnings"), notes]);
}

export function decisionEntry(decision, choose) {
  const { number, by, at, action, state } = decision;
  const detail = [`#${number}`, moment(at), STATES[state], action.why && quoted(action.why)]
    .filter(Boolean)
    .join(" · ");
  const status = { applied: "reviewed", unanchored: "needs_review" }[state] ?? "not_run";
  return entry({ kind: "decision", subject: number }, status, `${by} ${describe(decision)}`, detail, choose);
}

export function historyTab({ decisions }, choose) {
  if (!decisions.length)
    return notice(
      "person",
      "No decisions yet",
      "What people confirm, correct or waive is listed here, with who and when.",
    );
  return h(
    "div.entries",
    decisions.toReversed().map((decision) => decisionEntry(decision, choose)),
  );
}
