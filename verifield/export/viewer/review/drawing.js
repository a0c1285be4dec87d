// Draws a box on a page, by dragging or with the arrow keys.

import { boxAround, moved } from "../document/geometry.js";
import { ARROWS, bringIntoView, h } from "../ui/dom.js";
import { keycap } from "../ui/parts.js";

const SMALLEST = 2;

/** Calls `done` with the box, in the page's own points. Returns a function that takes the drawing away. */
export function drawBox(pages, done) {
  const { scroller } = pages;
  const listening = new AbortController();
  const outline = h("div.drawn");
  const hint = h(
    "p.hints.banner",
    { role: "status" },
    h("strong", "Drag round the text"),
    [
      ["← ↑ ↓ →", "Move"],
      ["Shift", "Resize"],
      ["Enter", "Done"],
      ["Esc", "Cancel"],
    ].map(([keys, label]) => h("span", keycap(keys), label)),
  );
  let sheet = pages.current;
  let box;
  let anchor = null;

  function place(next) {
    const [width, height] = [Math.min(next.width, sheet.width), Math.min(next.height, sheet.height)];
    const within = (start, room) => Math.min(Math.max(start, 0), room);
    box = { x: within(next.x, sheet.width - width), y: within(next.y, sheet.height - height), width, height };
    const share = (length, whole) => `${(100 * length) / whole}%`;
    Object.assign(outline.style, {
      left: share(box.x, sheet.width),
      top: share(box.y, sheet.height),
      width: share(width, sheet.width),
      height: share(height, sheet.height),
    });
    if (outline.parentNode !== sheet.element) sheet.element.append(outline);
  }

  function stopListening() {
    listening.abort();
    hint.remove();
    scroller.classList.remove("drawing");
  }

  function stop() {
    stopListening();
    outline.remove();
  }

  function finish() {
    if (box.width < SMALLEST || box.height < SMALLEST) return;
    stopListening();
    const corners = [
      [box.x, box.y],
      [box.x + box.width, box.y + box.height],
    ];
    done({ pageNumber: sheet.page.pageNumber, ...boxAround(moved(sheet.matrix.inverse(), corners)) });
  }

  function onKey(event) {
    if (event.key === "Enter") finish();
    else if (event.key === "Escape") stop();
    else if (ARROWS[event.key]) {
      const [dx, dy] = ARROWS[event.key].map((step) => (step * sheet.width) / (event.altKey ? 600 : 100));
      const resized = { width: Math.max(box.width + dx, SMALLEST), height: Math.max(box.height + dy, SMALLEST) };
      place({ ...box, ...(event.shiftKey ? resized : { x: box.x + dx, y: box.y + dy }) });
      bringIntoView(scroller, outline.getBoundingClientRect());
    } else return;
    event.preventDefault();
  }

  const on = (name, handler) => scroller.addEventListener(name, handler, { signal: listening.signal, capture: true });
  on("keydown", onKey);
  on("pointerdown", (event) => {
    if (event.button || !pages.sheetOf(event.target)) return;
    sheet = pages.sheetOf(event.target);
    anchor = sheet.pointAt(event.clientX, event.clientY);
    scroller.setPointerCapture(event.pointerId);
    place(boxAround([anchor]));
  });
  on("pointermove", (event) => anchor && place(boxAround([anchor, sheet.pointAt(event.clientX, event.clientY)])));
  on("pointerup", () => {
    if (anchor) finish();
    anchor = null;
  });

  const view = scroller.getBoundingClientRect();
  const [x, y] = sheet.pointAt(view.left + view.width / 2, view.top + view.height / 3);
  place({ x: x - sheet.width / 20, y, width: sheet.width / 10, height: sheet.width / 40 });
  scroller.classList.add("drawing");
  scroller.after(hint);
  scroller.focus({ preventScroll: true });
  return stop;
}
