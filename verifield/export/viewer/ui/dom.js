// The only place where elements are made. Strings become text nodes, so a document's markup stays text.

const SVG = "http://www.w3.org/2000/svg";

/** `h("button.primary", {onclick, disabled}, "Save")`. The attributes are optional; null and false are left out. */
export function h(name, ...rest) {
  return build((tag) => document.createElement(tag), name, rest);
}

export function svg(name, ...rest) {
  return build((tag) => document.createElementNS(SVG, tag), name, rest);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

function build(create, name, rest) {
  const [tag, ...classes] = name.split(".");
  const element = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    // Through the style object, because the Content-Security-Policy forbids the attribute.
    else if (key === "style") for (const entry of Object.entries(value)) element.style.setProperty(...entry);
    else element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** Calls `run` once typing pauses. */
export function debounced(run, milliseconds = 120) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, milliseconds);
  };
}

/** Scrolls only `scroller`, and only if the rectangle isn't comfortably in view. */
export function bringIntoView(scroller, rectangle, margin = 48, sideways = 16) {
  const view = scroller.getBoundingClientRect();
  const shift = (start, size, viewStart, viewSize, room) =>
    start >= viewStart + room && start + size <= viewStart + viewSize - room
      ? 0
      : start - viewStart - Math.max(room, (viewSize - size) / 2);
  scroller.scrollLeft += shift(rectangle.left, rectangle.width, view.left, scroller.clientWidth, sideways);
  scroller.scrollTop += shift(rectangle.top, rectangle.height, view.top, scroller.clientHeight, margin);
}

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
