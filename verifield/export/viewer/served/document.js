// A served document: the workspace, with review, downloads and the document's own actions.

import { Workspace } from "../document/workspace.js";
import { Reviewer } from "../review/reviewer.js";
import { link, targetIn } from "../ui/address.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/frame.js";
import { icon } from "../ui/icons.js";
import { dialog, menu } from "../ui/parts.js";
import { quoted } from "../ui/words.js";
import { api, session } from "./api.js";
import { changed, go } from "./navigation.js";

const FORMATS = {
  json: "JSON",
  csv: "CSV",
  xlsx: "Excel",
  md: "Markdown",
  pdf: "Searchable PDF",
  html: "Offline viewer",
};

export class DocumentScreen {
  #id;
  #revision;
  #workspace;

  static async load({ document: id, revision }) {
    const result = await api.result(id, revision);
    const queue = revision ? { items: [], total: 0 } : await api.queue({ document: id, limit: 500 });
    return new DocumentScreen(id, revision, result, queue);
  }

  constructor(id, revision, result, queue) {
    [this.#id, this.#revision] = [id, revision];
    const picture = (page) =>
      api.picture(id, page.pageNumber, workspace.model.result.error ? null : workspace.model.result.revision);
    const workspace = (this.#workspace = new Workspace(picture));
    const reviewer = revision || result.error ? null : new Reviewer(id, workspace);
    workspace.show(result, queue);
    Object.assign(this, { element: workspace.element, heading: workspace.heading, title: workspace.title });
    this.shortcuts = [...(reviewer?.shortcuts ?? []), ...workspace.shortcuts];
    const exports = session.me.formats.map((format) => [
      FORMATS[format] ?? format,
      () => this.#download(`exports/${format}`),
    ]);
    this.actions = [
      revision && h("a.button", { href: link({ document: id }) }, "Go to the latest revision"),
      menu([icon("download"), h("span.name", "Download")], "Download", [
        ...exports,
        ["Original file", () => this.#download("source")],
        ["Audit bundle", () => this.#download("audit")],
        ["Truth file", () => this.#download("truth")],
      ]),
      menu(icon("more"), "More", [
        reviewer && ["Reject…", () => reviewer.reject()],
        ["Run again", () => this.#attempt(() => this.#rerun())],
        ["Delete…", () => this.#attempt(() => this.#delete())],
      ]),
    ];
  }

  /** Whether it can go to the place without loading. */
  shows({ document: id, revision }) {
    return id === this.#id && revision === this.#revision;
  }

  arrive(place) {
    const { reviewer } = this.#workspace;
    if (reviewer) reviewer.inQueue = Boolean(place.queue);
    this.#workspace.open(targetIn(place));
    if (reviewer?.inQueue) this.#workspace.focusInspector();
  }

  dispose() {
    this.#workspace.reviewer?.dispose();
    this.#workspace.dispose();
  }

  #attempt(run) {
    return run().catch((error) => toast(error.message, { status: "failed" }));
  }

  #download(path) {
    return this.#attempt(async () => {
      const { result } = this.#workspace.model;
      const { blob, name, hash } = await api.file(
        this.#id,
        path,
        path.startsWith("exports") && !result.error && result.revision,
      );
      const href = URL.createObjectURL(blob);
      h("a", { href, download: name ?? `${this.title.replace(/\.[^.]*$/, "")}.truth.json` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      if (!hash) return;
      const advice = h(
        "p",
        "Keep this hash apart from the bundle. With it, ",
        h("code", "verifield audit verify"),
        " shows that nothing was changed.",
      );
      dialog("The manifest's SHA-256", [advice, h("code.hash", hash)], h("button.button", "Close"));
    });
  }

  async #rerun() {
    await api.rerun(this.#id);
    toast("It is running again. Its decisions are kept.");
    await go({});
  }

  async #delete() {
    const warning = h("p", `${quoted(this.title)} goes for good, with all its results and decisions.`);
    const buttons = [h("button.button", "Cancel"), h("button.button.danger", { value: "delete" }, "Delete")];
    if ((await dialog("Delete this document?", warning, buttons)) !== "delete") return;
    await api.remove(this.#id);
    toast("The document is deleted.");
    changed();
    await go({}, { replace: true });
  }
}
