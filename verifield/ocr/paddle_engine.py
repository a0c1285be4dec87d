"""PaddleOCR's own detector and recogniser: on ONNX Runtime and the CPU, or on Paddle and a GPU.

This reaches into PaddleX's predictors, so both packages are pinned, and tests/engines/test_paddle.py guards it.
"""

import os
import sys
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from importlib.metadata import version
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from verifield.model.base import digest
from verifield.model.errors import SetupError
from verifield.ocr import native
from verifield.ocr.frames import BLANK, TOP, Frames
from verifield.ocr.model_files import ONNX, PADDLE, ModelFiles, find_model
from verifield.ocr.pixels import Image, Quads, resize
from verifield.ocr.runtime import Tensor, batches_by_width
from verifield.ocr.tensors import DETECTOR_STRIDE, LINE_HEIGHT, line_width
from verifield.settings.engines import EngineSettings

UNLIMITED = sys.maxsize


class PaddleEngine:
    name = "paddle"

    def __init__(self, settings: EngineSettings, threads: int = 1, on_gpu: bool = False) -> None:
        self._detector_name, self._recognizer_name = settings.model_names
        self.model = self._recognizer_name.removesuffix("_rec")
        self._folder, self._threads, self._on_gpu = settings.models, threads, on_gpu

    def fingerprint(self) -> str:
        return self._fingerprint

    def detect(self, image: Image) -> Quads:
        height, width = image.shape[:2]
        # PaddleOCR would stretch the image to its stride.
        padded = cv2.copyMakeBorder(
            image, 0, -height % DETECTOR_STRIDE, 0, -width % DETECTOR_STRIDE, cv2.BORDER_REPLICATE
        )
        (found,) = self._detector.predict([_bgr(padded)], max_side_limit=UNLIMITED)
        return np.asarray(found["dt_polys"], np.float32).reshape(-1, 4, 2) + np.float32(0.5)

    def recognize(self, crops: Sequence[Image]) -> list[Frames]:
        lines = [_bgr(resize(crop, line_width(crop), LINE_HEIGHT)) for crop in crops]
        found: dict[int, Frames] = {}
        for batch in batches_by_width([line.shape[1] for line in lines], self._on_gpu):
            results = self._recognizer.predict([lines[index] for index in batch], batch_size=len(batch))
            found.update(zip(batch, (result["rec_score"] for result in results), strict=True))
        return [found[index] for index in range(len(lines))]

    @cached_property
    def _fingerprint(self) -> str:
        weights = [self._files(name).sha256 for name in (self._detector_name, self._recognizer_name)]
        return digest(self.name, version("paddlex"), self._backend["engine"], weights)

    @cached_property
    def _detector(self) -> Any:
        detector = self._load(
            "TextDetection",
            self._detector_name,
            limit_type="max",
            limit_side_len=UNLIMITED,
            thresh=native.CORE_THRESHOLD,
            box_thresh=native.LINE_THRESHOLD,
            unclip_ratio=native.GROWTH,
        )
        # By default it drops all lines after the thousandth, and those with a core under three pixels thick.
        detector.paddlex_predictor.post_op.max_candidates = UNLIMITED
        detector.paddlex_predictor.post_op.min_size = 1
        return detector

    @cached_property
    def _recognizer(self) -> Any:
        recognizer = self._load("TextRecognition", self._recognizer_name)
        predictor = recognizer.paddlex_predictor
        # Neither padded to 320 pixels nor squeezed to 3,200, a line's frames span just its own width.
        fitting = predictor.pre_tfs["ReisizeNorm"]
        fitting.rec_image_shape, fitting.max_imgW = [3, LINE_HEIGHT, 1], UNLIMITED
        predictor.post_op = FrameKeeper(predictor.post_op.character)
        return recognizer

    @property
    def _backend(self) -> dict[str, Any]:
        if self._on_gpu:
            return {"engine": "paddle_static", "device": "gpu:0"}
        options = {"intra_op_num_threads": self._threads, "enable_mem_pattern": False, "log_severity_level": 3}
        return {"engine": "onnxruntime", "device": "cpu", "engine_config": options}

    def _files(self, name: str) -> ModelFiles:
        return find_model(name, self._folder, PADDLE if self._on_gpu else ONNX)

    def _load(self, kind: str, name: str, **options: Any) -> Any:
        """With a folder named, PaddleX neither probes for hosts nor downloads."""
        files, paddleocr = self._files(name), _import_paddleocr()
        with files.loading():
            return getattr(paddleocr, kind)(model_name=name, model_dir=str(files.folder), **self._backend, **options)


class FrameKeeper:
    """Stands in for PaddleOCR's decoder, which keeps one score a line. The frames travel in that score's place."""

    def __init__(self, characters: Sequence[str]) -> None:
        self._alphabet = np.array([BLANK, *(ord(str(character)[0]) for character in characters[1:])], np.uint32)

    def __call__(self, outputs: Sequence[Tensor], **_: Any) -> tuple[list[str], list[Frames]]:
        frames = [self._likeliest(line) for line in outputs[0]]
        return [""] * len(frames), frames

    def _likeliest(self, scores: Tensor) -> Frames:
        """Four passes of argmax are many times quicker than a partition."""
        scores, steps = np.array(scores, np.float32), np.arange(len(scores))
        classes, probabilities = np.empty((len(scores), TOP), np.intp), np.empty((len(scores), TOP), np.float32)
        for rank in range(TOP):
            classes[:, rank] = best = scores.argmax(axis=1)
            probabilities[:, rank] = scores[steps, best]
            scores[steps, best] = -1
        return Frames(self._alphabet[classes], probabilities)


def _import_paddleocr() -> Any:
    # Importing it makes folders, by default in the home folder.
    os.environ.setdefault("PADDLE_PDX_CACHE_HOME", str(user_cache_path("verifield", appauthor=False) / "paddlex"))
    try:
        return import_module("paddleocr")
    except (ImportError, OSError) as error:
        raise SetupError("paddle_broken", f"PaddleOCR can't be loaded: {error}") from error


def _bgr(image: NDArray[Any]) -> NDArray[Any]:
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image
