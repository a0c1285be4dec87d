"""All that needs the OCR models for one page. It runs wherever the engine is."""

import cv2
import numpy as np

from verifield.model.geometry import Box, Polygon
from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading
from verifield.ocr.engine import Engine
from verifield.ocr.glyphs import disprove
from verifield.ocr.ink import Ink
from verifield.ocr.lines import Line
from verifield.ocr.orientation import find_oriented_lines
from verifield.ocr.pixels import Image, Quads, crop, decode_image


def read_page(engine: Engine, request: PageRequest) -> PageReading:
    image = decode_image(request.image)
    page_size = np.array([request.width, request.height], np.float32)
    points_per_pixel = page_size / np.array(image.shape[1::-1], np.float32)
    reading = PageReading(engine=engine.name, model=engine.model, fingerprint=engine.fingerprint(), lines=[])

    reading.disproved = disprove(engine, image, request) if request.need.unproven else []
    if request.need.regions is not None:
        doubted = [line.polygon for line in request.need.unproven if line.id in reading.disproved]
        if not doubted and not request.need.regions:
            return reading
        image = _only(image, request.need.regions, request.need.known, doubted, points_per_pixel)

    ink = Ink.of(image)
    quads, angle = find_oriented_lines(engine, image, ink.letter_height)
    lines = [Line(*pair) for pair in zip(quads, engine.recognize([crop(image, quad) for quad in quads]), strict=True)]
    reading.lines = [line.in_points(points_per_pixel, page_size) for line in lines if line.frames.text]
    return reading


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
