// What is on screen, kept after the `#` so that each value has a link and no server's log sees it.

const KINDS = ["block", "value", "field", "cell", "check", "warning", "reason", "decision"];

export const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function link(place) {
  const given = Object.entries(place).filter(([, value]) => value !== undefined && value !== null);
  return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/")}`;
}

export const replaceAddress = (place) => history.replaceState(null, "", link(place));

/** A target names something in a document, as the queue does: `{kind, subject}`. */
export function targetIn(place) {
  const kind = KINDS.find((each) => each in place);
  return kind ? { kind, subject: place[kind] } : null;
}

export function withTarget(place, target) {
  const rest = Object.fromEntries(Object.entries(place).filter(([name]) => !KINDS.includes(name)));
  return target ? { ...rest, [target.kind]: target.subject } : rest;
}

export const isSame = (one, other) => one?.kind === other?.kind && String(one?.subject) === String(other?.subject);
