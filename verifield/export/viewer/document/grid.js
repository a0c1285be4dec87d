// Sections as tables. Rows are made a chunk at a time as they near the view, so 50,000 cost little more than 50.

import { isSame } from "../ui/address.js";
import { ARROWS, bringIntoView, fill, h } from "../ui/dom.js";
import { mark } from "../ui/parts.js";

const CHUNK = 40;
const SAMPLE = 200;
const FIGURE = /^(?=.*\d)[-+(]?\p{Sc}?\s?[-+]?\d*(?:[.,' ]\d+)*\)?-?(?:\s?(?:\p{Sc}|%|[CD]R))?$/u;

export class Grid {
  #tables;
  #state;
  #scroller;
  #choose;
  #observer;
  #pending = new Map();
  #cells = new Map();
  #chosenIds = new Set();

  /** `extra(section)` may give a control for the section's heading. */
  constructor(sections, state, { scroller, choose, extra }) {
    this.#state = state;
    this.#scroller = scroller;
    this.#choose = choose;
    const onSight = (entries) => entries.forEach((entry) => entry.isIntersecting && this.#make(entry.target));
    this.#observer = new IntersectionObserver(onSight, { root: scroller, rootMargin: "100% 0px" });
    this.#tables = sections
      .map((section) => ({
        section,
        kept: [...section.rows.keys()].filter((row) => section.rows[row].some((cell) => state.filter.keeps(cell))),
      }))
      .filter(({ section, kept }) => kept.length || (section.keepsEmpty && !state.filter.isOn));
    this.isEmpty = !this.#tables.length;
    this.element = h(
      "div.grids",
      {
        tabindex: 0,
        role: "group",
        "aria-label": "Values. The arrow keys move between them.",
        onclick: ({ target }) => this.#cells.has(target.closest("td")) && choose(this.#cells.get(target.closest("td"))),
        onkeydown: (event) => this.#onKey(event),
      },
      this.#tables.map((table, index) => this.#section(table, index, extra)),
    );
  }

  paint(state) {
    this.#state = state;
    this.#chosenIds = new Set(state.view?.blocks.map(({ id }) => id));
    for (const [element, cell] of this.#cells) this.#paintCell(element, cell);
  }

  /** Scrolls to the cell that shows what is chosen, and says whether there is one. */
  reveal() {
    const place = this.#chosenPlace();
    if (!place) return false;
    const { chunks } = this.#tables[place.table];
    const chunk = chunks[Math.floor(place.row / CHUNK)];
    this.#make(chunk);
    const cell = chunk.rows[place.row % CHUNK].querySelectorAll("td")[place.column];
    bringIntoView(this.#scroller, cell.getBoundingClientRect(), 64, 0);
    return true;
  }

  dispose() {
    this.#observer.disconnect();
  }

  #chosenPlace() {
    const { view } = this.#state;
    if (!view) return null;
    return (
      this.#first((cell) => isSame(cell, view)) ??
      this.#first((cell) => cell.blockIds.some((id) => this.#chosenIds.has(id)))
    );
  }

  #first(test) {
    for (const [table, { section, kept }] of this.#tables.entries()) {
      for (const [row, index] of kept.entries()) {
        const column = section.rows[index].findIndex(test);
        if (column >= 0) return { table, row, column };
      }
    }
    return null;
  }

  #section(table, index, extra) {
    const { section, kept } = table;
    const sizes = (table.sizes = section.columns?.map((name, column) => sizeOf(name, section.rows, column)));
    table.chunks = Array.from({ length: Math.ceil(kept.length / CHUNK) }, (_, chunk) => {
      const rows = kept.slice(chunk * CHUNK, (chunk + 1) * CHUNK);
      const body = h("tbody", h("tr.spacer", { style: { "--rows": rows.length } }, h("td")));
      this.#pending.set(body, { table, rows });
      if (index < 8 && chunk === 0) this.#make(body);
      else this.#observer.observe(body);
      return body;
    });
    const widest = Math.max(...(sizes ?? []).map(({ width, isFigure }) => (isFigure ? 0 : width)));
    const stretched = sizes?.findIndex(({ width, isFigure }) => !isFigure && width === widest);
    const least = sizes?.reduce(
      (sum, { width }, column) => sum + (column === stretched ? Math.min(width, 18) : width),
      0,
    );
    const widths = sizes?.map(({ width }, column) =>
      h("col", { style: column === stretched ? {} : { width: `${width}ch` } }),
    );
    const headings =
      section.columns?.some(Boolean) &&
      section.columns.map((name, column) =>
        h(sizes[column].isFigure ? "th.figure" : "th", { scope: "col", title: name }, name),
      );
    const element = h(
      section.columns ? "table" : "table.pairs",
      { "aria-label": section.title, style: { "min-width": `${least ?? 0}ch` } },
      h("colgroup", widths ?? [h("col"), h("col")]),
      headings && h("thead", h("tr", headings)),
      table.chunks,
    );
    const total = section.rows.length.toLocaleString();
    const size =
      kept.length < section.rows.length ? `${kept.length.toLocaleString()} of ${total}` : section.columns && total;
    return h("section", h("header", h("h3", section.title), h("span.muted", size), extra(section)), element);
  }

  #make(body) {
    if (!this.#pending.has(body)) return;
    const {
      table: { section, sizes },
      rows,
    } = this.#pending.get(body);
    this.#pending.delete(body);
    this.#observer.unobserve(body);
    fill(
      body,
      rows.map((index) => {
        const label = section.labels && h("th", { scope: "row", title: section.labels[index] }, section.labels[index]);
        return h(
          "tr",
          label,
          section.rows[index].map((cell, column) => this.#cell(cell, sizes?.[column].isFigure)),
        );
      }),
    );
  }

  #cell(cell, isFigure) {
    const { status, text, blockIds } = cell;
    const { model, filter } = this.#state;
    const content = h("span", status && status !== "accepted" && mark(status), h("bdi", text));
    const element = h(
      isFigure ? "td.figure" : "td",
      { "data-status": status, title: text.length > 20 && text },
      content,
    );
    element.classList.toggle(
      "failing",
      blockIds.some((id) => model.failing.has(id)),
    );
    element.classList.toggle("found", Boolean(filter.text) && filter.keeps(cell));
    this.#cells.set(element, cell);
    this.#paintCell(element, cell);
    return element;
  }

  #paintCell(element, cell) {
    const { view } = this.#state;
    const shares = cell.blockIds.some((id) => this.#chosenIds.has(id));
    const isLit = view?.kind === "check" && view.status !== "passed";
    element.classList.toggle("lit", shares && isLit);
    element.classList.toggle("chosen", isSame(cell, view) || (shares && !isLit && view.kind !== cell.kind));
  }

  #onKey(event) {
    if (!ARROWS[event.key] || event.altKey || event.target !== this.element) return;
    event.preventDefault();
    const place = this.#chosenPlace();
    const [dx, dy] = place ? ARROWS[event.key] : [0, 0];
    let { table, row, column } = place ?? { table: 0, row: 0, column: 0 };
    row += dy;
    while (this.#tables[table] && this.#tables[table].kept[row] === undefined) {
      table += dy || 1;
      row = dy < 0 ? this.#tables[table]?.kept.length - 1 : 0;
    }
    if (!this.#tables[table]) return;
    const { section, kept } = this.#tables[table];
    const cells = section.rows[kept[row]];
    this.#choose(cells[Math.max(0, Math.min(column + dx, cells.length - 1))]);
  }
}

/** A column's width in characters, and whether it holds figures, which must never be cut short. */
function sizeOf(name, rows, column) {
  const step = Math.ceil(rows.length / SAMPLE);
  const cells = rows
    .filter((_, index) => index % step === 0)
    .map((row) => row[column])
    .filter(({ text }) => text);
  const isFigure = cells.length > 0 && cells.filter(({ text }) => FIGURE.test(text)).length > cells.length * 0.7;
  const lengthOf = ({ text, status }) => text.length + (status && status !== "accepted" ? 2 : 0);
  const longest = rows.reduce((most, row) => Math.max(most, lengthOf(row[column])), 0);
  const room = isFigure ? longest + 4 : Math.min(longest * 0.9, 30) + 4;
  const heading = Math.max(name.length / 3, ...name.split(" ").map(({ length }) => length));
  return { isFigure, width: Math.ceil(Math.max(room, Math.min(heading, 16) + 3)) };
}
