"""Joining the parts of a table that runs over several pages."""

import re
from collections.abc import Iterable
from itertools import pairwise, product

from rapidfuzz import fuzz

from verifield.layout.rows import PageLayout
from verifield.layout.tables.columns import Column, Columns
from verifield.layout.tables.draft import Cells, Draft, text_of
from verifield.layout.tokens import Kind, kind_of
from verifield.layout.vocabulary import CARRIED, CONTINUED

_SMALL = 4
"""A page's header or footer may hold a table of so many rows, which doesn't end the one that runs on."""


def join_pages(pages: Iterable[tuple[PageLayout, list[Draft]]]) -> list[Draft]:
    tables: list[Draft] = []
    before: PageLayout | None = None
    open_ends: list[tuple[Draft, Draft]] = []  # each table that may run on, with its part on the page before
    for page, parts in pages:
        wholes = {}
        for (whole, end), part in product(open_ends, _outermost(parts)):
            mapping = _continuation(whole, end, part)
            if before and mapping and not _starts_afresh(before, end, page, part):
                _append(whole, part, mapping)
                wholes[id(part)] = whole
                break
        for part in parts:
            if id(part) not in wholes and part.stands_alone:
                wholes[id(part)] = Draft(part.columns, part.header, list(part.body))
                tables.append(wholes[id(part)])
        kept = [part for part in reversed(parts) if id(part) in wholes]
        before, open_ends = page, [(wholes[id(part)], part) for part in _outermost(kept)]
    return tables


def _outermost(parts: list[Draft]) -> list[Draft]:
    small = next((i for i, part in enumerate(parts) if len(part.body) > _SMALL or part.is_dated), len(parts))
    return parts[: min(small + 1, 3)]


def _continuation(whole: Draft, end: Draft, part: Draft) -> list[int] | None:
    """For each of the part's columns, the table's column that it continues."""
    if part.header:
        if not whole.header or fuzz.ratio(_heading(whole), _heading(part)) < 80:
            return None
        if len(part.columns) == len(whole.columns):
            return list(range(len(part.columns)))
    known = end.columns if len(end.columns) == len(whole.columns) else whole.columns
    mapping = _match_columns(known, part.columns)
    if mapping and all(_same_kind(whole.columns[to], part.columns[index]) for index, to in enumerate(mapping)):
        return mapping
    return None


def _heading(draft: Draft) -> str:
    return "".join(text_of(cell) for row in draft.header for cell in row).replace(" ", "").casefold()


def _same_kind(a: Column, b: Column) -> bool:
    return a.kind is b.kind or Kind.BLANK in (a.kind, b.kind)


def _match_columns(known: Columns, found: Columns) -> list[int] | None:
    """A later page may set its columns further left or right, or wider, and lack those in which it has no value."""
    if len(found) == len(known):
        return list(range(len(known)))
    if not len(known) / 2 <= len(found) < len(known):
        return None
    stretch = (known.right - known.left) / max(found.right - found.left, 0.01)
    fits = []
    for scale, shift in (
        (1.0, 0.0),
        (1.0, known.left - found.left),
        (1.0, known.right - found.right),
        (stretch, known.left - stretch * found.left),
    ):
        nearest = [
            min((_distance(other, column, scale, shift), index) for index, other in enumerate(known.all))
            for column in found.all
        ]
        if 0.8 < scale < 1.25 and all(a[1] < b[1] for a, b in pairwise(nearest)):
            fits.append((sum(distance for distance, _ in nearest), [index for _, index in nearest]))
    error, mapping = min(fits, default=(0.0, None))
    return mapping if error < 0.04 * len(found) * (known.right - known.left) else None


def _distance(known: Column, found: Column, scale: float, shift: float) -> float:
    left, right = found.left * scale + shift - known.left, found.right * scale + shift - known.right
    return min(abs(left), abs(right), abs(left + right) / 2)


def _starts_afresh(before: PageLayout, end: Draft, page: PageLayout, part: Draft) -> bool:
    """Whether a title of its own stands over the part. Text that the page before has too is a running head."""
    top = part.box.y
    titles = [row.text for row in page.rows if 0 < top - row.center[1] < 4 * page.line_height]
    if any(CONTINUED.search(title) for title in titles):
        return False
    seen = {_without_digits(run.text) for row in before.rows for run in [row, *row.runs]}
    if not titles or _without_digits(titles[-1]) in seen:
        return False
    if not part.is_dated:
        return True
    used = end.box.bottom - before.rows[0].y
    return bool(part.header) and used < 0.5 * min(before.page.width, before.page.height)


def _without_digits(text: str) -> str:
    return re.sub(r"[\d\s]", "", text)


def _append(whole: Draft, part: Draft, mapping: list[int]) -> None:
    rows: list[Cells] = []
    for row in part.body:
        rows.append([[] for _ in range(len(whole.columns))])
        for index, cell in zip(mapping, row, strict=True):
            rows[-1][index] = cell
    last = next((row for row in whole.body[:-3:-1] if not _is_carried(row)), None)
    first = next((index for index, row in enumerate(rows[:2]) if not _is_carried(row)), None)
    if last and first is not None and _is_split_row(last, rows[first], whole.columns):
        last[:] = [above + below for above, below in zip(last, rows.pop(first), strict=True)]
    whole.body += rows


def _is_carried(row: Cells) -> bool:
    return any(CARRIED.search(text_of(cell)) for cell in row)


def _is_split_row(last: Cells, first: Cells, columns: Columns) -> bool:
    """Whether the page broke within a row: one of its halves has no amounts, and the second has no date or label."""

    def has_amounts(row: Cells) -> bool:
        cells = zip(row[1:], columns.all[1:], strict=True)
        return any(cell and column.kind is Kind.NUMBER is kind_of(text_of(cell)) for cell, column in cells)

    if first[0] and not text_of(first[0])[:1].islower():
        return False
    return not (has_amounts(last) and has_amounts(first)) and any(column.kind is Kind.NUMBER for column in columns.all)
