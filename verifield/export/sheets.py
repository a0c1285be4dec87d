"""Which tables a result gives: several for a workbook, or one flat one."""

from collections import defaultdict
from collections.abc import Iterator

from verifield.export.from_data import Entry, entry_of, is_statement, prefixed, walk
from verifield.export.from_layout import Typist
from verifield.export.rows import JUDGEMENT, Row, Rows, Sheet, Value, judged, status_cell, verdict, why_not_accepted
from verifield.model.result import Result

MOST_TABLE_SHEETS = 100


def workbook_sheets(result: Result) -> list[Sheet]:
    """The longest list comes first, since that is what a workbook opens on."""
    about = [{"name": Value("file"), "value": Value(result.source.name)}]
    if result.document_type:
        about.append({"name": Value("documentType"), "value": Value(result.document_type)})
    about.append({"name": Value("documentStatus"), "value": status_cell(result.status)})
    about += [{"name": Value("documentReview"), "value": Value(reason)} for reason in why_not_accepted(result)]
    if result.data is not None:
        entry = entry_of(result)
        sheets, values = list_sheets(entry), value_rows(entry)
    else:
        typist = Typist(result)
        sheets, values = _table_sheets(result, typist), typist.fields()
    summary = Sheet.of("summary", about + values, ("name", "value", *JUDGEMENT))
    status = {"documentStatus": status_cell(result.status)}
    for sheet in sheets:
        sheet.columns.append("documentStatus")
        sheet.rows = (row | status for row in sheet.rows)
    opens_on_rows = is_statement(result) or result.data is None or not values
    sheets = [*sheets, summary] if opens_on_rows else [summary, *sheets]
    return [*sheets, check_sheet(result)] if result.checks else sheets


def flat_sheet(result: Result) -> Sheet:
    """Never without a row, so that a document that failed or gave nothing says so."""
    columns: dict[str, None] = {}
    plain = _flat_data(result, columns) if result.data is not None else Typist(result).stacked()
    judgement = verdict(result)
    rows = Rows(row | judgement for row in plain) or Rows([judgement])
    return Sheet.of("rows", rows, [*columns, *JUDGEMENT, "documentReview"])


def value_rows(entry: Entry) -> list[Row]:
    return [{"name": Value(name)} | judged({"value": value}) for name, value in entry.cells.items()]


def list_sheets(entry: Entry) -> list[Sheet]:
    rows: dict[str, Rows] = defaultdict(Rows)
    columns: dict[str, dict[str, None]] = {}
    for name, each, inherited in walk(entry):
        rows[name].append(judged(each.cells, inherited))
        columns.setdefault(name, {}).update(dict.fromkeys([*inherited, *each.columns]))
    longest_first = sorted(rows, key=lambda name: (name != "transactions", -len(rows[name])))
    return [Sheet.of(name, rows[name], [*columns[name], *JUDGEMENT]) for name in longest_first]


def check_sheet(result: Result) -> Sheet:
    rows = [
        {"check": Value(check.name), "outcome": status_cell(check.outcome), "detail": Value(check.detail)}
        for check in result.checks
    ]
    return Sheet.of("checks", rows)


def _table_sheets(result: Result, typist: Typist) -> list[Sheet]:
    if len(result.tables) > MOST_TABLE_SHEETS:
        return [Sheet.of("tables", typist.stacked())]
    return [typist.table(f"table {number}", table) for number, table in enumerate(result.tables, 1)]


def _flat_data(result: Result, columns: dict[str, None]) -> Iterator[Row]:
    """A statement gives its transactions. Other data gives each entry of its lists beside all values outside them.

    It adds their columns on the way, empty ones too.
    """
    entry, has_rows = entry_of(result), False
    if is_statement(result):
        for each in entry.lists.get("transactions", []):
            columns.update(dict.fromkeys(each.columns))
            yield judged(each.cells)
        return
    columns.update(dict.fromkeys(entry.columns))
    for name, each, inherited in walk(entry):
        columns.update(dict.fromkeys(f"{name}.{column}" for column in each.columns))
        if not any(each.lists.values()):
            has_rows = True
            yield judged(prefixed(name, each.cells), entry.cells | inherited)
    if not has_rows:
        yield judged(entry.cells)
