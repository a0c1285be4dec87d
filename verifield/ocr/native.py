"""The native engine: PP-OCRv6 with Verifield's own pre- and post-processing."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from verifield.model.base import digest
from verifield.ocr.frames import BLANK, Frames
from verifield.ocr.model_files import ModelFiles, find_model
from verifield.ocr.pixels import Image, Quads
from verifield.ocr.runtime import Runtime, Tensor, open_runtime
from verifield.ocr.tensors import (
    FRAME_WIDTH,
    GLANCE_HEIGHT,
    GLANCE_STRETCH,
    LINE_HEIGHT,
    LOW_LINE_HEIGHT,
    line_padding,
    line_tensor,
    page_tensor,
)
from verifield.settings import Settings

CORE_THRESHOLD = 0.2
LINE_THRESHOLD = 0.45
GROWTH = 1.4


class NativeEngine:
    name = "native"

    def __init__(self, settings: Settings, threads: int = 1) -> None:
        self.model = f"PP-OCRv6_{settings.model_size}"
        self._settings = settings
        self._threads = threads

    def fingerprint(self) -> str:
        return digest(self.name, self.runtime.name, self._detector.sha256, self._recognizer.sha256)

    def detect(self, image: Image) -> Quads:
        height, width = image.shape[:2]
        return quads_from_map(self.runtime.text_map(page_tensor(image))[:height, :width])

    def recognize(self, crops: Sequence[Image]) -> list[Frames]:
        return self._read(crops, LOW_LINE_HEIGHT if self.can_glance else LINE_HEIGHT)

    @property
    def can_glance(self) -> bool:
        # ONNX Runtime holds the input to the height that the export states.
        return self._settings.model_size == "small" and self._settings.ocr_runtime == "openvino"

    def glance(self, crops: Sequence[Image]) -> list[Frames]:
        return self._read(crops, GLANCE_HEIGHT, GLANCE_STRETCH)

    def _read(self, crops: Sequence[Image], height: int, stretch: float = 1.0) -> list[Frames]:
        if not crops:
            return []
        tops = self.runtime.top_classes([line_tensor(crop, height, stretch) for crop in crops])
        read = []
        for crop, (classes, probabilities) in zip(crops, tops, strict=True):
            codes, end = self._alphabet[classes], len(classes) - line_padding(crop) // FRAME_WIDTH
            end = len(codes) if codes[end:, 0].any() else end  # the last character may fire late, in the padding
            read.append(Frames(codes[:end], probabilities[:end]))
        return read

    @cached_property
    def _detector(self) -> ModelFiles:
        return find_model(f"{self.model}_det", self._settings.models)

    @cached_property
    def _recognizer(self) -> ModelFiles:
        return find_model(f"{self.model}_rec", self._settings.models)

    @cached_property
    def _alphabet(self) -> NDArray[np.uint32]:
        characters = self._recognizer.description["PostProcess"]["character_dict"]
        return np.array([BLANK, *(ord(str(character)[0]) for character in characters), ord(" ")], np.uint32)

    @cached_property
    def runtime(self) -> Runtime:
        return open_runtime(self._detector, self._recognizer, self._alphabet, self._settings, self._threads)


def quads_from_map(text_map: Tensor) -> Quads:
    """The detector marks a shrunken core of each line; this grows each core back, as its training shrank it."""
    cores = (text_map > CORE_THRESHOLD).view(np.uint8)
    quads = []
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        center, (width, height), angle = cv2.minAreaRect(outline)
        if min(width, height) < 1 or cv2.contourArea(outline, oriented=True) > 0:  # the latter is a hole
            continue
        x, y, box_width, box_height = cv2.boundingRect(outline)
        inside = np.zeros((box_height, box_width), np.uint8)
        cv2.drawContours(inside, [outline], 0, (1,), cv2.FILLED, offset=(-x, -y))
        if cv2.mean(text_map[y : y + box_height, x : x + box_width], inside)[0] < LINE_THRESHOLD:
            continue
        width, height = width + 0.5, height + 0.5
        growth = GROWTH * width * height / (width + height)
        quads.append(cv2.boxPoints((center, (width + growth, height + growth), angle)) + 0.5)
    return np.array(quads, np.float32).reshape(-1, 4, 2)
