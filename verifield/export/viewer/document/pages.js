// The scrolling pages. Only those near the view hold a picture and boxes.

import { ARROWS, bringIntoView, fill, h } from "../ui/dom.js";
import { button, iconButton } from "../ui/parts.js";
import { neighbour } from "./geometry.js";
import { Sheet } from "./sheet.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6];

export class Pages {
  #sheets = new Map();
  #zoom = 1;
  #state;
  #pictures;
  #choose;
  #observer;

  /** `choose(block)` is called for a click on a box, and for an arrow key. */
  constructor(pictures, choose) {
    this.#pictures = pictures;
    this.#choose = choose;
    this.stack = h("div.stack");
    this.scroller = h(
      "div.scroller",
      {
        tabindex: 0,
        role: "group",
        "aria-label": "Pages. The arrow keys move between boxes.",
        onclick: ({ target }) => target.dataset.block && choose(this.#state.model.blocks.get(target.dataset.block)),
        onkeydown: (event) => this.#onKey(event),
        onscroll: () => this.#showPageNumber(),
      },
      this.stack,
    );
    this.scroller.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    this.#observer = new IntersectionObserver((entries) => this.#onSight(entries), {
      root: this.scroller,
      rootMargin: "75% 0px",
    });

    const onchange = () => this.goTo(Number(this.number.value));
    this.number = h("input.page-number", { inputmode: "numeric", "aria-label": "Page", value: 1, onchange });
    this.total = h("span.muted");
    this.zoomLabel = button("Fit", () => this.zoomTo(1), ".quiet.zoom");
    this.zoomLabel.title = "Fit the width (0)";
    this.boxesButton = iconButton("eye", "Hide the boxes", () => this.toggleBoxes(), "H");
    this.tools = h("span.group");
    const zooming = [
      iconButton("minus", "Zoom out", () => this.zoomBy(-1), "-"),
      this.zoomLabel,
      iconButton("plus", "Zoom in", () => this.zoomBy(1), "+"),
    ];
    const toolbar = h(
      "div.toolbar",
      h("label.group", h("span.muted", "Page"), this.number, this.total),
      h("span.group.middle", zooming),
      this.tools,
      this.boxesButton,
    );
    this.element = h("section.pages", { "aria-label": "Pages" }, toolbar, this.scroller);
  }

  /** `state` has the model, the filter and the view of what is chosen. */
  paint(state) {
    if (state.model !== this.#state?.model) this.#layOut(state.model.result.pages);
    this.#state = state;
    for (const sheet of this.#sheets.values()) if (sheet.isMounted) sheet.paint(state);
  }

  reveal(view) {
    const block = view?.block ?? view?.blocks[0];
    const sheet = this.#sheets.get(block?.page.pageNumber ?? view?.boundingBox?.pageNumber);
    if (sheet) bringIntoView(this.scroller, sheet.onScreen(block ?? view.boundingBox));
  }

  sheetOf(element) {
    return this.#sheets.get(Number(element.closest(".sheet")?.dataset.page));
  }

  /** The sheet a third of the way down the view. */
  get current() {
    const sheets = [...this.#sheets.values()];
    const line = this.scroller.scrollTop + this.scroller.clientHeight / 3;
    return sheets.findLast(({ element }) => element.offsetTop <= line) ?? sheets[0];
  }

  goTo(pageNumber) {
    const sheet = this.#sheets.get(pageNumber);
    if (sheet) this.scroller.scrollTop = sheet.element.offsetTop - 16;
    this.number.value = (sheet ?? this.current)?.page.pageNumber ?? "";
  }

  turn(step) {
    this.goTo(Number(this.number.value) + step);
  }

  zoomBy(step) {
    const next = step > 0 ? ZOOMS.find((zoom) => zoom > this.#zoom) : ZOOMS.findLast((zoom) => zoom < this.#zoom);
    this.zoomTo(next ?? this.#zoom);
  }

  /** What is under `pointer` stays there. Without one, the chosen box stays in view, or else the middle does. */
  zoomTo(zoom, pointer) {
    const sheet = this.current?.element;
    if (!sheet) return;
    const view = this.scroller.getBoundingClientRect();
    const isSeen = (box) =>
      box.getBoundingClientRect().top < view.bottom && box.getBoundingClientRect().bottom > view.top;
    const chosen = !pointer && [...this.stack.querySelectorAll(".chosen")].find(isSeen);
    const { left, top, width, height } = chosen ? chosen.getBoundingClientRect() : view;
    const pivot = pointer ?? { x: left + width / 2, y: top + height / 2 };
    const before = sheet.getBoundingClientRect();
    this.#zoom = Math.min(Math.max(zoom, ZOOMS[0]), ZOOMS.at(-1));
    this.stack.style.setProperty("--zoom", this.#zoom);
    this.zoomLabel.textContent = this.#zoom === 1 ? "Fit" : `${Math.round(this.#zoom * 100)}%`;
    const after = sheet.getBoundingClientRect();
    const growth = after.width / before.width;
    this.scroller.scrollBy(
      after.left + (pivot.x - before.left) * growth - pivot.x,
      after.top + (pivot.y - before.top) * growth - pivot.y,
    );
    if (chosen) bringIntoView(this.scroller, chosen.getBoundingClientRect());
  }

  toggleBoxes() {
    this.boxesButton.setAttribute("aria-pressed", this.stack.classList.toggle("bare"));
  }

  dispose() {
    this.#observer.disconnect();
  }

  /** A new revision keeps the sheets whose pictures are the same, so nothing flickers or scrolls. */
  #layOut(pages) {
    const isKept = (page) => {
      const old = this.#sheets.get(page.pageNumber)?.page;
      return old?.imageKey === page.imageKey && Math.round(old.textAngle / 90) === Math.round(page.textAngle / 90);
    };
    if (pages.length === this.#sheets.size && pages.every(isKept)) {
      for (const page of pages) this.#sheets.get(page.pageNumber).page = page;
      return;
    }
    this.#observer.disconnect();
    this.#sheets = new Map(pages.map((page) => [page.pageNumber, new Sheet(page)]));
    const elements = [...this.#sheets.values()].map(({ element }) => element);
    fill(this.stack, elements);
    for (const element of elements) this.#observer.observe(element);
    this.total.textContent = `of ${pages.at(-1).pageNumber.toLocaleString()}`;
    this.number.value = pages[0].pageNumber;
  }

  #onSight(entries) {
    for (const { target, isIntersecting } of entries) {
      const sheet = this.sheetOf(target);
      if (!isIntersecting) sheet.unmount();
      else if (!sheet.isMounted) {
        sheet.mount(this.#pictures);
        sheet.paint(this.#state);
      }
    }
  }

  #showPageNumber() {
    if (this.current) this.number.value = this.current.page.pageNumber;
  }

  #onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomTo(this.#zoom * Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 120), event);
  }

  #onKey(event) {
    const direction = ARROWS[event.key];
    if (!direction || event.defaultPrevented || event.altKey || event.shiftKey) return;
    const { model, view } = this.#state;
    const blocksOn = (step) => model.pages.get(view.block.page.pageNumber + step)?.textBlocks;
    const next = view?.block
      ? (neighbour(view.block, direction) ??
        (direction[1] ? blocksOn(direction[1])?.at(direction[1] > 0 ? 0 : -1) : null))
      : this.current?.page.textBlocks[0];
    if (!next) return;
    event.preventDefault();
    this.#choose(next);
  }
}
