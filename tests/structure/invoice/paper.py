"""Lays text out as pages, with no PDF and no OCR, and reads them as a bill."""

import re

from verifield.layout.analyse import analyse
from verifield.model.geometry import Box
from verifield.model.page import Page, Status, TextBlock, Word
from verifield.structure.context import Context
from verifield.structure.invoice import reader

PITCH, HEIGHT, LEADING = 5.0, 10.0, 13.0


def context_of(*texts, is_scan=False):
    """Each text is a page in a typewriter face. Two spaces part blocks, and `~` ends a doubtfully read one."""
    pages = []
    for number, text in enumerate(texts, 1):
        blocks = []
        for row, line in enumerate(text.splitlines()):
            for match in re.finditer(r"\S+(?: \S+)*", line):
                printed, y = match[0].removesuffix("~"), 20 + row * LEADING
                box = Box(match.start() * PITCH, y, len(printed) * PITCH, HEIGHT)
                words = [
                    Word(word[0], box.x + word.start() * PITCH, y, len(word[0]) * PITCH, HEIGHT)
                    for word in re.finditer(r"\S+", printed)
                ]
                block = TextBlock(
                    f"p{number}b{len(blocks) + 1}", printed, box.x, y, box.width, HEIGHT, box.corners(), words
                )
                block.status = Status.ACCEPTED if printed == match[0] else Status.NEEDS_REVIEW
                blocks.append(block)
        engine = "native" if is_scan else None
        pages.append(Page(page_number=number, width=612, height=792, text_blocks=blocks, ocr_engine=engine))
    return Context.of(pages, analyse(pages))


def read(*texts, is_scan=False):
    context = context_of(*texts, is_scan=is_scan)
    scores = reader.recognize(context)
    return reader.read(context, max(scores, key=scores.get))


def objections(structured):
    failed = [check.name for check in structured.checks if check.outcome == "failed"]
    return failed + structured.doubts + [pointer for pointer, cited in structured.citations.items() if cited.reasons]
