"""Prepares one PDF page: its picture, the part of its text layer that a person sees, and what is left for OCR."""

import numpy as np
import pymupdf

from verifield.model.geometry import BoundingBox, Box
from verifield.model.page import Notice
from verifield.model.prepared import LayerLine, OcrNeed, PreparedPage
from verifield.ocr.glyphs import UNMAPPED, is_character
from verifield.pages.crowding import refuse_crowded
from verifield.pages.display import Display
from verifield.pages.fonts import Fonts
from verifield.pages.layer import Flags, Layer, read_layer
from verifield.pages.lines import find_strands
from verifield.pages.need import find_need
from verifield.pages.picture import RenderedPage, encode, greyed
from verifield.pages.regions import find_letters
from verifield.pages.resolution import choose_size, embedded_jpeg, is_grey_scan
from verifield.pages.rules import find_rules
from verifield.pages.visibility import look

MAX_LENGTH_FOR_RULES = 1_500_000
"""A page that draws more than this is a map or a plan, and listing its paths would take gigabytes."""


def prepare(source: pymupdf.Page, display: Display, fonts: Fonts, page_number: int) -> RenderedPage:
    page = PreparedPage(page_number=page_number, width=round(display.width, 2), height=round(display.height, 2))
    layer = read_layer(display.runs, fonts, display.width, display.height)
    if layer.drawn.any():
        return _with_text(source, display, layer, page)

    page.hidden = _lines(layer, ~layer.drawn, page)
    page.need = OcrNeed()
    size = choose_size(display, None)
    if jpeg := embedded_jpeg(display, size):
        return RenderedPage(page, jpeg, "jpg")
    picture = display.render(size, is_grey_scan(display))
    if not display.images and picture.min() == picture.max():
        page.need = None
    elif (display.has_vectors or not display.images) and display.length <= MAX_LENGTH_FOR_RULES:
        page.rules = find_rules(source, greyed(picture))
    return RenderedPage(page, *encode(picture))


def _with_text(source: pymupdf.Page, display: Display, layer: Layer, page: PreparedPage) -> RenderedPage:
    size = choose_size(display, layer.size[layer.drawn])
    picture = display.render(size)
    full, bare = greyed(picture), greyed(display.render(size, only=()))
    scale = np.array(size) / (display.width, display.height)
    sight = look(layer, scale, full, bare, lambda paints, area: greyed(display.render(size, False, paints, area)))
    if display.length <= MAX_LENGTH_FOR_RULES:
        page.rules = find_rules(source, bare)

    # A partly covered digit may look like another. A clipped letter misleads nobody.
    cut = layer.whole_words(sight.cut & layer.where(lambda face: face.text.isdigit()))
    given_up = (cut | _pictograms(layer)) & sight.shown
    strands = find_strands(layer, sight.shown & ~given_up, page.rules)
    page.lines = [strand.line(page.width, page.height) for strand in strands]
    refuse_crowded(page)
    page.hidden = _lines(layer, sight.hidden | (cut & sight.shown), page)
    if cut.any():
        page.warnings.append(_cut_figures(page, _lines(layer, cut & sight.shown, page)))

    if strands:
        letters = find_letters(bare, display.width, page.rules)
        unread = [Box.around(line.polygon) for line in _lines(layer, given_up, page)]
        page.need = find_need(page, layer, strands, letters, [image.box for image in display.images], unread)
    else:
        page.need = OcrNeed()
    return RenderedPage(page, *encode(picture, full))


def _lines(layer: Layer, chosen: Flags, page: PreparedPage) -> list[LayerLine]:
    return [strand.line(page.width, page.height) for strand in find_strands(layer, chosen, [])]


def _pictograms(layer: Layer) -> Flags:
    """Unmapped glyphs that stand alone and look like no character. They mustn't cost their line its exact text."""
    strange = layer.where(
        lambda face: face.text == UNMAPPED and not (face.doubt and is_character(face.doubt.resembles))
    )
    return strange & ~layer.whole_words(~strange) if strange.any() else strange


def _cut_figures(page: PreparedPage, lines: list[LayerLine]) -> Notice:
    detail = f"On page {page.page_number}, {len(lines)} number(s) are partly covered or cut off."
    box = BoundingBox.on_page(page.page_number, [word for line in lines for word in line.words])
    return Notice(code="partly_covered_text", detail=detail, bounding_box=box, needs_review=True)
