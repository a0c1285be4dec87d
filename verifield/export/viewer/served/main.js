// Starts the served viewer: signs in, then shows the screen that the address names.

import { address, link, replaceAddress } from "../ui/address.js";
import { fill, h } from "../ui/dom.js";
import { Frame } from "../ui/frame.js";
import { icon } from "../ui/icons.js";
import { button, loading, menu, notice } from "../ui/parts.js";
import { api, session } from "./api.js";
import { DocumentScreen } from "./document.js";
import { DocumentsScreen } from "./documents.js";
import { go, onChange, onGo } from "./navigation.js";
import { QueueScreen } from "./queue.js";
import { signInScreen } from "./sign-in.js";

const COUNT_EVERY = 15_000;
const frame = new Frame();
const waiting = h("span.count", { "data-status": "needs_review", hidden: true });
const tabs = {
  documents: h("a", { href: "#" }, "Documents"),
  queue: h("a", { href: link({ view: "queue" }) }, "Review", waiting),
};
let latest = 0;

async function route() {
  const turn = ++latest;
  const { token, ...place } = address();
  if (token !== undefined) replaceAddress(place);
  try {
    if (token || (!session.me && session.token)) await signIn(token || session.token);
    if (!session.me) return showSignIn();
    if (!frame.screen) frame.show({ title: "Loading", element: loading("Loading…") });
    document.body.ariaBusy = "true";
    const screen = await screenFor(place);
    if (turn !== latest) return;
    if (screen !== frame.screen) frame.show(screen);
    const section = place.view === "queue" || place.queue ? "queue" : "documents";
    for (const [name, tab] of Object.entries(tabs)) tab.ariaCurrent = name === section ? "page" : null;
    screen.arrive?.(place);
  } catch (error) {
    if (turn !== latest) return;
    if (error.code === "unauthorized") return showSignIn("The server doesn't know that token.");
    const actions = [button("Try again", route, ".primary"), h("a.button", { href: "#" }, "All documents")];
    frame.show({
      title: "Error",
      element: notice("failed", "This can't be shown", error.message, h("div.actions", actions)),
    });
  } finally {
    if (turn === latest) document.body.ariaBusy = null;
  }
}

function screenFor(place) {
  if (!place.document) return place.view === "queue" ? new QueueScreen() : new DocumentsScreen();
  return frame.screen instanceof DocumentScreen && frame.screen.shows(place)
    ? frame.screen
    : DocumentScreen.load(place);
}

async function signIn(token) {
  await session.signIn(token);
  fill(frame.navigation, Object.values(tabs));
  fill(
    frame.account,
    menu([icon("person"), h("span.name", session.me.name)], `Signed in as ${session.me.name}`, [["Sign out", signOut]]),
  );
  frame.shortcuts = [
    { group: "Anywhere", label: "Documents", keys: "D", run: () => go({}) },
    { group: "Anywhere", label: "Review queue", keys: "Q", run: () => go({ view: "queue" }) },
  ];
  countWaiting();
}

/** Loading afresh leaves nothing of one reviewer's, such as what they could undo, to the next. */
function signOut() {
  session.signOut();
  location.reload();
}

function showSignIn(problem) {
  session.signOut();
  frame.shortcuts = [];
  fill(frame.navigation);
  fill(frame.account);
  frame.show(signInScreen(problem, (token) => signIn(token).then(route)));
}

async function countWaiting() {
  if (!session.me || document.hidden) return;
  // A screen says so itself when the server is away; the count just stays as it was.
  const { total } = await api.queue({ limit: 1 }).catch(() => ({}));
  if (total === undefined) return;
  waiting.textContent = total.toLocaleString();
  waiting.hidden = !total;
}

session.onRefused = () => showSignIn("The server no longer knows your token.");
onGo(route);
onChange(countWaiting);
setInterval(countWaiting, COUNT_EVERY);
route();
