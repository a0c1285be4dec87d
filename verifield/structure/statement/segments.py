"""Cuts a document's lines into stretches that each lie on one page, under one header and one heading."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from verifield.structure.statement.headers import Header, read_header, section_kind
from verifield.structure.statement.lines import Line
from verifield.structure.statement.words import SECTIONS

_HEADING_REACH = 5
"""How many lines above a header its heading may stand."""


@dataclass(slots=True, eq=False)
class Section:
    """Rows that are listed together, on however many pages."""

    kind: str | None = None
    """What its heading says, as a kind of `SECTIONS`."""
    heading: Line | None = None
    has_rows: bool = False


@dataclass(slots=True, eq=False)
class Segment:
    section: Section
    header: Header | None = None
    """None if it goes on under the columns of the segment before."""
    lines: list[Line] = field(default_factory=list)


def cut(lines: Sequence[Line]) -> list[Segment]:
    segments = [Segment(Section())]
    header: Header | None = None
    last_row: Line | None = None
    for line in lines:
        if header and line.index <= header.last:
            continue
        section = segments[-1].section
        if found := read_header(lines, line.index):
            if not _goes_on(section, line, last_row, header, found):
                section = Section()
            header = found
            segments.append(Segment(section, header))
            continue
        if kind := _heading(lines, line, last_row):
            is_repeated = section.heading is not None and kind == section.kind and _is_new_page(line, last_row)
            segments.append(Segment(section if is_repeated else Section(kind, line)))
        elif line.index and line.page_number != lines[line.index - 1].page_number:
            segments.append(Segment(section))
        segments[-1].lines.append(line)
        if line.is_row_like:
            last_row, segments[-1].section.has_rows = line, True
    return segments


def _margin(row: Line) -> float:
    """Where the descriptions begin, at the earliest."""
    return row.cells[0].run.right if row.cells[0].date else row.row.x - row.unit


def _is_new_page(line: Line, last_row: Line | None) -> bool:
    return last_row is not None and last_row.page_number != line.page_number


def _goes_on(section: Section, line: Line, last_row: Line | None, header: Header | None, found: Header) -> bool:
    if not section.has_rows:
        return section.heading is not None and line.index - section.heading.index <= _HEADING_REACH
    return _is_new_page(line, last_row) and header is not None and header.roles == found.roles


def _heading(lines: Sequence[Line], line: Line, last_row: Line | None) -> str | None:
    run = line.row.runs[0]
    if line.dates or not (kind := section_kind(run.text)):
        return None
    following = lines[line.index + 1 : line.index + 3]
    if line.amounts:
        # A heading may carry its section's total, but so does a line of the summary.
        is_total = run.text[:3].lower() in ("tot", "sub", "sum")
        leads = bool(following) and (following[0].is_row_like or read_header(lines, following[0].index) is not None)
        if is_total or not leads or len(line.amounts) > 1 or not line.amounts[0].is_apart:
            return None
    if last_row is None or run.x < _margin(last_row):
        return kind
    # Among the descriptions, only a heading's own words make one.
    is_heading = SECTIONS.whole(run.text) or any(read_header(lines, other.index) for other in following)
    return kind if is_heading and not line.amounts else None
