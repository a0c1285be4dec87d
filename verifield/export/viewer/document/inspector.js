// What is chosen, in full: its print enlarged, why it was flagged, every reading, and what people decided.

import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/frame.js";
import { badge, callout, iconButton, mark, meter } from "../ui/parts.js";
import { READERS, describe, humanize, moment, percent, placeName } from "../ui/words.js";
import { facts, overview, part } from "./overview.js";
import { STATES, checkEntries, decisionEntry, entry } from "./trail.js";

const LISTED = 40;
const ORIGINS = { computed: "Computed from other values", inferred: "Inferred, not printed as such" };

export class Inspector {
  #pictures;
  #choose;

  constructor(pictures, { choose, step }) {
    this.#pictures = pictures;
    this.#choose = choose;
    this.progress = h("span.progress");
    this.steps = h(
      "span.group",
      iconButton("up", "Previous to review", () => step(-1), "P"),
      iconButton("down", "Next to review", () => step(1), "N"),
    );
    this.tools = h(
      "span.group",
      iconButton("link", "Copy a link to this", copyLink, "L"),
      iconButton("close", "Close", () => choose(null), "Esc"),
    );
    this.alert = h("div.alert", { role: "alert" });
    this.body = h("div.body");
    this.announcement = h("span.unseen", { role: "status" });
    this.scroller = h("div.scroller", this.alert, this.body);
    this.element = h(
      "aside.inspector",
      { "aria-label": "Details" },
      h("div.toolbar", this.progress, this.steps, this.tools),
      this.scroller,
      this.announcement,
    );
  }

  /** `controls` are a reviewer's for this view: those that settle it, and the others. */
  paint({ model, view }, controls = {}) {
    this.tools.hidden = !view;
    const content = view
      ? view.isText
        ? this.#text(model, view, controls)
        : this.#other(model, view, controls)
      : overview(model, this.#choose);
    this.announcement.textContent = view
      ? [view.title, view.value, view.status && humanize(view.status)].filter(Boolean).join(", ")
      : "";
    this.replace(content);
  }

  replace(content) {
    fill(this.body, content);
    this.scroller.scrollTop = 0;
  }

  crop(page, place) {
    const figure = h("figure.crop", { role: "img", "aria-label": "The print, enlarged" });
    return fill(figure, this.#pictures.crop(page, place, figure));
  }

  #text(model, view, controls) {
    const { block, blocks, value, status } = view;
    const text = String(value ?? "");
    const headline = text
      ? h(text.length > 24 ? "p.value.words" : "p.value", h("bdi", text))
      : h("p.value.muted", "No value");
    const confidence = view.confidence ?? block?.confidence;
    const reasons = new Set([block?.explanation, view.item?.explanation].filter(Boolean));
    const pointers = block ? (model.pointers.get(block.id) ?? []).filter((pointer) => pointer !== view.pointer) : [];
    const checks = model.failedChecks.filter(({ blockIds }) => blockIds.includes(block?.id));
    const decisions = model.result.decisions.filter(
      (each) => each.blockIds.includes(block?.id) || each.pointers.includes(view.pointer),
    );
    return [
      h("header", h("h2", view.title), h("div.headline", headline, status && badge(status))),
      block && this.crop(block.page, block),
      reasons.size > 0 &&
        callout(
          status === "needs_review" ? status : "info",
          [...reasons].map((reason) => h("p", reason)),
        ),
      controls.settle,
      block?.readings.length > 0 && part("Readings", h("ol.readings", block.readings.map(reading))),
      facts([
        ["Confidence", status && confidence !== undefined && meter(confidence)],
        ["Origin", ORIGINS[view.origin]],
        ["Place", block && `Page ${block.page.pageNumber}, block ${block.id}`],
      ]),
      checks.length > 0 && part("Part of", h("div.entries", checkEntries(checks, this.#choose))),
      blocks.length > 1 && part("Comes from", this.#blockList(model, blocks)),
      pointers.length > 0 &&
        part(
          "Used for",
          h(
            "div.entries",
            pointers
              .slice(0, LISTED)
              .map((pointer) =>
                entry(
                  { kind: "value", subject: pointer },
                  model.result.citations[pointer].status,
                  placeName(pointer),
                  null,
                  this.#choose,
                ),
              ),
          ),
        ),
      decisions.length > 0 &&
        part(
          "Decisions",
          h(
            "div.entries",
            decisions.map((each) => decisionEntry(each, this.#choose)),
          ),
        ),
      controls.others,
    ];
  }

  #other(model, view, controls) {
    const { decision, boundingBox, blocks } = view;
    const page = model.pages.get(boundingBox?.pageNumber);
    return [
      h(
        "header",
        h("h2", humanize(view.kind)),
        h("div.headline", h("p.value.words", view.title), view.status && badge(view.status)),
      ),
      page && this.crop(page, boundingBox),
      h("p", decision ? `${decision.by} ${describe(decision)}.` : view.detail),
      decision &&
        facts([
          ["When", moment(decision.at)],
          ["Reason", decision.action.why],
          ["Made on", `Revision ${decision.revision}`],
          ["State", STATES[decision.state]],
        ]),
      controls.settle,
      blocks.length > 0 && part("Values involved", this.#blockList(model, blocks)),
      controls.others,
    ];
  }

  #blockList(model, blocks) {
    const doubtfulFirst = blocks.toSorted(
      (one, other) => (other.status === "needs_review") - (one.status === "needs_review"),
    );
    const rows = doubtfulFirst.slice(0, LISTED).map(({ id, text, status, page }) => {
      const pointer = model.pointers.get(id)?.[0];
      const onclick = () => this.#choose({ kind: "block", subject: id });
      return h(
        "button.line",
        { type: "button", onclick },
        mark(status),
        h("span.muted", pointer ? placeName(pointer) : `Page ${page.pageNumber}`),
        h("bdi", text),
      );
    });
    return h(
      "div.entries",
      rows,
      blocks.length > LISTED && h("p.muted", `and ${(blocks.length - LISTED).toLocaleString()} more`),
    );
  }
}

function reading({ by, model, text, confidence }) {
  const score = confidence !== null && h("span.muted", { title: "The reader's own score" }, percent(confidence));
  return h(
    text.length > 16 ? "li.long" : "li",
    h("span.reader", READERS[by], h("span.muted", model)),
    h(text ? "bdi.print" : "span.muted", text || "No text"),
    score || h("span"),
  );
}

export async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href.replace("&queue=1", ""));
    toast("The link is copied.");
  } catch {
    toast("The link is in the address bar. Copy it from there.", { status: "info" });
  }
}
