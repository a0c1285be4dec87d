// Sends a reviewer's decisions, and deals with what follows: the new revision, a conflict, undo, the next item.

import { api, session } from "../served/api.js";
import { changed, go } from "../served/navigation.js";
import { round } from "../served/queue.js";
import { address, isSame, withTarget } from "../ui/address.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/frame.js";
import { MOD } from "../ui/keys.js";
import { button, callout, iconButton, keycap } from "../ui/parts.js";
import { describe, quoted } from "../ui/words.js";
import { controlsFor } from "./controls.js";
import { drawBox } from "./drawing.js";
import { addBlockForm, addRowForm, reasonForm } from "./forms.js";

const OTHERS_LISTED = 5;
/** This tab's decisions, in any document, the latest last. */
let undoable = [];
/** By document, the revision that this tab last showed. */
const seen = new Map();
let current = null;

export class Reviewer {
  inQueue = false;
  /** The form in the inspector, if one is open. */
  form = null;
  #id;
  #isBusy = false;
  #isGone = false;
  #stopDrawing = null;

  constructor(id, workspace) {
    this.#id = id;
    this.workspace = workspace;
    workspace.reviewer = this;
    workspace.pages.tools.append(iconButton("box", "Draw a box round missed text", () => this.draw(), "B"));
    workspace.panel.sectionAction = ({ list, columns }) =>
      list !== undefined &&
      button(columns ? "Add a row" : "Add another", () => this.open(addRowForm(this, `${list}/-`)), ".quiet.small");
    this.shortcuts = [
      ["Enter", "Edit the value; then confirm it, or save what was typed", () => workspace.focusInspector(true)],
      ["↓ ↑", "While editing: skip, or go back"],
      ["Alt S", "While editing: take the suggestion"],
      [`${MOD} Z`, "Undo your last decision", undoLast],
      ["B", "Draw a box round missed text", () => this.draw()],
      ["Shift Alt", "While drawing with the arrows: resize, move finely"],
      ["X", "Reject the document", () => this.reject()],
    ].map(([keys, label, run]) => ({ group: "Review", keys, label, run }));
  }

  get model() {
    return this.workspace.model;
  }

