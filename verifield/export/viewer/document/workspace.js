// A document on screen: pages, panel and inspector, with one choice and one filter between them.

import { address, isSame, replaceAddress, withTarget } from "../ui/address.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/frame.js";
import { badge, mark } from "../ui/parts.js";
import { count, humanize } from "../ui/words.js";
import { Inspector, copyLink } from "./inspector.js";
import { Filter, Model } from "./model.js";
import { Pages } from "./pages.js";
import { Panel, TAB_NAMES } from "./panel.js";
import { Pictures } from "./pictures.js";

export class Workspace {
  /** Set where decisions can be made. It has `controls(view)`, `takes(block)`, `step(by)` and `progress()`. */
  reviewer = null;
  model = null;
  view = null;
  heading = h("div.title");
  #filter;
  #pictures;

  constructor(fetchPicture) {
    const choose = (target) => this.choose(target);
    this.#pictures = new Pictures(fetchPicture);
    this.pages = new Pages(
      this.#pictures,
      (block) => this.reviewer?.takes(block) || choose({ kind: "block", subject: block.id }),
    );
    this.panel = new Panel({
      choose,
      onFilter: (...wanted) => this.#refilter(...wanted),
      onStep: (by) => this.#stepThroughMatches(by),
    });
    this.inspector = new Inspector(this.#pictures, { choose, step: (by) => this.step(by) });
    this.switch = h(
      "div.switch",
      ["pages", "panel"].map((pane) =>
        h(
          "button",
          { type: "button", "data-pane": pane, onclick: () => this.showPane(pane) },
          pane === "pages" ? "Pages" : "Values",
        ),
      ),
    );
    this.element = h("div.workspace", this.switch, this.pages.element, this.panel.element, this.inspector.element);
    this.showPane("pages");
    this.shortcuts = this.#shortcuts();
  }

  get title() {
    return this.model.result.source.name;
  }

  /** Shows a revision, keeping the place, the filter and, if it is still there, the choice. */
  show(result, queue) {
    this.model = new Model(result, queue);
    this.#filter = new Filter(this.model, this.panel.search.value, this.panel.status.value);
    this.view = this.model.resolve(this.view);
    this.element.classList.toggle("pageless", !result.pages.length);
    const about = [
      result.documentType && humanize(result.documentType),
      result.pages.length && count(result.pages.length, "page"),
      result.revision > 1 && `Revision ${result.revision}`,
    ];
    fill(
      this.heading,
      h("h1", { title: this.title }, h("bdi", this.title)),
      badge(result.status),
      h("span.muted.about", about.filter(Boolean).join(" · ")),
    );
    this.#paint();
  }

  /** Goes where a link says, or else to the first thing that waits for review. */
  open(target) {
    const isThere = this.model.resolve(target);
    if (target && !isThere) toast("What the link names isn't in this revision.", { status: "info" });
    this.choose(isThere ? target : (this.model.items[0] ?? null));
  }

  choose(target) {
    const hadFocus = this.inspector.body.contains(document.activeElement);
    this.view = this.model.resolve(target);
    this.#paint();
    this.#reveal();
    if (hadFocus) this.focusInspector();
    replaceAddress(withTarget(address(), this.view));
  }

  /** Moves through what waits for review. */
  step(by) {
    if (this.reviewer?.step(by)) return;
    const { items } = this.model;
    if (!items.length) return toast("Nothing in this document waits for review.");
    this.choose(
      items.at(
        next(
          items.findIndex((item) => isSame(item, this.view)),
          by,
          items.length,
        ),
      ),
    );
    if (this.reviewer) this.focusInspector();
  }

  /** Unless `toEdit`, the field of a settled value isn't entered, where a stray key would replace its text. */
  focusInspector(toEdit = this.view?.isOpen) {
    const { body } = this.inspector;
    const control = (toEdit && body.querySelector("[data-first]")) || body;
    if (control === body) body.tabIndex = -1;
    control.focus({ preventScroll: control === body });
    if (!("keepsCaret" in control.dataset)) control.select?.();
  }

  /** On a narrow screen, only one of the two is seen. */
  showPane(pane) {
    this.element.dataset.pane = pane;
    for (const each of this.switch.children) each.setAttribute("aria-pressed", each.dataset.pane === pane);
    if (this.model) this.#reveal();
  }

  dispose() {
    for (const each of [this.pages, this.panel, this.#pictures]) each.dispose();
  }

  get #state() {
    return { model: this.model, filter: this.#filter, view: this.view };
  }

  #paint() {
    this.element.classList.toggle("has-choice", Boolean(this.view));
    this.pages.paint(this.#state);
    this.panel.paint(this.#state);
    this.inspector.paint(this.#state, this.reviewer?.controls(this.view));
    const { items } = this.model;
    const position = items.findIndex((item) => isSame(item, this.view)) + 1;
    const own = items.length
      ? `${position ? `${position} of ` : ""}${this.model.waiting.toLocaleString()} to review`
      : "Nothing to review";
    const queued = this.reviewer?.progress();
    fill(this.inspector.progress, mark(queued || items.length ? "needs_review" : "not_run"), queued ?? own);
    this.inspector.steps.hidden = !queued && !items.length;
  }

  #reveal() {
    this.pages.reveal(this.view);
    this.panel.reveal();
  }

  #refilter(text, status) {
    this.#filter = new Filter(this.model, text, status);
    this.pages.paint(this.#state);
    this.panel.paint(this.#state);
  }

  #stepThroughMatches(by) {
    const { found } = this.#filter;
    if (found.length)
      this.choose({ kind: "block", subject: found.at(next(found.indexOf(this.view?.block), by, found.length)).id });
  }

  #shortcuts() {
    const { pages, panel } = this;
    const inPane = (pane, run) => () => {
      this.showPane(pane);
      run();
    };
    const group = (name, entries) => entries.map(([keys, label, run]) => ({ group: name, keys, label, run }));
    return [
      ...group("Values", [
        ["N", "Next to review", () => this.step(1)],
        ["P", "Previous to review", () => this.step(-1)],
        ["V", "Focus the values", inPane("panel", () => panel.focus())],
        ["← ↑ ↓ →", "Move between values or boxes"],
        ["/", "Search; Enter goes to each match", inPane("panel", () => panel.search.select())],
        ["F", "Filter by status", inPane("panel", () => panel.status.focus())],
        ["L", "Copy a link to the value", copyLink],
        ["Esc", "Leave a field, then close the value", () => this.choose(null)],
      ]),
      ...group("Pages", [
        ["G", "Focus the pages", inPane("pages", () => pages.scroller.focus())],
        ["]", "Next page", () => pages.turn(1)],
        ["[", "Previous page", () => pages.turn(-1)],
        ["+", "Zoom in", () => pages.zoomBy(1)],
        ["-", "Zoom out", () => pages.zoomBy(-1)],
        ["0", "Fit the width", () => pages.zoomTo(1)],
        ["H", "Hide or show the boxes", () => pages.toggleBoxes()],
      ]),
      ...group(
        "Tabs",
        TAB_NAMES.map((name, index) => [String(index + 1), humanize(name), inPane("panel", () => panel.open(name))]),
      ),
    ];
  }
}

const next = (index, by, length) => (index < 0 ? Math.min(by, 0) : (index + by) % length);
