"""Structures typeset pages in this process, as if their text layer had been read."""

from benchmarks.generate.sheet import LETTER, Pen, Sheet
from verifield.assemble.verdict import conclude
from verifield.layout.analyse import analyse
from verifield.model.geometry import Box
from verifield.model.job import Options
from verifield.model.page import Page, Reading, TextBlock, Word
from verifield.model.question import Consultation
from verifield.model.result import Result, Source
from verifield.settings import Settings
from verifield.structure.document import structure

_PEN = Pen("mono", 8)


def typed(*texts):
    """Each text is a page in a typewriter face. Two spaces part blocks."""
    sheets = [Sheet(*LETTER) for _ in texts]
    for sheet, text in zip(sheets, texts, strict=True):
        for number, line in enumerate(text.splitlines()):
            column = 0
            for part in line.split("  "):
                sheet.write(
                    part.strip(), 30 + (column + part.startswith(" ")) * _PEN.width(" "), 40 + 14 * number, _PEN
                )
                column += len(part) + 2
    return sheets


def pages_of(sheets, by="ocr"):
    return [
        Page(
            page_number=number,
            width=sheet.width,
            height=sheet.height,
            text_blocks=[_block(f"p{number}b{index}", run, by) for index, run in enumerate(sheet.runs, 1)],
        )
        for number, sheet in enumerate(sheets, 1)
    ]


def _block(block_id, run, by):
    top_left, bottom_left, top_right, bottom_right = run.corners()
    polygon = [top_left, top_right, bottom_right, bottom_left]
    box, words, x = Box.around(polygon), [], run.x
    for text in run.text.split(" "):
        words.append(Word(text, x, box.y, run.pen.width(text), box.height))
        x += run.pen.width(text + " ")
    readings = [Reading(by, None, run.text, 1.0)]
    return TextBlock(block_id, run.text, box.x, box.y, box.width, box.height, polygon, words, readings=readings)


def read(sheets, **options):
    """The result, and the sums behind its checks."""
    settings, pages = Settings(), pages_of(sheets)
    result = Result(document_id="", source=Source(name=""), status="failed", pages=pages)
    layout = analyse(pages)
    structured = structure(pages, layout, Options(**options), settings, Consultation(lambda _: None))
    conclude(result, layout, structured, settings, [])
    return result, structured.sums
