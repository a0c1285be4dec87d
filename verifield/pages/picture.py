"""The one picture of a page that OCR, the vision model and the viewer all see: its size and its encoding."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from verifield.model.errors import BadInput
from verifield.model.prepared import PreparedPage
from verifield.ocr.pixels import Image

MAX_PIXELS = 16_000_000
MAX_SIDE = 30_000
"""OpenCV can't warp an image whose side passes 32,767."""
MAX_DPI = 300
ORDINARY_SIDE = 3500
"""A small page may pass MAX_DPI until it has as many pixels along it as an ordinary one."""
SLACK = 1.1
"""A scan this little over a cap is left alone, since resampling would only blur it."""
JPEG_QUALITY = 95
LONGEST_IMAGE = 200_000
"""Pixels along an image in a file. Decoders keep several copies of a row."""


@dataclass(slots=True)
class RenderedPage:
    page: PreparedPage
    image: bytes
    extension: str
    """`jpg` or `png`."""


def capped_size(width: float, height: float, scale: float) -> tuple[int, int]:
    """The pixels for a page of this size in points, at `scale` pixels a point or as near as the caps allow."""
    longest = max(width, height)
    cap = min(max(MAX_DPI / 72, ORDINARY_SIDE / longest), math.sqrt(MAX_PIXELS / (width * height)))
    scale = min(scale if scale <= cap * SLACK else cap, MAX_SIDE / longest)
    return max(1, round(width * scale)), max(1, round(height * scale))


def check_pixels(width: int, height: int, limit: int, page_number: int) -> None:
    found = f"Page {page_number} holds an image of {width:,} × {height:,} pixels"
    if width * height > limit:
        remedy = "Scan it at 300 dpi, or raise the max_image_pixels setting."
        raise BadInput("image_too_large", f"{found}, over the limit of {limit:,} for its format. {remedy}")
    if max(width, height) > LONGEST_IMAGE:
        raise BadInput("image_too_large", f"{found}, over the limit of {LONGEST_IMAGE:,} a side. Cut it into pages.")


def greyed(pixels: Image) -> Image:
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def encode(pixels: Image, grey: Image | None = None) -> tuple[bytes, str]:
    """Encodes grey or RGB pixels, and names the extension. `grey` spares converting them again."""
    if pixels.ndim == 3 and _has_colour(pixels):
        pixels = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))
    else:
        pixels = greyed(pixels) if grey is None else grey
        if _is_bilevel(pixels[::16]) and _is_bilevel(pixels):
            return cv2.imencode(".png", pixels, [cv2.IMWRITE_PNG_BILEVEL, 1])[1].tobytes(), "png"
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes(), "jpg"


def _has_colour(pixels: Image) -> bool:
    """Whether more than specks are coloured. One red amount is enough."""
    red, green, blue = cv2.split(np.ascontiguousarray(pixels[::3]))
    chroma = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
    return int(np.count_nonzero(chroma > 40)) > 20


def _is_bilevel(pixels: Image) -> bool:
    return not cv2.countNonZero(cv2.inRange(pixels, np.array(1), np.array(254)))
