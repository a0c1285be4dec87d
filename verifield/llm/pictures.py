"""The two images of a vision question: the whole page upright, and a sheet of enlarged, tagged crops."""

import base64
from typing import NamedTuple

import cv2
import numpy as np

from verifield.model.question import Picture
from verifield.ocr.pixels import Image, Quads, crop, decode_image, resize, sides

MAX_SIDE = 2000
"""Providers shrink or refuse larger images."""
SHEET_WIDTH = 1600
CROP_HEIGHTS = (112, 96, 80, 64, 56, 48, 44, 40, 36, 32)
_GAP = 8
_MARGIN_ALONG, _MARGIN_ACROSS = 0.35, 0.12
"""In line heights. A sign or a stroke that the box cut off still shows."""
_FONT, _FONT_SCALE, _TAG_PADDING = cv2.FONT_HERSHEY_SIMPLEX, 0.7, 5
_BLUE, _WHITE, _GROUND = (170, 70, 0), (255, 255, 255), 150


class _Place(NamedTuple):
    x: int
    y: int
    tag_width: int
    width: int
    height: int


def data_urls(picture: Picture, page_image: bytes) -> list[str]:
    image = decode_image(page_image)
    images = [upright_page(picture, image), *([crop_sheet(picture, image)] if picture.crops else [])]
    return [_data_url(each) for each in images]


def upright_page(picture: Picture, image: Image) -> Image:
    return np.ascontiguousarray(np.rot90(_bounded(image), picture.quarter_turns))


def crop_sheet(picture: Picture, image: Image) -> Image:
    """Rows of crops, at the greatest height at which they all fit, each after a tag with its label."""
    scale = np.array([image.shape[1] / picture.width, image.shape[0] / picture.height], np.float32)
    quads = [_with_margin(np.array(each.polygon, np.float32) * scale) for each in picture.crops]
    aspects = [float(along / across) for along, across in map(sides, quads)]
    tags = [cv2.getTextSize(each.label, _FONT, _FONT_SCALE, 2)[0][0] + 2 * _TAG_PADDING for each in picture.crops]
    for row_height in CROP_HEIGHTS:
        places = _lay_out(aspects, tags, row_height)
        sheet_height = places[-1].y + row_height + _GAP
        if sheet_height <= MAX_SIDE:
            break
    sheet_width = max(place.x + place.tag_width + place.width for place in places) + _GAP
    sheet = np.full((sheet_height, sheet_width, 3), _GROUND, np.uint8)
    for each, quad, (x, y, tag_width, width, height) in zip(picture.crops, quads, places, strict=True):
        sheet[y : y + row_height, x : x + tag_width] = _BLUE
        origin = x + _TAG_PADDING, y + row_height // 2 + 7
        cv2.putText(sheet, each.label, origin, _FONT, _FONT_SCALE, _WHITE, 2, cv2.LINE_AA)
        top, left = y + (row_height - height) // 2, x + tag_width
        sheet[top : top + height, left : left + width] = np.atleast_3d(resize(crop(image, quad), width, height))
    return _bounded(sheet)


def _lay_out(aspects: list[float], tag_widths: list[int], row_height: int) -> list[_Place]:
    places, x, y = [], _GAP, _GAP
    for aspect, tag_width in zip(aspects, tag_widths, strict=True):
        width = max(1, min(round(aspect * row_height), SHEET_WIDTH - tag_width - 2 * _GAP))
        if x + tag_width + width + _GAP > SHEET_WIDTH:
            x, y = _GAP, y + row_height + _GAP
        places.append(_Place(x, y, tag_width, width, max(1, min(row_height, round(width / aspect)))))
        x += tag_width + width + 2 * _GAP
    return places


def _with_margin(quad: Quads) -> Quads:
    length, height = (max(1.0, float(side)) for side in sides(quad))
    angle = np.arctan2(quad[1, 1] - quad[0, 1], quad[1, 0] - quad[0, 0])
    along = np.array([np.cos(angle), np.sin(angle)]) * (length / 2 + height * _MARGIN_ALONG)
    across = np.array([-np.sin(angle), np.cos(angle)]) * (height / 2 + height * _MARGIN_ACROSS)
    corners = np.array([-along - across, along - across, along + across, across - along])
    return np.asarray(quad.mean(axis=0) + corners, np.float32)


def _bounded(image: Image) -> Image:
    height, width = image.shape[:2]
    scale = MAX_SIDE / max(height, width)
    return image if scale >= 1 else resize(image, round(width * scale), round(height * scale))


def _data_url(image: Image) -> str:
    """JPEG keeps a noisy scan to a size that every provider takes; at this quality a decimal point is unharmed."""
    _, encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 92])
    return "data:image/jpeg;base64," + base64.b64encode(encoded.tobytes()).decode()
