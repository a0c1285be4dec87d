// The list of documents, and the way in for new ones.

import { link } from "../ui/address.js";
import { debounced, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { badge, button, keycap, notice, searchBox } from "../ui/parts.js";
import { humanize, moment } from "../ui/words.js";
import { api } from "./api.js";
import { Listing, listShortcuts, poll } from "./listing.js";
import { changed } from "./navigation.js";
import { Progress } from "./progress.js";
import { droppedFiles, uploads } from "./uploads.js";

const STATUSES = ["", "needs_review", "accepted", "rejected", "failed"];
const TYPES = {
  auto: "Detect the type",
  "bank-statement": "Bank statement",
  invoice: "Invoice",
  receipt: "Receipt",
  none: "Text and tables only",
};
const COLUMNS = [
  ["Name"],
  ["Status"],
  ["To review", ".figure.wide"],
  ["Type", ".wide"],
  ["Pages", ".figure.wide"],
  ["Updated", ".wide"],
];
const [WHILE_BUSY, WHILE_IDLE] = [700, 5000];
// Kept between visits, so that coming back from a document finds the list as it was left.
const wanted = { status: "", name: "", type: "auto" };

export class DocumentsScreen {
  title = "Documents";
  #progress = new Progress();
  #counts = null;
  #polling;

  constructor() {
    this.listing = new Listing({
      columns: COLUMNS,
      fetchPage: (query) => this.#fetchPage(query),
      row,
      empty: () => this.#empty(),
    });
    const search = searchBox("Name starts with", {
      value: wanted.name,
      oninput: debounced(() => this.#narrow({ name: search.input.value.trim() })),
    });
    this.filters = STATUSES.map((status) => {
      const attributes = {
        type: "button",
        "aria-pressed": String(status === wanted.status),
        onclick: () => this.#narrow({ status }),
      };
      return h("button", attributes, status ? humanize(status) : "All", h("span.muted"));
    });
    const options = Object.entries(TYPES).map(([value, label]) =>
      h("option", { value, selected: value === wanted.type }, label),
    );
    const type = h(
      "select",
      { "aria-label": "Type of the documents to upload", onchange: () => (wanted.type = type.value) },
      options,
    );
    this.picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => this.#takePicked() });
    const upload = button([icon("upload"), "Upload", keycap("U")], () => this.picker.click(), ".primary");
    this.element = h(
      "div.screen",
      this.#dropping(),
      h(
        "div.column",
        h("header", h("h1", "Documents"), h("div.actions", type, upload, this.picker)),
        this.#progress.element,
        h("div.filters", h("div.segments", { role: "group", "aria-label": "Status" }, this.filters), search.element),
        this.listing.element,
      ),
    );
    this.shortcuts = [
      { group: "List", label: "Upload", keys: "U", run: () => this.picker.click() },
      { group: "List", label: "Search by name", keys: "/", run: () => search.input.select() },
      ...listShortcuts(this.listing),
    ];
  }

  shown() {
    this.#polling = poll(async () => {
      // The list reports a server that is away. Jobs come first, so one that ends meanwhile is in the list.
      const open = await this.#progress.refresh().catch(() => 0);
      await this.listing.refresh();
      return open ? WHILE_BUSY : WHILE_IDLE;
    });
    uploads.onProgress = () => this.#progress.draw();
    uploads.onSubmitted = this.#polling.now;
  }

  dispose() {
    this.#polling.stop();
    uploads.onProgress = uploads.onSubmitted = () => {};
  }

  async #fetchPage(query) {
    const { documents, counts, ...rest } = await api.documents({ ...query, status: wanted.status, name: wanted.name });
    const all = Object.values(counts).reduce((sum, number) => sum + number, 0);
    STATUSES.forEach(
      (status, index) =>
        (this.filters[index].lastChild.textContent = (status ? (counts[status] ?? 0) : all).toLocaleString()),
    );
    if (this.#counts !== JSON.stringify(counts)) changed();
    this.#counts = JSON.stringify(counts);
    return { entries: documents, ...rest };
  }

  #narrow(to) {
    Object.assign(wanted, to);
    STATUSES.forEach((status, index) => this.filters[index].setAttribute("aria-pressed", status === wanted.status));
    this.listing.restart();
  }

  #empty() {
    if (wanted.status || wanted.name)
      return notice("search", "No documents match", "Try another status, or another start of the name.");
    const text = "Drop statements, invoices or receipts here: PDFs, scans, photos or whole folders.";
    return notice(
      "upload",
      "No documents yet",
      text,
      button("Choose files", () => this.picker.click()),
    );
  }

  #takePicked() {
    uploads.add([...this.picker.files], wanted.type);
    this.picker.value = "";
  }

  #dropping() {
    return {
      ondragover: (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        this.element.classList.add("dropping");
      },
      ondragleave: () => this.element.classList.remove("dropping"),
      ondrop: async (event) => {
        event.preventDefault();
        this.element.classList.remove("dropping");
        uploads.add(await droppedFiles(event.dataTransfer), wanted.type);
      },
    };
  }
}

function row({ id, name, reference, status, awaitingModel, openItems, documentType, pages, error, updatedAt }) {
  const note = error?.message ?? reference;
  return [
    h("td.name", h("a", { href: link({ document: id }) }, h("bdi", name)), note && h("span.muted", note)),
    h("td", awaitingModel ? badge("waiting", "Awaiting the model") : badge(status)),
    h("td.figure.wide", openItems > 0 && openItems.toLocaleString()),
    h("td.wide", documentType && humanize(documentType)),
    h("td.figure.wide", pages > 0 && pages.toLocaleString()),
    h("td.muted.wide", moment(updatedAt)),
  ];
}
