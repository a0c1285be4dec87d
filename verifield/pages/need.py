"""What OCR has to do on a page that has a text layer: ink to read, and glyphs to check."""

import math
import re
from collections import Counter
from dataclasses import replace

from verifield.model.geometry import Box
from verifield.model.prepared import OcrNeed, PreparedPage, Specimen, UnprovenLine
from verifield.pages import shapes
from verifield.pages.layer import Layer
from verifield.pages.lines import Strand
from verifield.pages.places import WordIndex
from verifield.pages.regions import padded

MOSTLY = 0.6
"""Regions that cover this share of the page are read as a whole page."""
WRITTEN_ON = 30
"""A page-sized image with this many letters is a scan. With fewer it is a letterhead."""


def find_need(
    page: PreparedPage, layer: Layer, strands: list[Strand], letters: list[Box], images: list[Box], unread: list[Box]
) -> OcrNeed | None:
    """`letters` is the text-like ink that isn't the layer's, and `unread` the layer's words that were given up."""
    letters, interrupted = _beside_the_layer(page, letters)
    regions = padded(unread + letters + _images_with_text(page, images, letters), page.width, page.height)
    specimens, unproven = _unproven(page, layer, strands, interrupted)
    if not regions and not unproven:
        return None
    return OcrNeed(
        regions=None if math.fsum(region.area for region in regions) > MOSTLY * page.width * page.height else regions,
        known=[line.polygon for line in page.lines],
        unproven=unproven,
        specimens=specimens,
        neighbours=shapes.neighbours() if specimens else [],
    )


def _beside_the_layer(page: PreparedPage, letters: list[Box]) -> tuple[list[Box], set[int]]:
    """The letters that don't lie behind the layer's words, and the lines in which one stands as part of a word."""
    if not letters:
        return [], set()
    index = WordIndex(line.words for line in page.lines)
    beside, interrupted = [], set()
    for letter in letters:
        near = [(line, word) for line, word in index.near(letter, letter.height) if word.height < 2.2 * letter.height]
        if any(word.shared_area(letter) > 0.6 * letter.area for _, word in near):
            continue
        beside.append(letter)
        interrupted |= {
            line
            for line, word in near
            if letter.height < 1.5 * word.height
            and word.overlap_y(letter) > 0.6 * letter.height
            and -0.2 * word.height < word.overlap_x(letter) < 0.4 * letter.width
        }
    return beside, interrupted


def _images_with_text(page: PreparedPage, images: list[Box], letters: list[Box]) -> list[Box]:
    """Such an image is read whole, since its faint or blurred words weren't found as letters."""
    found = []
    for image in sorted(images, key=lambda image: -image.area)[:50]:
        count = sum(image.shared_area(letter) > 0 for letter in letters)
        if count >= (WRITTEN_ON if image.area > MOSTLY * page.width * page.height else 2):
            found.append(image)
    return found


def _is_number(word: str) -> bool:
    digits = sum(map(str.isdigit, word))
    return digits > sum(map(str.isalpha, word)) or (digits > 0 and bool(re.fullmatch(r"[\dOlI]*[.,][\dOlI.,]+", word)))


def _unproven(
    page: PreparedPage, layer: Layer, strands: list[Strand], interrupted: set[int]
) -> tuple[list[Specimen], list[UnprovenLine]]:
    face_of = layer.face.tolist()
    used = {face_of[glyph] for strand in strands for word in strand.words for glyph in word.glyphs}
    doubts = {face: specimen for face in sorted(used) if (specimen := layer.faces[face].doubt)}
    if not doubts and not interrupted:
        return [], []
    numbers = {face: number for number, face in enumerate(doubts)}
    in_numbers: Counter[int] = Counter()
    unproven = []
    for index, (line, strand) in enumerate(zip(page.lines, strands, strict=True)):
        doubted = set()
        for word in strand.words:
            if faces := [face_of[glyph] for glyph in word.glyphs if face_of[glyph] in numbers]:
                vote = 1 if _is_number(word.text) else -1
                for face in faces:
                    doubted.add(numbers[face])
                    in_numbers[face] += vote
        if doubted or index in interrupted:
            unproven.append(UnprovenLine(index, line.text, line.polygon, sorted(doubted), index in interrupted))
    return [replace(specimen, among_digits=in_numbers[face] > 0) for face, specimen in doubts.items()], unproven
