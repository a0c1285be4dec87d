// Pictures of pages: fetched when first seen, and let go when many newer ones have been.

import { svg } from "../ui/dom.js";
import { boxAround, cornersOf, moved } from "./geometry.js";

const KEPT = 24;
/** In its own heights. */
const WIDEST_STRIP = 7;
const MOST_STRIPS = 4;

export class Pictures {
  #urls = new Map();
  #fetch;

  /** `fetchPicture(page)` resolves to a Blob. */
  constructor(fetchPicture) {
    this.#fetch = fetchPicture;
  }

  /** An SVG image that covers the page, in points. `holder` gets `data-picture`: loading, shown or missing. */
  image(page, holder) {
    const settle = (state) => () => (holder.dataset.picture = state);
    const size = { width: page.width, height: page.height, preserveAspectRatio: "none" };
    const image = svg("image", { ...size, onload: settle("shown"), onerror: settle("missing") });
    holder.dataset.picture = "loading";
    this.#url(page).then((url) => image.setAttribute("href", url), settle("missing"));
    return image;
  }

  /** A block or a box, enlarged and level, with some of what surrounds it. A long line comes in overlapping strips. */
  crop(page, place, holder) {
    const polygon = place.polygon ?? cornersOf(place);
    const [[x0, y0], [x1, y1]] = polygon;
    const angle = place.polygon ? (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI : page.textAngle;
    const level = new DOMMatrix().rotate(-angle);
    const corners = moved(level, polygon);
    const box = boxAround(corners);
    const margin = Math.max(Math.min(box.height, box.width, page.width / 20) * 0.45, 2);
    const [width, height] = [box.width + 2 * margin, box.height + 2 * margin];
    const strips = Math.min(Math.ceil(width / height / WIDEST_STRIP), MOST_STRIPS);
    const overlap = strips > 1 ? height / 2 : 0;
    const stride = (width - overlap) / strips;
    return Array.from({ length: strips }, (_, strip) =>
      svg(
        "svg",
        { viewBox: `${box.x - margin + strip * stride} ${box.y - margin} ${stride + overlap} ${height}` },
        svg("g", { transform: level }, this.image(page, holder)),
        svg("polygon", { points: corners.join(" ") }),
      ),
    );
  }

  dispose() {
    for (const key of this.#urls.keys()) this.#drop(key);
  }

  #url(page) {
    const key = page.imageKey;
    if (!key) return Promise.reject(new Error("The page has no picture."));
    const url = this.#urls.get(key) ?? this.#fetch(page).then(URL.createObjectURL);
    url.catch(() => this.#urls.delete(key));
    this.#urls.delete(key);
    this.#urls.set(key, url);
    if (this.#urls.size > KEPT) this.#drop(this.#urls.keys().next().value);
    return url;
  }

  #drop(key) {
    this.#urls.get(key).then(URL.revokeObjectURL, () => {});
    this.#urls.delete(key);
  }
}
