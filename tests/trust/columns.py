"""Pages of figures whose frames are spelled out, rated by the shipped risk model."""

from decimal import Decimal

from tests.ocr.spelling import frames_of
from tests.verify.pages import block, page_of
from verifield.model.reading import ReadLine
from verifield.ocr.looks import FIGURE_DOUBT
from verifield.settings import Settings
from verifield.spool import Spool
from verifield.structure.outcome import Sum, Term
from verifield.trust.meaning import meaning
from verifield.trust.rating import rate

PROSE = ["Sample Bank", "Statement of account", "Thank you for banking with us", "Page one", "Balance", "Summary"]


def rated(*spellings):
    """One right-aligned column under some clean prose. Gives the page, and each figure's evidence."""
    blocks, lines = [], {}
    for row, spelling in enumerate([*spellings, *PROSE], 1):
        frames = frames_of(spelling)
        x = 300 - 5 * len(frames.text) if row <= len(spellings) else 20
        blocks.append(made := block(row, frames.text, x, 14 * row, 1.0))
        looks, signals = [frames.pack()] * (frames.doubt > FIGURE_DOUBT), {"pixels_high": 30, "contrast": 0.8}
        lines[made.id] = ReadLine(made.text, made.polygon, made.words, frames.score, frames.pack(), looks, signals)
    page = page_of(*blocks)
    page.ocr_engine = "native"
    evidence = rate(page, lines, Settings.load(), Spool())
    return page, [evidence[each.id] for each in blocks[: len(spellings)]]


def adding_up(*parts, to, tolerance="0"):
    """The sum that a reader would find in the blocks' present texts."""

    def term(evidence, sign):
        return Term(sign * Decimal(meaning(evidence.block.text)), evidence.block.text, evidence.block.id)

    return Sum("total", (*(term(part, 1) for part in parts), term(to, -1)), Decimal(tolerance))
