// What needs a person, across all documents, and a reviewer's way through it.

import { link, withTarget } from "../ui/address.js";
import { h } from "../ui/dom.js";
import { button, keycap, mark, meter, notice } from "../ui/parts.js";
import { count, itemTitle } from "../ui/words.js";
import { api } from "./api.js";
import { Listing, listShortcuts, poll } from "./listing.js";
import { go } from "./navigation.js";

const COLUMNS = [["What"], ["Read as"], ["Why", ".wide"], ["Confidence", ".wide"]];
const REFRESH_EVERY = 5000;

const placeOf = (item) => withTarget({ document: item.document, queue: 1 }, item);
const keyOf = (item) => link(placeOf(item));

/** The reviewer's place in the queue: the first item that they haven't passed over. */
export const round = {
  passed: [],
  total: null,

  async next() {
    const passed = new Set(this.passed.map(keyOf));
    let after = null;
    do {
      const page = await api.queue({ limit: Math.min(passed.size + 1, 500), after });
      this.total = page.total;
      const item = page.items.find((each) => !passed.has(keyOf(each)));
      if (item) return item;
      after = page.next;
    } while (after);
    return null;
  },

  open: (item) => go(placeOf(item), { replace: true }),
};

export class QueueScreen {
  title = "Review";
  #polling;

  constructor() {
    round.passed = [];
    const summary = h("p.muted", "\u00a0");
    const start = () => this.listing.entries.length && go(placeOf(this.listing.entries[0]));
    const starter = button(["Start reviewing", keycap("Enter")], start, ".primary");
    starter.hidden = true;
    const fetchPage = async (query) => {
      const { items, total, ...rest } = await api.queue(query);
      round.total = total;
      starter.hidden = !total;
      summary.textContent = total ? `${count(total, "item")}, the riskiest first` : "Nothing waits";
      return { entries: items, ...rest };
    };
    const empty = () =>
      notice("passed", "The queue is clear", "Doubtful values and failed checks appear here as documents come in.");
    this.listing = new Listing({ columns: COLUMNS, fetchPage, row: (item) => this.#row(item), empty });
    const header = h("header", h("div", h("h1", "Review"), summary), h("div.actions", starter));
    this.element = h("div.screen", h("div.column", header, this.listing.element));
    this.shortcuts = [
      { group: "List", label: "Start reviewing", keys: "Enter", run: start },
      ...listShortcuts(this.listing),
    ];
  }

  shown() {
    this.#polling = poll(() => this.listing.refresh().then(() => REFRESH_EVERY));
  }

  dispose() {
    this.#polling.stop();
  }

  #row(item) {
    const { entries } = this.listing;
    const onclick = () => (round.passed = entries.slice(0, entries.indexOf(item)));
    const title = h(
      "a",
      { href: keyOf(item), onclick },
      mark(item.kind === "check" ? "failed" : "needs_review"),
      itemTitle(item),
    );
    return [
      h("td.name", title, h("span.muted", h("bdi", item.name))),
      h("td.read", item.text ? h("bdi.print", item.text) : item.kind === "block" && h("span.muted", "Unread ink")),
      h("td.muted.why.wide", item.explanation),
      h("td.wide", item.confidence !== null && meter(item.confidence)),
    ];
  }
}
