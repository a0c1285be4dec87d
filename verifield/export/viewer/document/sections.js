// The data, fields, tables and text of a result, all as sections of rows of cells.
// A section has `rows`, and `columns` or else `labels` (one for each row). A cell is a target with its text.

import { humanize, placeName, pointerTo } from "../ui/words.js";

const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

/** The values of an object with their paths, objects inside it flattened; and apart from them, its lists. */
export function flatten(value, pointer, path = [], found = { values: [], lists: [] }) {
  if (Array.isArray(value)) found.lists.push({ pointer, entries: value });
  else if (!isObject(value)) found.values.push({ pointer, path, value });
  else
    for (const [name, part] of Object.entries(value)) flatten(part, pointerTo(pointer, name), [...path, name], found);
  return found;
}

const labelOf = (path) => path.map(humanize).join(" · ") || "Value";

export function dataSections({ result }, withEmpty) {
  const sections = [];
  const cellOf = ({ pointer, value }) => {
    const { status, blockIds = [] } = result.citations[pointer] ?? {};
    return { kind: "value", subject: pointer, text: String(value ?? ""), status, blockIds };
  };
  // With one account, the index that ties each transaction to it says nothing.
  const isNoise = (name) =>
    name === "account" && result.documentType === "bank-statement" && result.data.accounts?.length < 2;

  function addRecord(title, value, pointer, list) {
    const { values, lists } = flatten(value, pointer);
    const shown = values.filter((each) => withEmpty || each.value !== null);
    sections.push({
      title,
      list,
      labels: shown.map(({ path }) => labelOf(path)),
      rows: shown.map((each) => [cellOf(each)]),
    });
    lists.forEach(addList);
  }

  function addList({ pointer, entries }) {
    const title = placeName(pointer) || "Rows";
    const flat = entries.map((entry, index) => flatten(entry, `${pointer}/${index}`));
    const columns = new Map();
    flat.forEach(({ values }, index) => {
      for (const { pointer: own, path, value } of values) {
        const key = own.slice(`${pointer}/${index}`.length);
        if (!columns.has(key)) columns.set(key, { key, path, isUsed: withEmpty });
        if (value !== null) columns.get(key).isUsed = true;
      }
    });
    const used = [...columns.values()].filter(({ isUsed, path }) => isUsed && !isNoise(path[0]));
    if (entries.length <= 3 && used.length > 5) {
      entries.forEach((entry, index) =>
        addRecord(entries.length > 1 ? `${title} ${index + 1}` : title, entry, `${pointer}/${index}`, pointer),
      );
      return;
    }
    const rows = flat.map(({ values }, index) => {
      const own = new Map(values.map((each) => [each.pointer, each]));
      return used.map(({ key }) =>
        cellOf(own.get(`${pointer}/${index}${key}`) ?? { pointer: `${pointer}/${index}${key}` }),
      );
    });
    sections.push({
      title,
      list: pointer,
      columns: used.map(({ path }) => labelOf(path)),
      rows: used.length ? rows : [],
      keepsEmpty: withEmpty,
    });
    for (const { lists } of flat) lists.forEach(addList);
  }

  if (result.data !== null) addRecord(result.documentType ? humanize(result.documentType) : "Values", result.data, "");
  return sections;
}

export function fieldSections({ result }) {
  const rows = result.fields.map(({ value, status, blockIds }, index) => [
    { kind: "field", subject: index, text: value, status, blockIds },
  ]);
  return [{ title: "Labels and their values", labels: result.fields.map(({ name }) => name), rows }];
}

export function tableSections(model) {
  return model.result.tables.map(({ headerRows, rows }, table) => {
    const columns = rows[0]?.map((_, column) =>
      rows
        .slice(0, headerRows)
        .map((row) => row[column].text)
        .join(" ")
        .trim(),
    );
    const body = rows.slice(headerRows).map((cells, row) =>
      cells.map(({ text, blockIds }, column) => {
        const subject = `${table}.${row + headerRows}.${column}`;
        return { kind: "cell", subject, text, blockIds, status: model.statusOf(blockIds) };
      }),
    );
    return { title: `Table ${table + 1}`, columns, rows: body };
  });
}

export function textSections({ blocks }) {
  const all = [...blocks.values()];
  const rows = all.map(({ id, text, status }) => [{ kind: "block", subject: id, text, status, blockIds: [id] }]);
  return [{ title: "Every block, in reading order", labels: all.map(({ page }) => `Page ${page.pageNumber}`), rows }];
}
