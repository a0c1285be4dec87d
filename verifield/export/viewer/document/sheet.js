// One page. Its picture and its boxes share one SVG, so that no zoom or turn can part them.

import { fill, h, svg } from "../ui/dom.js";
import { SHAPES } from "../ui/icons.js";
import { boxAround, cornersOf, moved, upright } from "./geometry.js";

export class Sheet {
  #boxes = null;
  #marks = null;

  constructor(page) {
    this.page = page;
    Object.assign(this, upright(page));
    const style = { "aspect-ratio": `${this.width} / ${this.height}` };
    this.element = h("div.sheet", { style, "data-page": page.pageNumber });
  }

  get isMounted() {
    return this.#boxes !== null;
  }

  mount(pictures) {
    this.#boxes = svg("g.boxes");
    this.#marks = svg("g.marks");
    const turned = svg("g", { transform: this.matrix }, pictures.image(this.page, this.element), this.#boxes);
    const attributes = {
      viewBox: `0 0 ${this.width} ${this.height}`,
      role: "img",
      "aria-label": `Page ${this.page.pageNumber}`,
    };
    fill(this.element, svg("svg", attributes, turned, this.#marks));
  }

  unmount() {
    this.#boxes = this.#marks = null;
    fill(this.element);
  }

  paint({ filter, view }) {
    const chosen = new Set(view?.blocks.map(({ id }) => id));
    const emphasis = view?.kind === "check" && view.status !== "passed" ? "lit" : "chosen";
    const marks = [];
    const boxes = this.page.textBlocks.map((block) => {
      const { id, status, polygon } = block;
      const box = svg("polygon.box", { points: polygon.join(" "), "data-block": id, "data-status": status });
      if (chosen.has(id)) box.classList.add(emphasis);
      if (filter.isOn) box.classList.add(filter.ids.has(id) ? "found" : "dimmed");
      if (status !== "accepted") marks.push(this.#mark(block));
      return box;
    });
    const area = view?.blocks.length ? null : view?.boundingBox;
    const outline =
      area?.pageNumber === this.page.pageNumber &&
      svg("polygon.box.chosen.area", { points: cornersOf(area).join(" ") });
    fill(this.#boxes, boxes, outline);
    fill(this.#marks, marks);
  }

  /** Where a box of the page lies on the screen. */
  onScreen(box) {
    const shown = boxAround(moved(this.matrix, cornersOf(box)));
    const { left, top, width } = this.element.getBoundingClientRect();
    const scale = width / this.width;
    return new DOMRect(left + shown.x * scale, top + shown.y * scale, shown.width * scale, shown.height * scale);
  }

  /** The point of the upright page that is under a point of the screen, kept within the page. */
  pointAt(clientX, clientY) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const within = (share) => Math.min(Math.max(share, 0), 1);
    return [within((clientX - left) / width) * this.width, within((clientY - top) / height) * this.height];
  }

  #mark({ polygon, status }) {
    const box = boxAround(moved(this.matrix, polygon));
    const size = Math.min(Math.max(Math.min(box.height, box.width), this.width / 60), this.width / 42);
    const right = box.x + box.width + size * 0.25;
    const x = right + size <= this.width ? right : box.x - size * 1.25;
    const transform = `translate(${x} ${box.y + (box.height - size) / 2}) scale(${size / 16})`;
    return svg("path", { d: SHAPES[status], transform, "data-status": status });
  }
}
