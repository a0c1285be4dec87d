"""Makes a page of the result from its text layer and its OCR reading."""

from functools import lru_cache

from verifield.layout.order import reading_order
from verifield.model.geometry import Box, Corners, Segments, text_angle
from verifield.model.page import NO_REASONS, Notice, Page, Reading, TextBlock
from verifield.model.prepared import PreparedPage
from verifield.model.reading import PageReading, ReadLine
from verifield.pages.merge import merge

PageSource = tuple[PreparedPage, PageReading | None]

_kept_once = lru_cache(maxsize=4096)(float)


def build_page(prepared: PreparedPage, reading: PageReading | None) -> tuple[Page, dict[str, ReadLine], list[Notice]]:
    """Also gives the OCR's evidence by block id, and the page's warnings."""
    lines, warnings = merge(prepared, reading)
    polygons = [line.polygon for line in lines]
    angle = text_angle(polygons)
    blocks, evidence = [], {}
    for number, index in enumerate(reading_order(polygons, angle), 1):
        line, block_id = lines[index], f"p{prepared.page_number}b{number}"
        if isinstance(line, ReadLine):
            evidence[block_id] = line
            first = Reading("ocr", reading.model if reading else None, line.text, _kept_once(line.score))
        else:
            first = Reading("text_layer", None, line.text, 1.0)
        box = Box.around(line.polygon)
        place = box.x, box.y, box.width, box.height, Corners(line.polygon)
        blocks.append(TextBlock(block_id, line.text, *place, line.words, reasons=NO_REASONS, readings=[first]))
    page = Page(
        page_number=prepared.page_number,
        width=prepared.width,
        height=prepared.height,
        text_angle=angle,
        image_key=prepared.image_key,
        ocr_engine=reading.engine if reading else None,
        text_blocks=blocks,
    )
    page.rules = Segments(prepared.rules + (reading.rules if reading else []))
    return page, evidence, warnings
