"""Page images as arrays, and upright crops of the lines on them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from verifield.model.errors import BadInput

Image = NDArray[np.uint8]
"""Grey (height, width) or BGR (height, width, 3)."""
Quads = NDArray[np.float32]
"""Corners as (4, 2) for one rectangle or (n, 4, 2) for several, clockwise. A pixel's top left corner is whole."""


def decode_image(encoded: bytes) -> Image:
    image = cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_ANYCOLOR) if encoded else None
    if image is None:
        raise BadInput("bad_page_image", "The page's image can't be decoded. Submit the document again.")
    return np.asarray(image, np.uint8)


def grey(image: Image) -> Image:
    return image if image.ndim == 2 else np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.uint8)


def resize(image: Image, width: int, height: int) -> Image:
    """Resample without dropping thin strokes."""
    width, height = max(1, width), max(1, height)
    shrinks_much = width * 2 <= image.shape[1] or height * 2 <= image.shape[0]
    method = cv2.INTER_AREA if shrinks_much else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, (width, height), interpolation=method), np.uint8)


def sides(quads: Quads) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The lengths along and across the text."""
    along, across = quads[..., 1, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 0, :]
    return np.hypot(along[..., 0], along[..., 1]), np.hypot(across[..., 0], across[..., 1])


def grown(quads: Quads, start: float, end: float, across: float) -> Quads:
    """With margins added before the text, after it, and both above and below it, each in line heights."""
    length, height = sides(quads)
    along = (quads[..., 1, :] - quads[..., 0, :]) * (height / np.maximum(length, 1e-6))[..., None]
    down = (quads[..., 3, :] - quads[..., 0, :]) * across
    shifts = [-start * along - down, end * along - down, end * along + down, -start * along + down]
    return np.asarray(quads + np.stack(shifts, axis=-2), np.float32)


def crop(image: Image, quad: Quads) -> Image:
    """The rectangle's content at the image's resolution, with its first corner at the top left."""
    width, height = (max(1, round(float(side))) for side in sides(quad))
    along, across = (quad[1] - quad[0]) / width, (quad[3] - quad[0]) / height
    matrix = np.column_stack([along, across, quad[0] + (along + across) / 2 - 0.5])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    warped = cv2.warpAffine(image, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(warped, np.uint8)
