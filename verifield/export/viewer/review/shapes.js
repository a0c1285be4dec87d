// What the data may hold at a pointer, for the forms that fill it. The server judges what is sent.
// An outline is a type's name, an object of outlines, or a list of one.

import { stepsOf } from "../ui/words.js";
import { INVOICE, STATEMENT } from "./built-in.js";

const DEEPEST = 12;

export function outlineAt(result, pointer) {
  const own = result.provenance.options.schema;
  const whole = own ? outlineOf(own, own, 0) : result.documentType === "bank-statement" ? STATEMENT : INVOICE;
  return stepsOf(pointer).reduce((outline, step) => (Array.isArray(outline) ? outline[0] : outline?.[step]), whole);
}

/** The names of an object's plain values. */
export const membersOf = (outline) => Object.keys(outline).filter((name) => typeof outline[name] === "string");

function outlineOf(schema, root, depth) {
  const parts = branches(schema, root, depth);
  const has = (type) => parts.some((part) => [part.type].flat().includes(type));
  const properties = Object.entries(Object.assign({}, ...parts.map((part) => part.properties)));
  const list = parts.find((part) => part.items ?? part.prefixItems);
  if (properties.length)
    return Object.fromEntries(properties.map(([name, part]) => [name, outlineOf(part, root, depth + 1)]));
  if (list || has("array")) return [outlineOf(list?.items ?? list?.prefixItems[0], root, depth + 1)];
  if (!has("string")) return ["number", "integer", "boolean"].find(has) ?? "text";
  const format = parts.find((part) => part.format)?.format;
  return ["decimal", "money", "amount"].includes(format) ? "decimal" : format === "date" ? "date" : "text";
}

function branches(schema, root, depth) {
  if (!schema || depth > DEEPEST) return [];
  const target = schema.$ref && stepsOf(decodeURIComponent(schema.$ref)).reduce((part, step) => part?.[step], root);
  const parts = [target, schema.allOf, schema.anyOf, schema.oneOf].flat();
  return [schema, ...parts.flatMap((part) => branches(part, root, depth + 1))];
}
