// The decisions that need a reason. Their forms stand in the inspector, so the pages stay within reach.

import { valueAt } from "../document/model.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button } from "../ui/parts.js";
import { humanize, placeName, pointerTo } from "../ui/words.js";
import { membersOf, outlineAt } from "./shapes.js";

/** How the data writes each type. A literal goes without quotes. */
const FORMS = {
  decimal: { pattern: /^-?\d+(\.\d+)?$/, hint: "Like -1234.50" },
  date: { pattern: /^(\d{4}|-)-\d\d-\d\d$/, hint: "Like 2026-10-02" },
  number: { pattern: /^-?(0|[1-9]\d*)(\.\d+)?$/, hint: "Like -12.5", isLiteral: true },
  integer: { pattern: /^-?(0|[1-9]\d{0,14})$/, hint: "Like 12", isLiteral: true },
  boolean: { pattern: /^(true|false)$/, hint: "true or false", isLiteral: true },
};

export function reasonField(label = "Reason") {
  const input = h("input", {
    required: true,
    pattern: ".*\\S.*",
    maxlength: 2000,
    autocomplete: "off",
    placeholder: "Why, for the audit trail",
  });
  return { input, element: h("label.field", label, input) };
}

function form(reviewer, { title, text, verb, look = ".primary" }, fields, actionOf) {
  const why = reasonField();
  const onsubmit = (event) => {
    event.preventDefault();
    reviewer.decide({ ...actionOf(), why: why.input.value });
  };
  const onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    reviewer.close();
  };
  const buttons = h(
    "div.row",
    h(`button.button${look}`, verb),
    button("Cancel", () => reviewer.close(), ".quiet"),
  );
  const element = h(
    "form.decision",
    { onsubmit, onkeydown },
    h("h2", title),
    h("p.muted", text),
    fields,
    why.element,
    buttons,
  );
  element.querySelector("input").dataset.first = "";
  return element;
}

export function reasonForm(reviewer, wording, action) {
  // After someone else's change, a pointer may name another row.
  return { element: form(reviewer, wording, null, () => action), outlivesConflict: !action.pointer };
}

export function addBlockForm(reviewer, box) {
  const input = h("input.print", {
    required: true,
    maxlength: 2000,
    dir: "auto",
    autocomplete: "off",
    spellcheck: "false",
  });
  const crop = reviewer.workspace.inspector.crop(reviewer.model.pages.get(box.pageNumber), box);
  const wording = { title: "Add missed text", text: "One line, as it is printed.", verb: "Add" };
  const fields = [crop, h("label.field", "What is printed", input)];
  return {
    element: form(reviewer, wording, fields, () => ({ kind: "add_block", box, text: input.value })),
    outlivesConflict: true,
  };
}

export function setValueForm(reviewer, pointer, typed) {
  const { data, citations } = reviewer.model.result;
  const field = new ValueField(
    reviewer,
    "Value",
    pointer,
    String(valueAt(data, pointer) ?? ""),
    citations[pointer]?.blockIds ?? [],
  );
  field.input.required = true;
  if (typed) Object.assign(field.input, { value: typed }).dataset.keepsCaret = "";
  const wording = {
    title: placeName(pointer),
    text: "Type the value. Click boxes on the page to add or drop its sources.",
    verb: "Save",
  };
  const element = form(reviewer, wording, field.element, () => ({ kind: "set_value", pointer, ...field.read() }));
  return { element, takes: (block) => field.toggle(block) };
}

export function addRowForm(reviewer, pointer) {
  const list = pointer.replace(/\/[^/]*$/, "");
  const { result } = reviewer.model;
  const outline = outlineAt(result, `${list}/0`) ?? "text";
  // A new transaction takes its neighbour's account.
  const isAsked = (name) => name !== "account" || result.provenance.options.schema;
  const fields = (typeof outline === "string" ? [""] : membersOf(outline).filter(isAsked)).map((name) => {
    const place = name ? pointerTo(`${list}/0`, name) : `${list}/0`;
    return [name, new ValueField(reviewer, humanize(name) || "Value", place, "", [])];
  });
  let active = fields[0]?.[1];
  for (const [, field] of fields) field.element.addEventListener("focusin", () => (active = field));
  const rows = valueAt(result.data, list) ?? [];
  const isUsual = ([name]) => !name || !rows.length || rows.some((row) => (row?.[name] ?? null) !== null);
  const [usual, rare] = [true, false].map((wanted) =>
    fields.filter((each) => isUsual(each) === wanted).map(([, field]) => field.element),
  );
  const more = rare.length > 0 && h("details", h("summary.muted", "More values"), h("div.decision", rare));
  const values = () =>
    Object.fromEntries(
      fields.filter(([, field]) => field.input.value.trim()).map(([name, field]) => [name, field.read()]),
    );
  const text = "Go to a field, then click its box on the page. If its text was missed, draw a box round it first.";
  const wording = { title: `Add a row to ${placeName(list) || "the data"}`, text, verb: "Add" };
  const element = form(reviewer, wording, [usual, more], () => ({ kind: "add_row", pointer, values: values() }));
  return { element, takes: (block) => active?.toggle(block) };
}

/** A value, and the blocks that it comes from. */
class ValueField {
  #model;
  #type;
  #ids;
  #picked;

  constructor(reviewer, label, pointer, text, blockIds) {
    this.#model = reviewer.model;
    this.#type = outlineAt(this.#model.result, pointer);
    this.#ids = [...blockIds];
    const { pattern, hint } = FORMS[this.#type] ?? {};
    const guidance = { pattern: pattern?.source, placeholder: hint, title: hint };
    this.input = h("input.print", { value: text, maxlength: 2000, dir: "auto", autocomplete: "off", ...guidance });
    this.sources = h("span.sources");
    const { page } = reviewer.workspace.pages.current;
    const options = page.textBlocks
      .filter((block) => block.text)
      .map((block) => h("option", { value: block.id }, block.text));
    const attributes = { "aria-label": `Source of ${label}`, onchange: ({ target }) => this.#pick(target.value) };
    const select = h(
      "select.small",
      attributes,
      h("option", { value: "" }, `Source on page ${page.pageNumber}`),
      options,
    );
    this.element = h("div.value-field", h("label.field", label, this.input), select, this.sources);
    this.#showSources();
  }

  toggle(block) {
    const isCited = this.#ids.includes(block.id);
    this.#ids = isCited ? this.#ids.filter((id) => id !== block.id) : [...this.#ids, block.id];
    if (!isCited && !this.input.value && (FORMS[this.#type]?.pattern.test(block.text) ?? true))
      this.input.value = block.text;
    this.#showSources();
    this.input.focus();
    return true;
  }

  read() {
    const text = this.input.value.trim();
    return { value: FORMS[this.#type]?.isLiteral ? JSON.parse(text) : text, blockIds: this.#ids };
  }

  /** The arrow keys change a closed list at each step, so each pick replaces the one before. */
  #pick(id) {
    this.#ids = [...this.#ids.filter((each) => each !== this.#picked && each !== id), id].filter(Boolean);
    this.#picked = id;
    this.#showSources();
  }

  #showSources() {
    fill(
      this.sources,
      this.#model
        .blocksOf(this.#ids)
        .map((block) =>
          h(
            "button.button.small",
            { type: "button", "aria-label": `Drop the source ${block.text}`, onclick: () => this.toggle(block) },
            h("bdi.print", block.text),
            icon("close"),
          ),
        ),
    );
  }
}
