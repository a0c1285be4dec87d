// The document as a whole: its verdict, what waits for review, and how it was read.

import { h } from "../ui/dom.js";
import { callout, mark } from "../ui/parts.js";
import { BLOCK_STATUSES, count, humanize, itemTitle } from "../ui/words.js";
import { entry } from "./trail.js";

const LISTED = 50;

export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)]),
  );

export const part = (title, ...content) => h("section.part", h("h3", title), content);

export function overview({ result, items, waiting, blocks }, choose) {
  const open = items
    .slice(0, LISTED)
    .map((item) =>
      entry(
        item,
        item.kind === "check" ? "failed" : "needs_review",
        itemTitle(item),
        item.kind === "block" ? item.text : item.explanation,
        choose,
      ),
    );
  const byStatus = Map.groupBy(blocks.values(), ({ status }) => status);
  const legend = Object.entries(BLOCK_STATUSES).map(([status, meaning]) =>
    h(
      "p",
      { title: meaning },
      mark(status),
      h("span", humanize(status)),
      h("span.muted", (byStatus.get(status)?.length ?? 0).toLocaleString()),
    ),
  );
  const engines = new Set(result.pages.map(({ ocrEngine }) => (ocrEngine ? `OCR (${ocrEngine})` : "Text layer")));
  return [
    callout(result.status, verdict(result, byStatus.get("needs_review")?.length)),
    waiting > 0 &&
      part(
        "To review",
        h("div.entries", open),
        waiting > LISTED && h("p.muted", `and ${(waiting - LISTED).toLocaleString()} more`),
      ),
    blocks.size > 0 && part("Blocks", h("div.legend", legend)),
    part(
      "Document",
      facts([
        ["Read by", [...engines].join(", ")],
        ["Reference", result.reference],
        ["Revision", !result.error && String(result.revision)],
        ["Version", result.provenance?.version],
        ["SHA-256", result.documentId && h("code", result.documentId)],
      ]),
    ),
  ];
}

function verdict({ status, error, reasons, checks, decisions }, doubtful) {
  const title = h("strong", humanize(status));
  if (status === "failed") return [title, h("p", error?.message)];
  if (status === "needs_review") return [title, reasons.slice(0, LISTED).map((reason) => h("p", reason))];
  if (status === "rejected") {
    const { by, action } = decisions.findLast((each) => each.action.kind === "reject" && each.state === "applied");
    return [title, h("p", `${by}: ${action.why}`)];
  }
  const tally = ["passed", "waived"].flatMap((outcome) => {
    const number = checks.filter((check) => check.outcome === outcome).length;
    return number ? `${count(number, "check")} ${outcome}.` : [];
  });
  return [
    title,
    h("p", ["Nothing holds it back.", ...tally].join(" ")),
    doubtful && h("p", `The data doesn't use the ${count(doubtful, "doubtful block")}.`),
  ];
}
