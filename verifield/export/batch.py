"""One table for many documents. Rows wait in a temporary file, so memory doesn't grow with the batch."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from verifield.export.duplicates import Likeness, originals
from verifield.export.from_data import Entry, entry_of, is_statement
from verifield.export.rows import DUPLICATE, JUDGEMENT, Row, Rows, Sheet, Value, judged, ordered, verdict
from verifield.export.sheets import flat_sheet
from verifield.model.page import Status
from verifield.model.result import Result
from verifield.spool import Spool

_ENTRIES = (
    "date",
    "party",
    "number",
    "description",
    "amount",
    "tax",
    "currency",
    "balance",
    "dueDate",
    "accountNumber",
)
_FROM_A_TRANSACTION = {"reference": "number", "counterparty": "party"}
_FROM_A_BILL = {"invoiceNumber": "number", "seller.name": "party", "kind": "description", "total": "amount"}
_OF_EVERY_ROW = ("file", "documentType", *JUDGEMENT, "documentStatus", "documentReview")
_SKIPPED = {
    "documentStatus": Value("skipped", status=Status.NEEDS_REVIEW),
    "documentReview": Value("By its name, it is no PDF or picture. If it belongs here, save it as a PDF."),
}


class Batch:
    """Results come in any order, each with its place among the inputs."""

    def __init__(self, skipped: Sequence[str] = ()) -> None:
        self._skipped = skipped
        self._names: dict[int, str] = {}
        self._likenesses: dict[int, Likeness] = {}
        self._spool: Spool[list[Row]] = Spool()
        self._spooled: dict[int, dict[str, Iterable[Row]]] = {}
        self._columns: dict[str, dict[str, tuple[int, int]]] = {"entries": {}, "documents": {}, "lineItems": {}}

    def add(self, place: int, name: str, result: Result) -> None:
        origin = {"file": Value(name)} | ({"documentType": Value(result.document_type)} if result.document_type else {})
        sheets = [
            Sheet.of(sheet, Rows((origin | row for row in rows), self._spool), columns)
            for sheet, columns, rows in _parts(result)
        ]
        for sheet in sheets:
            known = self._columns[sheet.name]
            for index, column in enumerate(sheet.columns):
                known[column] = min(known.get(column, (place, index)), (place, index))
        self._names[place], self._likenesses[place] = name, Likeness.of(result)
        self._spooled[place] = {sheet.name: sheet.rows for sheet in sheets}

    def sheets(self) -> list[Sheet]:
        marks = {
            place: {DUPLICATE: Value(self._names[original], status=Status.NEEDS_REVIEW)}
            for place, original in originals(self._likenesses).items()
        }
        return [
            Sheet(name, ordered([*sorted(columns, key=columns.__getitem__), DUPLICATE]), self._rows(name, marks))
            for name, columns in self._columns.items()
            if columns
        ]

    def _rows(self, sheet: str, marks: dict[int, Row]) -> Iterator[Row]:
        for place in sorted(self._spooled):
            yield from (row | marks.get(place, {}) for row in self._spooled[place].get(sheet, ()))
        if sheet == "documents":
            yield from ({"file": Value(name), **_SKIPPED} for name in self._skipped)


def _parts(result: Result) -> Iterator[tuple[str, list[str], Rows]]:
    options = result.provenance.options if result.provenance else None
    judgement, count = verdict(result), len(result.pages)
    if options and (options.json_schema or options.type == "none") and not result.error:
        flat = flat_sheet(result)
        columns, rows = flat.columns, Rows(flat.rows)
    elif result.data is None:
        about = {} if result.error else {"description": Value("Not a statement, an invoice or a receipt")}
        columns, rows = [] if result.error else list(_ENTRIES), Rows([about | judgement])
    else:
        entry = entry_of(result)
        columns, rows = list(_ENTRIES), Rows(row | judgement for row in _entries(result, entry)) or Rows([judgement])
        if items := entry.lists.get("lineItems"):
            bill: Row = {
                name: entry.cells[name] for name in ("invoiceNumber", "date", "currency") if name in entry.cells
            }
            yield "lineItems", [*bill, *items[0].columns], Rows(judged(item.cells, bill) | judgement for item in items)
    yield "entries", [*columns, *_OF_EVERY_ROW], rows
    sizes = {"pages": Value(Decimal(count)), "entries": Value(Decimal(len(rows) if result.data is not None else 0))}
    yield "documents", ["documentType", "documentReview"], Rows([sizes | judgement])


def _entries(result: Result, entry: Entry) -> Iterable[Row]:
    """What is booked: each transaction of a statement, and the total of an invoice or a receipt."""
    if is_statement(result):
        return (_entry(each.cells, _FROM_A_TRANSACTION) for each in entry.lists.get("transactions", []))
    return [_entry(entry.cells, _FROM_A_BILL)]


def _entry(cells: Row, renamed: dict[str, str]) -> Row:
    return judged({column: value for name, value in cells.items() if (column := renamed.get(name, name)) in _ENTRIES})
