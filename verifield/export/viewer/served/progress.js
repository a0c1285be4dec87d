// Uploads and open jobs, above the list of documents.

import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/frame.js";
import { button, mark } from "../ui/parts.js";
import { count } from "../ui/words.js";
import { api } from "./api.js";
import { uploads } from "./uploads.js";

const LISTED = 8;

export class Progress {
  element = h("section.card.jobs", { "aria-label": "In progress", hidden: true });
  #open = { jobs: [], total: 0 };
  #rows = new Map();

  /** Resolves to how many jobs are open. */
  async refresh() {
    this.#open = await api.jobs();
    this.draw();
    return this.#open.total;
  }

  draw() {
    const { jobs, total } = this.#open;
    const refused = uploads.list.filter(({ error }) => error);
    const going = [...jobs.map(ofJob), ...uploads.list.filter(({ error }) => !error).map(ofUpload)].slice(0, LISTED);
    const hidden = total + uploads.list.length - refused.length - going.length;
    // Rows are kept and updated, so that a button keeps its focus and a bar moves smoothly.
    const before = [...this.#rows.values()];
    this.#rows = new Map(
      [...refused.map(ofRefused), ...going].map((each) => [
        each.key,
        update(this.#rows.get(each.key) ?? row(each), each),
      ]),
    );
    const rows = [...this.#rows.values()];
    if (rows.length !== before.length || rows.some((each, index) => each !== before[index]))
      fill(this.element, rows, h("p.muted"));
    if (rows.length) this.element.lastChild.textContent = hidden > 0 ? `and ${hidden.toLocaleString()} more` : "";
    this.element.hidden = !rows.length;
  }
}

function ofJob({ jobId, name, status, pages, pagesDone }) {
  const reading = pages && pagesDone < pages;
  const text =
    status === "queued"
      ? "Waiting"
      : reading
        ? `${pagesDone.toLocaleString()} of ${count(pages, "page")} read`
        : pages
          ? "Checking"
          : "Opening";
  const cancel = () => api.cancel(jobId).catch((error) => toast(error.message, { status: "failed" }));
  return {
    key: jobId,
    name,
    text,
    share: pages && pagesDone ? pagesDone / pages : null,
    actions: [["Cancel", cancel]],
  };
}

function ofUpload(upload) {
  const text = upload.sent === null ? "Waiting to upload" : `Uploading, ${Math.floor(upload.sent * 100)}%`;
  return { key: upload, name: upload.file.name, text, share: upload.sent, actions: [] };
}

function ofRefused(upload) {
  const actions = [
    ["Try again", () => uploads.retry(upload)],
    ["Dismiss", () => uploads.drop(upload)],
  ];
  upload.refusal ??= Symbol();
  return {
    key: upload.refusal,
    name: upload.file.name,
    text: `Not uploaded. ${upload.error}`,
    isRefused: true,
    actions,
  };
}

function row({ name, isRefused, actions }) {
  const buttons = h(
    "span.group",
    actions.map(([label, run]) => button(label, run, ".quiet")),
  );
  const bar = !isRefused && h("progress", { "aria-label": name });
  return h(
    "div.job",
    isRefused ? mark("failed") : h("span.spinner"),
    h("strong", h("bdi", name)),
    h("span.muted.state"),
    bar,
    buttons,
  );
}

function update(element, { text, share }) {
  element.querySelector(".state").textContent = text;
  const bar = element.querySelector("progress");
  if (bar && share !== null) bar.value = share;
  return element;
}
