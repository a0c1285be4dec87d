// How codes, numbers and times are put to people.

export const BLOCK_STATUSES = {
  needs_review: "Doubtful, and nothing has settled it",
  corrected: "A sum or other evidence supports another reading than OCR's first",
  reviewed: "A person settled it",
  verified: "The vision model read the same",
  accepted: "From a trusted text layer, read surely, or confirmed by a sum",
};

export const READERS = { text_layer: "Text layer", ocr: "OCR", vision: "Vision model", human: "Reviewer" };

/** `closingBalance` and `running_balance` as "Closing balance" and "Running balance". */
export function humanize(name) {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})(?=\p{Ll})/gu, (_, last, first) => `${last} ${first.toLowerCase()}`)
    .replace(/[_-]+/g, " ")
    .replace(/\b(id|iban|bic|vat)\b/g, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const stepsOf = (pointer) =>
  pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));

export const pointerTo = (holder, step) => `${holder}/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** `/transactions/15/amount` as "Transactions 16 · Amount". */
export function placeName(pointer) {
  const parts = [];
  for (const step of stepsOf(pointer)) {
    if (/^\d+$/.test(step)) parts.push(`${parts.pop() ?? "Row"} ${Number(step) + 1}`);
    else if (step !== "-") parts.push(humanize(step));
  }
  return parts.join(" · ");
}

export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** Rounded down, so that nothing doubtful shows as 100%. */
export const percent = (share) => `${Math.floor(share * 1000 + 1e-6) / 10}%`;

export const moment = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

// The isolates keep right-to-left text from reordering the sentence around it.
export const quoted = (text) => `“\u2068${text}\u2069”`;

/** What a decision did, to follow its maker's name. */
export function describe({ action, anchors }) {
  const seen = anchors[0]?.text ? quoted(anchors[0].text) : "unread ink";
  const place = action.pointer && placeName(action.pointer);
  const sentences = {
    confirm: () => `confirmed ${seen}`,
    correct: () => (action.text ? `corrected ${seen} to ${quoted(action.text)}` : `marked ${seen} as not text`),
    add_block: () => `added ${quoted(action.text)} on page ${action.box.pageNumber}`,
    confirm_value: () => `confirmed ${place}`,
    set_value: () => (action.value === null ? `emptied ${place}` : `set ${place} to ${quoted(action.value)}`),
    add_row: () => `added a row to ${placeName(action.pointer.replace(/\/[^/]*$/, "")) || "the data"}`,
    remove: () => `removed ${place}`,
    waive: () => `waived the check ${quoted(humanize(action.check))}`,
    dismiss: () => `dismissed ${quoted(action.reason)}`,
    reject: () => "rejected the document",
    undo: () => `undid decision ${action.decision}`,
  };
  return sentences[action.kind]();
}

/** What an entry of the queue is about. */
export function itemTitle({ kind, subject, pointers }) {
  if (kind === "check") return humanize(subject);
  if (kind === "value") return placeName(subject);
  if (kind === "decision") return `Decision ${subject}`;
  if (kind === "reason") return "Whole document";
  return pointers.length ? placeName(pointers[0]) : "Text on the page";
}
