// Line icons on a 16-unit grid. Each status has a shape of its own, so that colour is never the only sign.

import { svg } from "./dom.js";

const CIRCLE = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5Z";
const TICKED = `${CIRCLE}M5.4 8.2l1.8 1.8 3.4-3.8`;

export const SHAPES = {
  accepted: TICKED,
  passed: TICKED,
  verified: "M8 1.6 13.5 3.5v4.2c0 3.2-2.2 5.5-5.5 6.7-3.3-1.2-5.5-3.5-5.5-6.7V3.5ZM5.6 7.9l1.7 1.7 3.1-3.4",
  corrected: "M8 1.4 14.6 8 8 14.6 1.4 8ZM5.5 8h4.8M8.5 6l2 2-2 2",
  reviewed: "M4 2h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V4a2 2 0 0 1 2-2ZM5.3 8.2l1.9 1.9 3.5-4",
  needs_review: "M8 1.9 14.8 13.7H1.2ZM8 6.4v3.1M8 11.6v.1",
  failed: "M5.4 1.8h5.2l3.6 3.6v5.2l-3.6 3.6H5.4l-3.6-3.6V5.4ZM6 6l4 4M10 6l-4 4",
  rejected: `${CIRCLE}M3.7 3.7l8.6 8.6`,
  waived: `${CIRCLE}M5 8.6c1-2 2-1.4 3-.6s2 1.4 3-.6`,
  not_run: `${CIRCLE}M5.5 8h5`,
  waiting: `${CIRCLE}M8 4.8V8l2.2 1.4`,
  info: `${CIRCLE}M8 7.5V11M8 5v.1`,
  logo: "M1.5 5V2.5h3M14.5 5V2.5h-3M1.5 11v2.5h3M14.5 11v2.5h-3M5 8.2l2.1 2L11 5.8",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.4 10.4 14 14",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  link: "M6.8 9.2a2.8 2.8 0 0 0 4 0l2.4-2.4a2.8 2.8 0 0 0-4-4l-.7.7M9.2 6.8a2.8 2.8 0 0 0-4 0L2.8 9.2a2.8 2.8 0 0 0 4 4l.7-.7",
  box: "M2 5V3h2.5M7 3h2M11.5 3H14v2M2 7.2v1.6M14 7.2v1.6M2 11v2h2.5M7 13h2M11.5 13H14v-2",
  eye: "M1.3 8S3.8 3.5 8 3.5 14.7 8 14.7 8 12.2 12.5 8 12.5 1.3 8 1.3 8ZM8 6.2a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6Z",
  upload: "M8 10.5v-8M4.8 5.5 8 2.3l3.2 3.2M2.5 10.5v3h11v-3",
  download: "M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M2.5 10.5v3h11v-3",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7.3a3.6 3.6 0 0 1 0 7.2H6.5",
  more: "M3 7.6v.8M8 7.6v.8M13 7.6v.8",
  keyboard:
    "M2.5 3.5h11a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1v-7a1 1 0 0 1 1-1ZM4.5 6.5h.1M8 6.5h.1M11.4 6.5h.1M5 9.8h6",
  theme: "M13.8 9.6A6 6 0 1 1 6.4 2.2a4.9 4.9 0 0 0 7.4 7.4Z",
  file: "M9 1.8H4.5a1 1 0 0 0-1 1v10.4a1 1 0 0 0 1 1h7a1 1 0 0 0 1-1V5.3ZM9 1.8v3.5h3.5",
  person: "M8 2.5a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4ZM2.8 14c.5-2.4 2.5-3.7 5.2-3.7s4.7 1.3 5.2 3.7",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: SHAPES[name] }));
}
