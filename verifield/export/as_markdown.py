"""The verdict, the data and the pages' text in reading order, as Markdown in which text stays text."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO

from verifield.export.from_data import entry_of
from verifield.export.rows import Sheet, why_not_accepted
from verifield.export.sheets import check_sheet, list_sheets, value_rows
from verifield.model.layout import Cell, Table
from verifield.model.page import Page, Status, TextBlock
from verifield.model.result import Result
from verifield.store import Store

DOUBTFUL = "**\\[?\\]**"
_BETWEEN_BLOCKS = "\N{EM SPACE}"
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
_OPENS_A_BLOCK = re.compile(r"^(?=[-+=:])|^\d{1,9}(?=[.)](?: |$))")


def export(result: Result, store: Store, file: BinaryIO) -> None:
    for index, part in enumerate(_parts(result)):
        file.write(b"%s%s\n" % (b"\n" * bool(index), part.encode(errors="replace")))


def _parts(result: Result) -> Iterator[str]:
    yield f"# {_text(result.source.name)}"
    kind = f" ({_text(result.document_type)})" if result.document_type else ""
    yield f"Status: **{_text(result.status)}**{kind}. {DOUBTFUL} follows whatever needs review."
    if reasons := why_not_accepted(result):
        yield "\n".join(f"- {_line(_text(reason))}" for reason in reasons)
    sheets = [check_sheet(result)] if result.checks else []
    if result.data is not None:
        entry = entry_of(result)
        sheets = [Sheet.of("data", value_rows(entry)), *list_sheets(entry), *sheets]
    for sheet in sheets:
        yield from _sheet(sheet)
    yield from _pages(result)


def _sheet(sheet: Sheet) -> Iterator[str]:
    filled = {column for row in sheet.rows for column in row}
    if not (columns := [column for column in sheet.columns if column in filled]):
        return
    yield f"## {_text(sheet.name)}"
    cells = ([row.get(column) for column in columns] for row in sheet.rows)
    body = ([_text(v.text, bool(v.doubt)) if v else "" for v in row] for row in cells)
    yield _grid(list(map(_text, columns)), body)


def _pages(result: Result) -> Iterator[str]:
    """A table stands where its first block does, also one that goes on over further pages."""
    blocks = result.blocks()
    owners: dict[str, int] = {}
    in_tables: dict[str, str] = {}
    for index, table in enumerate(result.tables):
        for cell in (cell for row in table.rows for cell in row):
            for block_id in cell.block_ids:
                owners.setdefault(block_id, index)
                in_tables[block_id] = f"{in_tables[block_id]} {cell.text}" if block_id in in_tables else cell.text
    unwritten = dict(enumerate(result.tables))
    for page in result.pages:
        yield f"## Page {page.page_number}"
        prose: list[TextBlock] = []
        for block in page.text_blocks:
            if (owner := owners.get(block.id)) in unwritten:
                yield from _paragraphs(page, prose)
                yield _table(unwritten.pop(owner), blocks)
                prose = []
            if owner is None or not _is_within(block, set(in_tables[block.id].split())):
                prose.append(block)
        yield from _paragraphs(page, prose)


def _is_within(block: TextBlock, words: set[str]) -> bool:
    """A cell may hold only part of a word, without its dot leaders or what is glued to it."""
    return all(any(part in word for part in words) for word in block.text.split() if any(map(str.isalnum, word)))


def _paragraphs(page: Page, blocks: list[TextBlock]) -> Iterator[str]:
    cos, sin = math.cos(math.radians(page.text_angle)), math.sin(math.radians(page.text_angle))
    paragraphs: list[list[list[str]]] = []
    previous = -math.inf
    for block in blocks:
        level = block.center[1] * cos - block.center[0] * sin
        step = (level - previous) / max(math.dist(block.polygon[0], block.polygon[3]), 0.01)
        if not -0.6 < step < 2.4:
            paragraphs.append([[]])
        elif step > 0.6:
            paragraphs[-1].append([])
        paragraphs[-1][-1].append(_text(block.text, block.status is Status.NEEDS_REVIEW))
        previous = level
    for lines in paragraphs:
        yield "  \n".join(_line(_BETWEEN_BLOCKS.join(line).strip()) for line in lines)


def _table(table: Table, blocks: dict[str, TextBlock]) -> str:
    def text(cell: Cell) -> str:
        return _text(cell.text, any(blocks[block_id].status is Status.NEEDS_REVIEW for block_id in cell.block_ids))

    columns = zip(*table.rows, strict=True)
    headings = [" ".join(dict.fromkeys(map(text, cells[: table.header_rows]))).strip() for cells in columns]
    return _grid(headings, ([text(cell) for cell in row] for row in table.rows[table.header_rows :]))


def _grid(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in chain([headings, ["---"] * len(headings)], rows))


def _text(text: str, doubtful: bool = False) -> str:
    plain = " ".join(text.split())
    plain = plain if plain.isprintable() else "".join(filter(_is_shown, plain))
    return (_MARKUP.sub(r"\\\g<0>", plain) + f" {DOUBTFUL}" * doubtful).strip()


def _is_shown(character: str) -> bool:
    """Joiners shape Persian and Indic words. Other invisible characters can steer a terminal or reorder a line."""
    return character.isprintable() or character in "\u200c\u200d"


def _line(text: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", text)
