// One revision of a result, with the look-ups that the panes need.

import { isSame } from "../ui/address.js";
import { humanize, placeName, stepsOf } from "../ui/words.js";

const WORST_FIRST = ["needs_review", "corrected", "reviewed", "verified", "accepted"];

export const valueAt = (data, pointer) =>
  stepsOf(pointer).reduce((holder, step) => (holder && Object.hasOwn(holder, step) ? holder[step] : undefined), data);

export class Model {
  /** `items` are the first of the `total` things that wait for review, in the queue's order. */
  constructor(result, { items, total }) {
    this.result = result;
    this.items = items;
    this.waiting = total;
    this.pages = new Map(result.pages.map((page) => [page.pageNumber, page]));
    this.blocks = new Map();
    for (const page of result.pages) {
      for (const block of page.textBlocks) this.blocks.set(block.id, Object.assign(block, { page }));
    }
    this.pointers = new Map();
    for (const [pointer, { blockIds }] of Object.entries(result.citations)) {
      for (const id of blockIds) this.pointers.get(id)?.push(pointer) ?? this.pointers.set(id, [pointer]);
    }
    this.failedChecks = result.checks.filter(({ outcome }) => outcome === "failed");
    // The failed check with the fewest blocks says best where to look.
    const sizes = this.failedChecks.map(({ blockIds }) => blockIds).filter(({ length }) => length);
    this.failing = new Set(sizes.sort((one, other) => one.length - other.length)[0]);
  }

  blocksOf(ids) {
    return ids.map((id) => this.blocks.get(id)).filter(Boolean);
  }

  statusOf(ids) {
    const statuses = this.blocksOf(ids).map(({ status }) => status);
    return WORST_FIRST.find((status) => statuses.includes(status));
  }

  /** All that is shown of a target, or null if this revision has no such thing. */
  resolve(target) {
    const found = target && this.#find(target.kind, String(target.subject));
    if (!found) return null;
    const blocks = this.blocksOf(found.blockIds ?? []);
    const isText = ["block", "value", "field", "cell"].includes(target.kind);
    const block = isText ? (blocks.find(({ status }) => status === "needs_review") ?? blocks[0]) : undefined;
    const item = this.items.find((each) => isSame(each, target));
    const isOpen = ["needs_review", "failed"].includes(found.status);
    return { kind: target.kind, subject: target.subject, ...found, isText, isOpen, blocks, block, item };
  }

  #find(kind, subject) {
    const { result } = this;
    switch (kind) {
      case "block": {
        const block = this.blocks.get(subject);
        if (!block) return null;
        const [pointer, ...others] = this.pointers.get(subject) ?? [];
        const { status, confidence, text } = block;
        const own = { status, confidence, blockIds: [subject] };
        if (pointer && !others.length) {
          return { ...own, pointer, title: placeName(pointer), value: valueAt(result.data, pointer) };
        }
        const field = result.fields.find(({ blockIds }) => blockIds.includes(subject));
        return { ...own, title: field?.name ?? (text ? "Text on the page" : "Unread ink"), value: text };
      }
      case "value": {
        // A member that is absent may still be set, but a row that is gone can't be shown.
        const holder = valueAt(result.data, subject.match(/^.*\/\d+(?=\/|$)/)?.[0] ?? "");
        const value = valueAt(result.data, subject) ?? null;
        if (!subject.startsWith("/") || holder === undefined || result.data === null) return null;
        if (value !== null && typeof value === "object") return null;
        return { ...result.citations[subject], pointer: subject, title: placeName(subject), value };
      }
      case "field": {
        const field = result.fields[Number(subject)];
        return field && { ...field, title: field.name };
      }
      case "cell": {
        const [table, row, column] = subject.split(".").map(Number);
        const cell = result.tables[table]?.rows[row]?.[column];
        const title = `Table ${table + 1} · Row ${row + 1} · Column ${column + 1}`;
        return cell && { ...cell, title, value: cell.text, status: this.statusOf(cell.blockIds) };
      }
      case "check": {
        const check = result.checks.find(({ name }) => name === subject);
        return check && { ...check, title: humanize(subject), status: check.outcome };
      }
      case "warning": {
        const warning = result.warnings[Number(subject)];
        return warning && { ...warning, title: humanize(warning.code), status: warning.needsReview && "needs_review" };
      }
      case "reason": {
        if (!result.reasons.includes(subject)) return null;
        const { boundingBox } = result.warnings.find(({ detail }) => detail === subject) ?? {};
        return { title: "Whole document", status: "needs_review", detail: subject, boundingBox };
      }
      case "decision": {
        const decision = result.decisions[Number(subject) - 1];
        if (!decision) return null;
        const status = decision.state === "unanchored" && "needs_review";
        return {
          decision,
          title: `Decision ${subject}`,
          status,
          blockIds: decision.blockIds,
          boundingBox: decision.anchors[0],
        };
      }
    }
  }
}

/** The search text and the chosen status, as a test of blocks and of the panel's cells. */
export class Filter {
  constructor(model, text = "", status = "") {
    this.text = fold(text.trim());
    this.status = status;
    this.isOn = Boolean(this.text || status);
    this.found = this.isOn ? [...model.blocks.values()].filter((block) => this.#fits(block)) : [];
    this.ids = new Set(this.found.map(({ id }) => id));
  }

  /** A cell also fits by the print that it comes from, which may write a date or an amount differently. */
  keeps(cell) {
    const byPrint = () => (!this.status || cell.status === this.status) && cell.blockIds.some((id) => this.ids.has(id));
    return !this.isOn || this.#fits(cell) || byPrint();
  }

  #fits({ text, status }) {
    return (!this.status || status === this.status) && (!this.text || fold(text).includes(this.text));
  }
}

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
