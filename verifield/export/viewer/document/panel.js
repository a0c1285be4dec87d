// The pane beside the pages: data, fields, tables, text, checks and history, under the search and the status filter.

import { ARROWS, debounced, fill, h } from "../ui/dom.js";
import { button, notice, searchBox } from "../ui/parts.js";
import { BLOCK_STATUSES, count, humanize } from "../ui/words.js";
import { Grid } from "./grid.js";
import { dataSections, fieldSections, tableSections, textSections } from "./sections.js";
import { checksTab, entry, historyTab } from "./trail.js";

const TABS = {
  data: {
    sections: dataSections,
    empty: [
      "No data",
      "This isn't a statement, an invoice or a receipt, and no schema was given. Its fields, tables and text are in the other tabs.",
    ],
  },
  fields: { sections: fieldSections, empty: ["No fields", "No labels with values were found."] },
  tables: { sections: tableSections, empty: ["No tables", "No rows and columns were found."] },
  text: { sections: textSections, empty: ["No text", "Nothing was read on these pages."] },
  checks: { list: checksTab, size: (model) => model.failedChecks.length, status: "failed" },
  history: { list: historyTab, size: (model) => model.result.decisions.length },
};
export const TAB_NAMES = Object.keys(TABS);

export class Panel {
  /** May give a control for the heading of a section. */
  sectionAction = () => null;
  #tab = null;
  #grid = null;
  #withEmpty = false;
  #sections = new Map();
  #state;
  #choose;

  constructor({ choose, onFilter, onStep }) {
    this.#choose = choose;
    const refilter = () => onFilter(this.search.value, this.status.value);
    const onkeydown = (event) => {
      if (event.key !== "Enter") return;
      refilter();
      onStep(event.shiftKey ? -1 : 1);
    };
    const search = searchBox("Search", { oninput: debounced(refilter), onkeydown });
    this.search = search.input;
    this.status = h("select", { "aria-label": "Filter by status", onchange: refilter });
    this.matches = h("span.muted.matches", { role: "status" });
    this.tabs = h("div.tabs", { role: "tablist", onkeydown: (event) => this.#onTabKey(event) });
    this.failures = h("div.failures", { role: "group", "aria-label": "Failed checks" });
    this.scroller = h("div.scroller", { role: "tabpanel" });
    this.element = h(
      "section.panel",
      { "aria-label": "Values" },
      h("div.toolbar", search.element, this.matches, this.status),
      this.tabs,
      this.scroller,
      this.failures,
    );
  }

  paint(state) {
    const before = this.#state;
    this.#state = state;
    if (state.model !== before?.model) this.#onNewModel(state.model);
    if (state.model !== before?.model || state.filter !== before.filter) this.#draw();
    this.#showChoice();
  }

  /** Scrolls to what is chosen, in another tab if this one doesn't hold it. */
  reveal() {
    const { view, model } = this.#state;
    if (!view || this.#grid?.reveal() || !view.isText) return;
    const home = { value: "data", field: "fields", cell: "tables" }[view.kind];
    const isCited = model.pointers.has(view.subject);
    const wanted = home ?? (isCited && !this.#state.filter.isOn ? "data" : null);
    if (wanted && wanted !== this.#tab) this.open(wanted);
  }

  open(tab) {
    const hadFocus = this.element.contains(document.activeElement) && document.activeElement !== this.search;
    this.#tab = tab;
    this.#draw();
    this.scroller.scrollTop = 0;
    this.#showChoice();
    this.#grid?.reveal();
    if (hadFocus) this.tabs.querySelector("[aria-selected=true]").focus();
  }

  focus() {
    (this.#grid?.element.isConnected ? this.#grid.element : this.scroller.querySelector("button"))?.focus({
      preventScroll: true,
    });
  }

  dispose() {
    this.#grid?.dispose();
  }

  #onNewModel({ result, blocks, failedChecks }) {
    fill(
      this.failures,
      failedChecks.map(({ name }) =>
        entry({ kind: "check", subject: name }, "failed", humanize(name), null, this.#choose),
      ),
    );
    this.#sections.clear();
    this.#tab ??=
      result.data !== null ? "data" : result.tables.length ? "tables" : result.fields.length ? "fields" : "text";
    const byStatus = Map.groupBy(blocks.values(), ({ status }) => status);
    const chosen = this.status.value;
    const option = (status) =>
      h("option", { value: status }, `${humanize(status)} (${(byStatus.get(status)?.length ?? 0).toLocaleString()})`);
    fill(this.status, h("option", { value: "" }, "Any status"), Object.keys(BLOCK_STATUSES).map(option));
    this.status.value = chosen;
  }

  #draw() {
    const { model } = this.#state;
    const { list } = TABS[this.#tab];
    const { scrollTop } = this.scroller;
    fill(
      this.tabs,
      TAB_NAMES.map((name, index) => this.#tabButton(name, index)),
    );
    this.scroller.setAttribute("aria-label", humanize(this.#tab));
    this.#grid?.dispose();
    this.#grid = null;
    fill(this.scroller, list ? list(model.result, this.#choose) : this.#grids());
    this.scroller.scrollTop = scrollTop;
  }

  #grids() {
    const { model, filter } = this.#state;
    const { sections, empty } = TABS[this.#tab];
    if (!this.#sections.has(this.#tab)) this.#sections.set(this.#tab, sections(model, this.#withEmpty));
    const options = { scroller: this.scroller, choose: this.#choose, extra: this.sectionAction };
    this.#grid = new Grid(this.#sections.get(this.#tab), this.#state, options);
    const hasData = this.#tab === "data" && model.result.data !== null;
    if (this.#grid.isEmpty && filter.isOn) {
      const elsewhere =
        filter.found.length > 0 &&
        button(`Show ${count(filter.found.length, "block")} of text`, () => this.open("text"));
      return notice("search", "Nothing matches here", "Try other words, or another status.", elsewhere);
    }
    if (!hasData) return this.#grid.isEmpty ? notice("file", ...empty) : this.#grid.element;
    const box = h("input", { type: "checkbox", checked: this.#withEmpty, onchange: () => this.#toggleEmpty() });
    return [this.#grid.element, h("label.option", box, "Show empty values")];
  }

  #toggleEmpty() {
    this.#withEmpty = !this.#withEmpty;
    this.#sections.delete("data");
    this.#draw();
    this.#showChoice();
    this.scroller.querySelector(".option input").focus();
  }

  #tabButton(name, index) {
    const { size, status } = TABS[name];
    const isOpen = name === this.#tab;
    const number = size?.(this.#state.model);
    const attributes = {
      role: "tab",
      "aria-selected": String(isOpen),
      tabindex: isOpen ? 0 : -1,
      title: `${humanize(name)} (${index + 1})`,
    };
    return h(
      "button",
      { ...attributes, onclick: () => this.open(name) },
      humanize(name),
      number > 0 && h("span.count", { "data-status": status }, number),
    );
  }

  #showChoice() {
    const { view, filter } = this.#state;
    this.#grid?.paint(this.#state);
    for (const each of this.element.querySelectorAll(".entry")) {
      each.classList.toggle("chosen", each.dataset.target === `${view?.kind}=${view?.subject}`);
    }
    const position = filter.found.indexOf(view?.block) + 1;
    const total = filter.found.length.toLocaleString();
    this.matches.textContent = !filter.text ? "" : position ? `${position} of ${total}` : `${total} found`;
  }

  #onTabKey(event) {
    const step = ARROWS[event.key]?.[0];
    if (step) this.open(TAB_NAMES.at((TAB_NAMES.indexOf(this.#tab) + step) % TAB_NAMES.length));
  }
}
