"""A result's `data` as rows: one for each entry of each list, with the values around it."""

import datetime
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any

from verifield.export.rows import Content, Judge, Row, Value, free_name
from verifield.model.page import Status
from verifield.model.result import Result
from verifield.structure.pointers import pointer
from verifield.structure.schema.shape import Kind, Shape, shape_of

_ANY = Shape("text")
_NAMES_A_TEXT = re.compile(
    r"(?:number|(?-i:Id)|iban|reference|description|details?|name|address|holder|party|code)$", re.I
)
_FIGURE = re.compile(r"-?\d+(?:\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_OF_THE_ACCOUNT = ("accountNumber", "currency")


@dataclass(slots=True)
class Entry:
    """The whole of `data`, or one entry of a list in it. Objects inside it are flattened: `seller.name`."""

    cells: Row = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    """Empty ones too."""
    lists: dict[str, Sequence["Entry"]] = field(default_factory=dict)


class _Entries(Sequence[Entry]):
    """Each is made when it is asked for, and isn't kept."""

    def __init__(self, count: int, make: Callable[[int], Entry]) -> None:
        self._indexes, self._make = range(count), make

    def __len__(self) -> int:
        return len(self._indexes)

    def __getitem__(self, index: Any) -> Any:
        return self._make(self._indexes[index])

    def __iter__(self) -> Iterator[Entry]:
        return map(self._make, self._indexes)


def entry_of(result: Result) -> Entry:
    entry = _Reader(result).entry(result.data, _shape(result), "", "rows")
    if is_statement(result):
        _name_accounts(entry)
    return entry


def is_statement(result: Result) -> bool:
    return result.document_type == "bank-statement"


def walk(entry: Entry, prefix: str = "", inherited: Row | None = None) -> Iterator[tuple[str, Entry, Row]]:
    """Each entry below this one, with its list's full name and the cells of the entries that hold it."""
    for name, entries in entry.lists.items():
        for each in entries:
            yield prefix + name, each, inherited or {}
            if each.lists:
                yield from walk(each, f"{prefix}{name}.", (inherited or {}) | prefixed(prefix + name, each.cells))


def prefixed(name: str, cells: Row) -> Row:
    return {f"{name}.{column}": value for column, value in cells.items()}


def _shape(result: Result) -> Shape:
    schema = result.provenance.options.json_schema if result.provenance else None
    return shape_of(schema) if schema else _ANY


def _name_accounts(statement: Entry) -> None:
    """An index into `accounts` says nothing in a spreadsheet, so each transaction gets its account's number."""
    accounts, transactions = list(statement.lists.get("accounts", [])), statement.lists.get("transactions", [])

    def named(number: int) -> Entry:
        row: Entry = transactions[number]
        index = row.cells.pop("account", None)
        account = accounts[int(index.text)].cells if index and int(index.text) < len(accounts) else {}
        row.cells = {name: value for name, value in (statement.cells | account).items() if name in _OF_THE_ACCOUNT} | (
            row.cells
        )
        row.columns = [*(column for column in row.columns if column != "account"), *_OF_THE_ACCOUNT]
        return row

    statement.lists["transactions"] = _Entries(len(transactions), named)


class _Reader:
    def __init__(self, result: Result) -> None:
        self._citations, self._judge = result.citations, Judge(result)

    def entry(self, data: Any, shape: Shape, place: str, name: str) -> Entry:
        entry = Entry()
        self._fill(entry, data, shape, place, "" if isinstance(data, dict) else name)
        return entry

    def _fill(self, entry: Entry, data: Any, shape: Shape, place: str, name: str) -> None:
        if isinstance(data, dict) or (data is None and shape.kind == "object"):
            members = data or {}
            for key in {**shape.properties, **members}:
                part = shape.properties.get(key, _ANY)
                self._fill(entry, members.get(key), part, place + pointer([key]), f"{name}.{key}" if name else key)
        elif isinstance(data, list) or (data is None and shape.kind == "list"):
            item = shape.item or _ANY
            items = data or []
            entry.lists[name] = _Entries(len(items), lambda at: self.entry(items[at], item, f"{place}/{at}", "value"))
        else:
            entry.columns.append(column := free_name(name))
            if data is not None:
                entry.cells[column] = self._value(
                    _typed(data, _built_in(name, data) if shape is _ANY else shape.kind), place
                )

    def _value(self, content: Content, place: str) -> Value:
        if (citation := self._citations.get(place)) is None:
            return Value(content)
        status = Status(citation.status)
        return self._judge.value(content, citation.block_ids, citation.bounding_box, status, citation.reasons)


def _built_in(name: str, value: object) -> Kind:
    """With no schema to say so, the name does: an invoice's number may look just like an amount."""
    if _NAMES_A_TEXT.search(name):
        return "text"
    return "decimal" if _FIGURE.fullmatch(str(value)) else "date" if _ISO_DATE.fullmatch(str(value)) else "text"


def _typed(value: str | float | bool, kind: Kind) -> Content:
    if isinstance(value, bool):
        return value
    with suppress(ValueError, InvalidOperation):
        if not isinstance(value, str) or kind == "decimal":
            return Decimal(str(value))
        if kind == "date":
            return datetime.date.fromisoformat(value)
    return str(value)
