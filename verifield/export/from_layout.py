"""A result's tables and fields as rows, for a document with no `data`."""

import re
from collections.abc import Iterator

from verifield.export.rows import Content, Judge, Row, Sheet, Value, free_name, judged
from verifield.model.layout import Cell, Table
from verifield.model.result import Result
from verifield.values import parse_date, parse_number, settle

# Longer whole numbers, and those with a leading zero or a plus, are codes and phone numbers.
_COUNT = re.compile(r"-?(?:0|[1-9]\d{0,5})")
_MARKS = "printedCurrency"


class Typist:
    """Types a text only where the document's conventions leave no doubt. Any other stays as it is printed."""

    def __init__(self, result: Result) -> None:
        locale = result.provenance.options.locale if result.provenance else None
        self._conventions = settle((block.text for page in result.pages for block in page.text_blocks), locale)
        self._result, self._judge = result, Judge(result)

    def fields(self) -> list[Row]:
        rows = []
        for field in self._result.fields:
            value = self._judge.value(field.value, field.block_ids, field.bounding_box, field.status)
            rows.append(judged({"name": Value(field.name)} | self._typed({"value": value})))
        return rows

    def table(self, name: str, table: Table) -> Sheet:
        """With the table's own headings."""
        columns = _headings(table)
        return Sheet.of(name, (self._row(columns, cells) for cells in table.rows[table.header_rows :]), columns)

    def stacked(self) -> Iterator[Row]:
        """Tables with different headings in one grid: their headings are rows, and the fields come last."""
        for number, table in enumerate(self._result.tables, 1):
            columns = [f"column{index + 1}" for index in range(len(table.rows[0]))]
            for index, cells in enumerate(table.rows):
                part = f"table {number}{' heading' * (index < table.header_rows)}"
                yield {"part": Value(part)} | dict.fromkeys(columns, Value("")) | self._row(columns, cells)
        for row in self.fields():
            yield {"part": Value("field"), "column1": row.pop("name"), "column2": row.pop("value"), **row}

    def _row(self, columns: list[str], cells: list[Cell]) -> Row:
        filled = ((column, cell) for column, cell in zip(columns, cells, strict=True) if cell.block_ids)
        values = {column: self._judge.value(cell.text, cell.block_ids, cell.bounding_box) for column, cell in filled}
        return judged(self._typed(values))

    def _typed(self, printed: Row) -> Row:
        """A number loses its currency's mark, so that gets a column."""
        row, marks = {}, []
        for column, value in printed.items():
            content, mark = self._content(value.text)
            row[column] = value._replace(content=content)
            marks += [mark] if mark else []
        return row | ({_MARKS: Value(" ".join(dict.fromkeys(marks)))} if marks else {})

    def _content(self, text: str) -> tuple[Content, str | None]:
        number = parse_number(text, self._conventions)
        if number and not number.doubt and number.kind != "percent":
            is_fraction = number.decimal and not re.match(r"0\d", text)
            if number.currency or is_fraction or (number.kind == "money" and number.group) or _COUNT.fullmatch(text):
                return number.value, number.currency
        elif not number and ":" not in text:
            date = parse_date(text, self._conventions)
            if date and date.date and not date.doubt and not text.isdigit():
                return date.date, None
        return text, None


def _headings(table: Table) -> list[str]:
    headings: dict[str, str] = {_MARKS.casefold(): _MARKS}
    for index, cells in enumerate(zip(*table.rows, strict=True), 1):
        heading = " ".join(dict.fromkeys(cell.text for cell in cells[: table.header_rows] if cell.text))
        heading = free_name(heading or f"column{index}")
        while heading.casefold() in headings:
            heading += f" ({index})"
        headings[heading.casefold()] = heading
    return list(headings.values())[1:]
