"""What the native engine needs of an inference library. All before and after the networks is the engine's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from verifield.ocr.extras import require_extra
from verifield.ocr.model_files import ModelFiles
from verifield.settings.engines import EngineSettings

Tensor = NDArray[np.float32]
TopClasses = tuple[NDArray[np.integer], Tensor]
"""The `frames.TOP` likeliest classes of each frame, and their probabilities, the likeliest first."""

GPU_BATCH_COLUMNS = 16_384
"""The summed width of the lines that a GPU takes at once, which bounds its memory."""


class Runtime(Protocol):
    """Inputs are normalised BGR, as (3, height, width)."""

    @property
    def name(self) -> str:
        """The library and its precision, for cache keys."""

    def text_map(self, image: Tensor) -> Tensor:
        """For each pixel, the chance that it lies in the core of a line."""

    def top_classes(self, lines: Sequence[Tensor]) -> list[TopClasses]:
        """Lines come in few distinct widths, so those of one width can share a batch."""


def open_runtime(
    detector: ModelFiles, recognizer: ModelFiles, alphabet: NDArray[np.uint32], settings: EngineSettings, threads: int
) -> Runtime:
    if settings.ocr_runtime == "onnxruntime":
        require_extra("onnx", "onnxruntime", "onnx")
        from verifield.ocr.onnx_runtime import OnnxRuntime

        return OnnxRuntime(detector, recognizer, threads)

    from verifield.ocr.openvino_runtime import OpenVinoRuntime

    return OpenVinoRuntime(detector, recognizer, alphabet, settings.precision, threads)


def batches_by_width(widths: Sequence[int], on_gpu: bool) -> Iterator[list[int]]:
    """Indexes of lines to read together. None is padded, so what a line says never depends on its neighbours."""
    alike = defaultdict(list)
    for index, width in enumerate(widths):
        alike[width].append(index)
    for width, indexes in alike.items():
        size = max(1, GPU_BATCH_COLUMNS // width) if on_gpu else 1
        for start in range(0, len(indexes), size):
            yield indexes[start : start + size]
