"""Images as the PP-OCR networks take them."""

import cv2
import numpy as np

from verifield.ocr.pixels import Image, resize
from verifield.ocr.runtime import Tensor

LINE_HEIGHT = 48
LOW_LINE_HEIGHT = 40
"""The small recogniser reads as well at this height as at the one it was trained on, and a quarter faster."""
GLANCE_HEIGHT = 32
GLANCE_STRETCH = 1.07
"""Crisp print can be pressed flatter still, if it keeps most of its width."""
FRAME_WIDTH = 8
DETECTOR_STRIDE = 32
# Lines are stretched to the nearest of these, so that a GPU can take those of one width as a batch.
LINE_WIDTHS = np.unique(np.round(np.geomspace(32, 4096, 28) / FRAME_WIDTH).astype(int) * FRAME_WIDTH)

_DETECTOR_MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None]
_DETECTOR_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]


def page_tensor(image: Image) -> Tensor:
    """Padded at the right and bottom to the detector's stride."""
    padding = [(0, -side % DETECTOR_STRIDE) for side in image.shape[:2]] + [(0, 0)] * (image.ndim - 2)
    tensor = _planes(np.pad(image, padding, mode="edge")) * (1 / (255 * _DETECTOR_SPREAD))
    tensor -= _DETECTOR_MEAN / _DETECTOR_SPREAD
    return np.asarray(tensor, np.float32)


def line_tensor(crop: Image, height: int = LINE_HEIGHT, stretch: float = 1.0) -> Tensor:
    padding = line_padding(crop)
    width = line_width(crop, height * stretch, padding)
    tensor = np.zeros((3, height, width), np.float32)
    tensor[:, :, : width - padding] = _planes(resize(crop, width - padding, height)) * np.float32(2 / 255) - 1
    return tensor


def line_width(crop: Image, height: float = LINE_HEIGHT, padding: int = 0) -> int:
    natural_width = crop.shape[1] * height / crop.shape[0] + padding
    return int(LINE_WIDTHS[np.abs(np.log(LINE_WIDTHS / natural_width)).argmin()])


def line_padding(crop: Image) -> int:
    """The recogniser was trained with short lines padded, and reads them better with a little of that."""
    return 2 * FRAME_WIDTH if crop.shape[1] < 3 * crop.shape[0] else 0


def _planes(image: Image) -> Image:
    return image[None] if image.ndim == 2 else np.stack(cv2.split(image))
