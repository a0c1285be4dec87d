"""A result in a few lines, for a terminal."""

from collections.abc import Iterator
from typing import Any

from verifield.model.page import Status
from verifield.model.result import Result

MOST_LISTED = 12


def printable(text: str) -> str:
    """A document's text, or a file's name, can't steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def headline(result: Result) -> str:
    blocks = sum(len(page.text_blocks) for page in result.pages)
    kind = f"{result.document_type}, " if result.document_type else ""
    return f"{result.status} ({kind}{len(result.pages)} page{'s' * (len(result.pages) != 1)}, {blocks} blocks)"


def details(result: Result) -> Iterator[str]:
    if isinstance(result.data, dict):
        yield from _data(result.data, "  ")
    else:
        yield from _section("fields", [f"{field.name}: {field.value}" for field in result.fields])
    checks = [check for check in result.checks if check.outcome != "not_run"]
    yield from _section("checks", [f"{check.outcome:7}{check.name}: {check.detail}" for check in checks])
    yield from _section("warnings", [warning.detail for warning in result.warnings if not warning.needs_review])
    noted = [b for b in result.blocks().values() if b.status in (Status.NEEDS_REVIEW, Status.CORRECTED)]
    lines = [f"{block.id} {block.text!r} {block.status} ({', '.join(block.reasons)})" for block in noted]
    yield from _section("doubtful blocks", lines)
    yield from _section("not accepted because", result.reasons)


def _data(data: dict[str, Any], indent: str) -> Iterator[str]:
    for name, value in data.items():
        rows = value if isinstance(value, list) else [value]
        if value in (None, [], {}):
            continue
        if not all(isinstance(row, dict) for row in rows):
            yield f"{indent}{name}: {value}"
        elif len(rows) == 1:
            yield f"{indent}{name}:"
            yield from _data(rows[0], indent + "  ")
        else:
            yield from _section(name, _table(rows[:MOST_LISTED]), indent, len(rows) + 1)


def _table(rows: list[dict[str, Any]]) -> list[str]:
    names = list(dict.fromkeys(name for row in rows for name, value in row.items() if value is not None))
    grid = [names, *([str("" if row.get(name) is None else row[name])[:36] for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    numeric = [all(cell[-1:].isdigit() or not cell for cell in column[1:]) for column in zip(*grid, strict=True)]
    styles = [f"{'>' if right else '<'}{width}" for right, width in zip(numeric, widths, strict=True)]
    return ["  ".join(map(format, row, styles)).rstrip() for row in grid]


def _section(title: str, lines: list[str], indent: str = "  ", total: int = 0) -> Iterator[str]:
    """`total` counts all lines, where only the first are given."""
    if lines:
        yield f"{indent}{title}:"
        yield from (f"{indent}  {line}" for line in lines[:MOST_LISTED])
        if (more := (total or len(lines)) - MOST_LISTED) > 0:
            yield f"{indent}  and {more} more"
