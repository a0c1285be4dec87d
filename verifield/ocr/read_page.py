"""All that needs the OCR models for one page. It runs wherever the engine is."""

import cv2
import numpy as np

from verifield.model.geometry import Box, Polygon
from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading
from verifield.ocr.engine import Engine
from verifield.ocr.gaps import restore_spaces
from verifield.ocr.glyphs import disprove
from verifield.ocr.ink import Ink
from verifield.ocr.leftovers import Leftovers
from verifield.ocr.lines import Line
from verifield.ocr.looks import look_again, read_page_lines, turn_strays
from verifield.ocr.orientation import find_oriented_lines
from verifield.ocr.pixels import Image, Quads, decode_image, sides
from verifield.ocr.unread import is_noise, read_lone_dashes, read_marks_beside, read_skipped_rows

PAGE_CONTRAST = 150.0
"""Of ordinary print, for a page on which no line was read."""


def read_page(engine: Engine, request: PageRequest) -> PageReading:
    need = request.need
    reading = PageReading(engine=engine.name, model=engine.model, fingerprint=engine.fingerprint(), lines=[])
    reading.disproved = disprove(engine, need) if need.unproven else []
    doubted = [line.polygon for line in need.unproven if line.id in reading.disproved]
    if need.regions == [] and not doubted:
        return reading

    image, page_size = decode_image(request.image), np.array([request.width, request.height], np.float32)
    points_per_pixel = np.divide(page_size, image.shape[1::-1], dtype=np.float32)
    if need.regions is not None:
        image = _only(image, need.regions, need.known, doubted, points_per_pixel)
    lines, rules = _read_image(engine, image)
    reading.lines = [line.in_points(points_per_pixel, page_size) for line in lines]
    ends = (rules * points_per_pixel).tolist()
    reading.rules = [((round(x0, 2), round(y0, 2)), (round(x1, 2), round(y1, 2))) for (x0, y0), (x1, y1) in ends]
    return reading


def _read_image(engine: Engine, image: Image) -> tuple[list[Line], Quads]:
    """The lines of text, and the ends of the drawn rules."""
    ink = Ink.of(image)
    quads, angle = find_oriented_lines(engine, image, ink.letter_height)
    lines = read_page_lines(engine, image, list(quads))
    turn_strays(engine, image, lines)
    look_again(engine, image, lines)
    lines = [line for line in lines if not is_noise(line.frames)]

    ink.text_contrast = float(np.median([ink.contrast(line.quad) for line in lines])) if lines else PAGE_CONTRAST
    leftovers = Leftovers(ink, np.array([line.quad for line in lines], np.float32).reshape(-1, 4, 2), angle)
    read_marks_beside(engine, image, lines, leftovers)
    lines += read_skipped_rows(engine, image, lines, leftovers) + read_lone_dashes(engine, image, lines, leftovers)

    for line in lines:
        restore_spaces(line, ink)
        line.signals |= {"pixels_high": float(sides(line.quad)[1]), "contrast": ink.contrast(line.quad) / 255}
    return lines, leftovers.rules()


def _only(image: Image, regions: list[Box], known: list[Polygon], doubted: list[Polygon], scale: Quads) -> Image:
    """The page with all but the wanted parts painted over in the paper's colour."""
    wanted = np.zeros(image.shape[:2], np.uint8)

    def paint(polygons: list[Polygon], value: int, margin: int) -> None:
        for polygon in polygons:
            corners = (np.array(polygon) / scale).round().astype(np.int32)
            cv2.fillConvexPoly(wanted, corners, (value,))
            cv2.polylines(wanted, [corners], True, (value,), 1 + 2 * margin)

    paint([region.corners() for region in regions], 1, 0)
    paint(doubted, 1, round(2 / scale[0]))
    paint(known, 0, 0)
    paint(doubted, 1, 1)
    shown = wanted.view(bool)
    if not shown.any():
        return np.full_like(image, 255)
    painted = np.empty_like(image)
    painted[:] = np.median(image[shown][::7], axis=0)
    painted[shown] = image[shown]
    return painted
