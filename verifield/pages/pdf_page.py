"""Prepares one PDF page: its picture, the part of its text layer that a person sees, and what is left for OCR."""

import re
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pymupdf

from verifield.model.geometry import BoundingBox, Box
from verifield.model.page import Notice
from verifield.model.prepared import OcrNeed, PreparedPage, Specimen, UnprovenLine
from verifield.ocr.pixels import Image
from verifield.pages import shapes
from verifield.pages.display import Display
from verifield.pages.fonts import Fonts
from verifield.pages.layer import Flags, Layer, read_layer
from verifield.pages.lines import Strand, find_strands, with_their_words
from verifield.pages.picture import RenderedPage, encode
from verifield.pages.regions import find_regions, padded
from verifield.pages.resolution import choose_size, embedded_jpeg, is_grey_scan
from verifield.pages.rules import find_rules
from verifield.pages.visibility import look

MAX_LENGTH_FOR_RULES = 1_500_000
"""A page that draws more than this is a map or a plan, and listing its paths would take gigabytes."""
MOSTLY = 0.6
"""Regions that cover this share of the page are read as a whole page."""


def prepare(page: pymupdf.Page, display: Display, fonts: Fonts, page_number: int) -> RenderedPage:
    width, height = display.width, display.height
    prepared = PreparedPage(page_number=page_number, width=round(width, 2), height=round(height, 2))
    layer = read_layer(display.runs, fonts, width, height)
    has_text = bool((~layer.invisible & (layer.area > 0)).any())
    size = choose_size(display, layer.size[~layer.invisible] if has_text else None)
    if not has_text and (jpeg := embedded_jpeg(display, size)):
        prepared.hidden = [strand.line(width, height) for strand in find_strands(layer, layer.size > 0, [])]
        prepared.need = OcrNeed()
        return RenderedPage(prepared, jpeg, "jpg")

    grey = not has_text and is_grey_scan(display)
    full = display.render(size, grey)
    bare = display.render(size, grey, only=()) if has_text else full
    is_scan = bool(display.images) and not has_text and not display.has_vectors
    if not is_scan and display.length <= MAX_LENGTH_FOR_RULES:
        prepared.rules = find_rules(page, _grey(bare))

    strands: list[Strand] = []
    cut: list[Box] = []
    hidden = layer.size > 0
    if has_text:
        scale = np.array(size) / (width, height)
        sight = look(layer, scale, full, bare, lambda paints: display.render(size, grey, paints))
        doubtful = _unreadable(layer, sight.cut)
        strands = find_strands(layer, sight.shown & ~doubtful, prepared.rules)
        hidden = with_their_words(layer, sight.hidden) & (sight.hidden | sight.shown) | doubtful
        cut_lines = [strand.line(width, height) for strand in find_strands(layer, doubtful, [])]
        cut = [Box.around(line.polygon) for line in cut_lines]
        prepared.warnings = _cut_figures(
            page_number, [box for box, line in zip(cut, cut_lines, strict=True) if re.search(r"\d", line.text)]
        )
    prepared.lines = [strand.line(width, height) for strand in strands]
    prepared.hidden = [strand.line(width, height) for strand in find_strands(layer, hidden, [])]

    if not strands:
        prepared.need = OcrNeed() if display.images or np.ptp(full) else None
    else:
        regions = find_regions(_grey(bare), width, height, prepared.rules) + padded(cut, width, height)
        prepared.need = _need(prepared, layer, strands, regions)
    del bare
    return RenderedPage(prepared, *encode(full))


def _grey(pixels: Image) -> Image:
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def _unreadable(layer: Layer, cut: Flags) -> Flags:
    """Words with a partly covered digit, which may now look like another. A clipped letter misleads nobody."""
    is_digit = np.array([face.text.isdigit() for face in layer.faces])[layer.face]
    return with_their_words(layer, cut & is_digit)


def _cut_figures(page_number: int, boxes: list[Box]) -> list[Notice]:
    if not boxes:
        return []
    detail = f"On page {page_number}, {len(boxes)} number(s) are partly covered or cut off."
    box = BoundingBox.on_page(page_number, boxes)
    return [Notice(code="partly_covered_text", detail=detail, bounding_box=box, needs_review=True)]


def _need(page: PreparedPage, layer: Layer, strands: list[Strand], regions: list[Box]) -> OcrNeed | None:
    face_of = layer.face.tolist()
    used = {face_of[glyph] for strand in strands for word in strand.words for glyph in word.glyphs}
    doubts = {face: specimen for face in sorted(used) if (specimen := layer.faces[face].doubt)}
    if not doubts and not regions:
        return None
    need = OcrNeed(regions=regions, known=[line.polygon for line in page.lines])
    if sum(region.area for region in regions) > MOSTLY * page.width * page.height:
        need.regions = None
    if doubts:
        need.neighbours = shapes.neighbours()
        need.specimens, need.unproven = _unproven(page, strands, face_of, doubts)
    return need


def _unproven(
    page: PreparedPage, strands: list[Strand], face_of: list[int], doubts: dict[int, Specimen]
) -> tuple[list[Specimen], list[UnprovenLine]]:
    numbers = {face: number for number, face in enumerate(doubts)}
    in_numbers: Counter[int] = Counter()
    unproven = []
    for index, (line, strand) in enumerate(zip(page.lines, strands, strict=True)):
        doubted: set[int] = set()
        for word in strand.words:
            if faces := {face_of[glyph] for glyph in word.glyphs} & numbers.keys():
                doubted |= faces
                is_number = sum(map(str.isdigit, word.text)) > sum(map(str.isalpha, word.text))
                in_numbers.update(dict.fromkeys(faces, 1 if is_number else -1))
        if doubted:
            unproven.append(UnprovenLine(index, line.text, line.polygon, sorted(numbers[face] for face in doubted)))
    return [replace(specimen, among_digits=in_numbers[face] > 0) for face, specimen in doubts.items()], unproven
