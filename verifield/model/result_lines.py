"""A result's JSON, broken into lines, so that neither writing nor reading it holds all of it at once.

It is ordinary JSON. The first line has all members before `citations`. A line that starts with a tab has some entries
of the list or object that the last line without one opened.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from pydantic import TypeAdapter

from verifield.model.base import Record, seldom_collecting
from verifield.model.data import Citation
from verifield.model.layout import Cell, LabelledValue, Table
from verifield.model.page import Page, Status
from verifield.model.result import Provenance, Result

_PARTS: dict[str, Any] = {
    "citations": dict[str, Citation],
    "fields": list[LabelledValue],
    "rows": list[list[Cell]],
    "pages": list[Page],
}
_LATER = {"citations", "fields", "tables", "pages", "provenance"}
_ENTRIES_A_LINE = 200


class _Rest(Record):
    tables: list[Table]
    provenance: Provenance | None


def write(result: Result, exclude: Mapping[str, Any] | None = None) -> Iterator[bytes]:
    """`exclude` is pydantic's, for each of `citations`, `fields`, `rows`, `pages` and `provenance`."""
    left_out, serializer = exclude or {}, result.__pydantic_serializer__

    def part(name: str, entries: Any, count: int = _ENTRIES_A_LINE) -> Iterator[bytes]:
        rest = iter(entries.items() if isinstance(entries, dict) else entries)
        for start in range(0, len(entries), count):
            some = _adapter(name).dump_json(type(entries)(islice(rest, count)), exclude=left_out.get(name))
            yield b"\t%s%s\n" % (some[1:-1], b"," * (start + count < len(entries)))

    yield serializer.to_json(result, exclude=_LATER)[:-1] + b",\n"
    yield b'"citations":{\n'
    yield from part("citations", result.citations)
    yield b'},"fields":[\n'
    yield from part("fields", result.fields)
    yield b'],"tables":[\n'
    for index, table in enumerate(result.tables, 1):
        yield b'%s,"rows":[\n' % table.model_dump_json(exclude={"rows"}).encode()[:-1]
        yield from part("rows", table.rows)
        yield b"]}%s\n" % (b"," * (index < len(result.tables)))
    yield b'],"pages":[\n'
    yield from part("pages", result.pages, count=1)
    rest = serializer.to_json(result, include={"provenance"}, exclude={"provenance": left_out.get("provenance", {})})
    yield b"],%s\n" % rest[1:]


@seldom_collecting()
def read(lines: Iterable[bytes], doubts_only: bool = False) -> Result:
    """With `doubts_only`, it has no fields or table rows, and only the blocks and citations that need review."""
    lines = iter(lines)
    first = next(lines, b"")
    result = Result.model_validate_json(head(first))  # first, since parsing `data` takes much memory for a moment
    outline: list[bytes] = []
    found: dict[str, list[Any]] = {name: [] for name in _PARTS}
    name = ""
    for line in lines:
        if not line.startswith(b"\t"):
            outline.append(line)
            if name := next((each for each in _PARTS if line[:-2].endswith(b'"%s":' % each.encode())), ""):
                found[name].append({} if name == "citations" else [])
        elif name and (kept := _without_sure_parts(name, line) if doubts_only else line):
            some = _adapter(name).validate_json((b"{%s}" if name == "citations" else b"[%s]") % kept.rstrip(b",\n"))
            entries = found[name][-1]
            (entries.update if name == "citations" else entries.extend)(_doubtful(some) if doubts_only else some)
    if first.endswith(b",\n"):
        rest = _Rest.model_validate_json(b"{" + b"".join(outline))
        result.tables, result.provenance = rest.tables, rest.provenance
    for table, rows in zip(result.tables, found.pop("rows"), strict=False):
        table.rows = rows
    return result.model_copy(update={name: entries[0] for name, entries in found.items() if entries})


def read_outline(lines: Iterable[bytes]) -> Result:
    """Quickly, without citations, fields, table rows or pages."""
    return read(line for line in lines if not line.startswith(b"\t"))


def head(line: bytes) -> bytes:
    """The first line, as a JSON object."""
    return line[:-2] + b"}" if line.endswith(b",\n") else line


def _without_sure_parts(name: str, line: bytes) -> bytes:
    """Spares parsing most of a document."""
    if name in ("citations", "pages") and Status.NEEDS_REVIEW.encode() in line:
        return line
    return b"%s%s]}" % line.partition(b'"textBlocks":[')[:2] if name == "pages" else b""


def _doubtful(entries: dict[str, Citation] | list[Page]) -> dict[str, Citation] | list[Page]:
    if isinstance(entries, dict):
        return {pointer: cited for pointer, cited in entries.items() if cited.status is Status.NEEDS_REVIEW}
    for page in entries:
        page.text_blocks = [block for block in page.text_blocks if block.status is Status.NEEDS_REVIEW]
    return entries


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_PARTS[name], config=Record.model_config)
