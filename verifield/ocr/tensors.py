"""Images as the PP-OCR networks take them."""

import numpy as np

from verifield.ocr.pixels import Image, resize
from verifield.ocr.runtime import Tensor

LINE_HEIGHT = 48
DETECTOR_STRIDE = 32
# Each new width costs the runtime a round of kernel compilation, so lines are stretched to the nearest of these.
LINE_WIDTHS = np.unique(np.round(np.geomspace(32, 4096, 46) / 8).astype(int) * 8)

_DETECTOR_MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None]
_DETECTOR_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]


def page_tensor(image: Image) -> Tensor:
    """Padded at the right and bottom to the detector's stride."""
    padding = [(0, -side % DETECTOR_STRIDE) for side in image.shape[:2]] + [(0, 0)] * (image.ndim - 2)
    tensor = _planes(np.pad(image, padding, mode="edge")) * (1 / (255 * _DETECTOR_SPREAD))
    tensor -= _DETECTOR_MEAN / _DETECTOR_SPREAD
    return np.ascontiguousarray(tensor, np.float32)


def line_tensor(crop: Image) -> Tensor:
    natural_width = crop.shape[1] * LINE_HEIGHT / crop.shape[0]
    width = int(LINE_WIDTHS[np.abs(np.log(LINE_WIDTHS / natural_width)).argmin()])
    tensor = np.empty((3, LINE_HEIGHT, width), np.float32)
    tensor[:] = _planes(resize(crop, width, LINE_HEIGHT)) * np.float32(2 / 255) - 1
    return tensor


def _planes(image: Image) -> Image:
    return image[None] if image.ndim == 2 else image.transpose(2, 0, 1)
