"""How finely to draw a PDF page, and when its scan can be taken as it is."""

import io
import math

import numpy as np
from PIL import Image
from pymupdf import mupdf

from verifield.pages.display import Display, PlacedImage
from verifield.pages.images import LARGEST_KEPT_JPEG, is_plain_jpeg
from verifield.pages.layer import Floats
from verifield.pages.picture import MAX_DPI, capped_size

TEXT_DPI = 150
OUTLINE_DPI = 200
"""For a page whose text, if it has any, is drawn as paths and has to be read by OCR."""
SMALLEST_EM = 14
"""Pixels that small print is given, up to MAX_DPI."""
SHORTEST_SIDE = 1000
"""Pixels along a page that isn't a scan, at least."""
SIZABLE = 0.03
"""An image on this share of a page with a text layer is more than a logo."""


def choose_size(display: Display, text_sizes: Floats | None) -> tuple[int, int]:
    width, height = display.width, display.height
    sizable = [image for image in display.images if math.prod(image.sides) > SIZABLE * width * height]
    if text_sizes is None and not sizable:
        # Scanners also cut a page into many strips.
        covered = sum(math.prod(image.sides) for image in display.images) > width * height / 2
        sizable = [image for image in display.images if covered and min(image.sides) > 0]
    finest = max(map(_scale, sizable), default=0.0)
    is_scan = sum(math.prod(image.sides) for image in sizable) > width * height / 2 and finest > 0.5
    if text_sizes is None and is_scan and not display.has_vectors:
        for placed in sizable:
            own = placed.own_size(display.width, display.height)
            if (
                own
                and _scale(placed) == finest
                and math.dist(own, capped_size(width, height, finest)) < 0.01 * max(own)
            ):
                return own
        return capped_size(width, height, finest)
    floor = OUTLINE_DPI / 72
    if text_sizes is not None:
        floor = max(TEXT_DPI / 72, min(SMALLEST_EM / float(np.percentile(text_sizes, 20)), MAX_DPI / 72))
    # A gradient is stretched from a single row of pixels.
    finest = max((_scale(image) for image in sizable if min(image.image.w, image.image.h) > 16), default=0.0)
    return capped_size(width, height, max(floor, min(finest, MAX_DPI / 72), SHORTEST_SIDE / max(width, height)))


def is_grey_scan(display: Display) -> bool:
    """Whether drawing in grey, at a third of the cost, loses nothing."""
    return (
        bool(display.images)
        and not display.has_vectors
        and all(
            placed.opaque and placed.image.n == 1 and mupdf.ll_fz_colorspace_is_gray(placed.image.colorspace)
            for placed in display.images
        )
    )


def embedded_jpeg(display: Display, size: tuple[int, int]) -> bytes | None:
    """The bytes of the JPEG that is all that the page shows, if it shows it upright, whole and unchanged."""
    if len(display.images) != 1 or display.has_vectors or display.is_clipped:
        return None
    placed = display.images[0]
    image = placed.image
    if (
        not placed.opaque
        or min(placed.matrix[0], placed.matrix[3]) <= 0
        or placed.own_size(display.width, display.height) != size
    ):
        return None
    source = mupdf.ll_fz_compressed_image_buffer(image)
    is_plain = mupdf.ll_fz_colorspace_is_gray(image.colorspace) or mupdf.ll_fz_colorspace_is_rgb(image.colorspace)
    if (
        not source
        or source.params.type != mupdf.FZ_IMAGE_JPEG
        or source.buffer.len > LARGEST_KEPT_JPEG
        or not is_plain
        or image.use_decode
        or image.use_colorkey
    ):
        return None
    jpeg = bytes(mupdf.ll_fz_buffer_storage_memoryview(source.buffer, False))
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as opened:
            return jpeg if opened.size == size and is_plain_jpeg(opened) else None
    except OSError:
        return None  # the renderer shows what there is of it, and reports the damage


def _scale(placed: PlacedImage) -> float:
    """Pixels to the point, along the finer side."""
    across, down = placed.sides
    return float(max(placed.image.w / across, placed.image.h / down))