  controls(view) {
    current = this;
    const { revision, decisions } = this.model.result;
    seen.set(this.#id, revision);
    undoable = undoable.filter(({ id, number }) => id !== this.#id || decisions[number - 1]?.state !== "undone");
    this.form = null;
    this.#stopDrawing?.();
    fill(this.workspace.inspector.alert);
    return view ? controlsFor(this, view) : undefined;
  }

  /** While a form wants sources, a box that is chosen goes to it. */
  takes(block) {
    return this.form?.takes?.(block);
  }

  progress() {
    return this.inQueue && round.total ? `${round.total.toLocaleString()} in the queue` : null;
  }

  step(by) {
    if (!this.inQueue) return false;
    this.#whileBusy(async () => {
      if (by < 0) return round.passed.length && round.open(round.passed.pop());
      const { view } = this.workspace;
      if (view) round.passed.push({ document: this.#id, kind: view.kind, subject: view.subject });
      return this.#nextInQueue();
    });
    return true;
  }

  open(form) {
    const { workspace } = this;
    this.form = form;
    fill(workspace.inspector.alert);
    workspace.inspector.replace(form.element);
    workspace.element.classList.add("has-choice");
    workspace.focusInspector(true);
  }

  close() {
    this.workspace.choose(this.workspace.view);
  }

  reject() {
    const text = "It leaves the queue as rejected. That can be undone.";
    this.open(
      reasonForm(this, { title: "Reject the document", text, verb: "Reject", look: ".danger" }, { kind: "reject" }),
    );
  }

  draw() {
    this.workspace.choose(null);
    this.workspace.showPane("pages");
    this.#stopDrawing = drawBox(this.workspace.pages, (box) => this.open(addBlockForm(this, box)));
  }

  decide(action) {
    return this.#whileBusy(async () => {
      const { workspace } = this;
      const { view, model } = workspace;
      const position = model.items.findIndex(
        (item) => isSame(item, view) || isSame(item, { kind: "block", subject: action.blockId }),
      );
      const result = await api.decide(this.#id, model.result.revision, [action]);
      const decision = result.decisions.at(-1);
      if (action.kind !== "undo")
        undoable.push({
          id: this.#id,
          number: decision.number,
          place: withTarget({ ...address(), document: this.#id }, view),
        });
      announce(result, decision, model.result.status);
      await this.#show(result);
      if (this.#isGone || action.kind === "undo") return;
      if (this.inQueue && (view?.isOpen || position >= 0 || result.status !== "needs_review"))
        await this.#nextInQueue();
      else if (position >= 0 || action.kind === "reject")
        workspace.choose(this.model.items[position] ?? this.model.items[0] ?? null);
      else if (action.kind === "remove") workspace.choose(null);
      else if (action.kind === "add_block") workspace.choose({ kind: "block", subject: decision.blockIds[0] });
      else if (action.kind === "add_row") workspace.choose({ kind: "value", subject: decision.pointers[0] });
      if (!this.#isGone) workspace.focusInspector();
    });
  }

  undo(number) {
    return this.decide({ kind: "undo", decision: number });
  }

  dispose() {
    this.#isGone = true;
    this.#stopDrawing?.();
    if (current === this) current = null;
  }

  /** Shows what others have decided since `revision`. Nothing is sent again until the reviewer has seen that. */
  async showConflict(revision) {
    const { workspace, form } = this;
    const typed = workspace.inspector.body.querySelector("[data-lends-undo]");
    const draft = typed && typed.value !== typed.defaultValue ? typed.value : null;
    const result = await api.result(this.#id);
    await this.#show(result);
    const theirs = result.decisions.filter((decision) => decision.revision >= revision);
    const names = [...new Set(theirs.map(({ by }) => (by === session.me.name ? `${by} (in another window)` : by)))];
    if (form?.outlivesConflict) this.open(form);
    fill(
      workspace.inspector.alert,
      callout(
        "failed",
        h(
          "strong",
          names.length
            ? `${new Intl.ListFormat("en").format(names)} changed this document first`
            : "This document was read again meanwhile",
        ),
        theirs.slice(-OTHERS_LISTED).map((decision) => h("p", `${decision.by} ${describe(decision)}.`)),
        h(
          "p",
          "Your decision wasn't saved. ",
          draft && ["You had typed ", h("bdi.print", draft), ". "],
          "This is the latest revision: look, and decide again.",
        ),
      ),
    );
    // The focus leaves the field, so that a second Enter, pressed by habit, decides nothing.
    workspace.inspector.alert.tabIndex = -1;
    workspace.inspector.alert.focus();
  }

  async #show(result) {
    changed();
    const [queue] = await Promise.all([api.queue({ document: this.#id, limit: 500 }), this.inQueue && round.next()]);
    if (!this.#isGone) this.workspace.show(result, queue);
  }

  async #nextInQueue() {
    const item = await round.next();
    if (this.#isGone) return;
    if (item?.document === this.#id && item.revision > this.model.result.revision)
      await this.#show(await api.result(this.#id));
    if (item) return round.open(item);
    if (round.total) return go({ view: "queue" });
    this.workspace.choose(null);
    fill(
      this.workspace.inspector.alert,
      callout("info", h("strong", "The queue is clear"), h("p", "Nothing else waits for review.")),
    );
  }

  async #whileBusy(run) {
    if (this.#isBusy) return;
    const { inspector } = this.workspace;
    const { revision } = this.model.result;
    this.#isBusy = true;
    inspector.element.ariaBusy = "true";
    try {
      await run().catch((error) =>
        error.code === "revision_conflict" ? this.showConflict(revision) : Promise.reject(error),
      );
    } catch (error) {
      if (this.#isGone) toast(error.message, { status: "failed" });
      fill(inspector.alert, callout("failed", error.message));
      inspector.scroller.scrollTop = 0;
    } finally {
      this.#isBusy = false;
      inspector.element.ariaBusy = null;
    }
  }
}

/** Goes back to where the decision was made, which may be in another document. */
async function undoLast() {
  const last = undoable.at(-1);
  if (!last) return toast("You have no decision to undo. Older ones are under History.", { status: "info" });
  const revision = seen.get(last.id);
  await go(last.place, { replace: true });
  if (address().document !== last.id) return;
  if (!current) return void undoable.pop();
  if (current.model.result.revision !== revision) return current.showConflict(revision);
  await current.undo(last.number);
  if (!undoable.includes(last)) await go(last.place, { replace: true });
}

function announce(result, decision, statusBefore) {
  const deed = describe(decision);
  const standing = result.status === "needs_review" ? "needs review again" : `is ${result.status}`;
  const outcome = result.status === statusBefore ? "" : ` ${quoted(result.source.name)} ${standing}.`;
  const action = decision.action.kind !== "undo" && button(["Undo", keycap(`${MOD} Z`)], undoLast, ".quiet");
  toast(`${deed[0].toUpperCase()}${deed.slice(1)}.${outcome}`, { action });
}
