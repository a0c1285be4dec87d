// A table of links that the server gives a page at a time, and that keeps itself fresh.

import { fill, h } from "../ui/dom.js";
import { button, callout, loading } from "../ui/parts.js";

const PAGE = 50;
const LARGEST_PAGE = 500;

export class Listing {
  entries = [];
  #next = null;
  #shown = null;
  #turn = 0;
  #options;

  /** `fetchPage({limit, after})` resolves to `{entries, next, indexing}`; `row(entry)` gives its cells. */
  constructor(options) {
    this.#options = options;
    this.alert = h("div.alert", { role: "alert" });
    this.body = h("div.card", loading("Loading…"));
    this.element = h("div.listing", { onkeydown: (event) => this.#onKey(event) }, this.alert, this.body);
  }

  restart() {
    this.entries = [];
    return this.refresh();
  }

  async refresh() {
    // Beyond one request's worth, a refresh would drop rows that were asked for.
    if (this.entries.length <= LARGEST_PAGE) await this.#load({ limit: Math.max(PAGE, this.entries.length) }, []);
  }

  focus(step = 1) {
    const links = [...this.body.querySelectorAll("tbody a")];
    const index = links.indexOf(document.activeElement);
    links[index < 0 ? 0 : index + step]?.focus();
  }

  async #load(query, before) {
    const turn = ++this.#turn;
    try {
      const { entries, next, indexing } = await this.#options.fetchPage(query);
      if (turn !== this.#turn) return;
      [this.entries, this.#next] = [[...before, ...entries], next];
      fill(
        this.alert,
        indexing && callout("waiting", "The list is still catching up with the store, so it may be short."),
      );
      this.#draw();
    } catch (error) {
      if (turn !== this.#turn) return;
      if (this.alert.textContent !== error.message) fill(this.alert, callout("failed", error.message));
      if (this.#shown === null) this.body.hidden = true;
    }
  }

  #draw() {
    const { columns, row, empty } = this.#options;
    const shown = JSON.stringify([this.entries, this.#next]);
    if (shown === this.#shown && this.entries.length) return;
    const focused = this.body.contains(document.activeElement) && document.activeElement.href;
    const rows = this.entries.map((entry) => h("tr", row(entry)));
    const head = h(
      "thead",
      h(
        "tr",
        columns.map(([name, look = ""]) => h(`th${look}`, { scope: "col" }, name)),
      ),
    );
    const more =
      this.#next &&
      h(
        "div.more",
        button("Show more", () => this.#showMore()),
      );
    const nothing = !rows.length && empty();
    if (nothing && nothing.textContent === this.body.textContent) return;
    this.#shown = shown;
    fill(this.body, nothing || [h("table", head, h("tbody", rows)), more]).hidden = false;
    [...this.body.querySelectorAll("a")].find(({ href }) => href === focused)?.focus({ preventScroll: true });
  }

  async #showMore() {
    const known = this.entries.length;
    await this.#load({ limit: PAGE, after: this.#next }, this.entries);
    this.body.querySelectorAll("tbody a")[known]?.focus();
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    this.focus(step);
  }
}

export const listShortcuts = (listing) => [
  { group: "List", label: "Next row", keys: "J", run: () => listing.focus(1) },
  { group: "List", label: "Previous row", keys: "K", run: () => listing.focus(-1) },
];

/** Runs `tick` now, and again after the pause that it returns, while the tab is seen. `now()` cuts a pause short. */
export function poll(tick) {
  let timer;
  let isOver = false;
  async function now() {
    const pause = document.hidden ? 1000 : await tick();
    clearTimeout(timer);
    if (!isOver) timer = setTimeout(now, pause);
  }
  function stop() {
    isOver = true;
    clearTimeout(timer);
  }
  now();
  return { now, stop };
}
