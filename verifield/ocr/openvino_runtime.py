"""PP-OCR's two networks on OpenVINO, tuned for a CPU."""

import platform
import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from numpy.typing import NDArray
from platformdirs import user_cache_path

from verifield.model.base import digest
from verifield.ocr import openvino_graphs as graphs
from verifield.ocr.model_files import ModelFiles
from verifield.ocr.output_layer import Classes, OutputLayer, Scorer
from verifield.ocr.runtime import Tensor, TopClasses
from verifield.ocr.strips import lay_out, strip_of


class OpenVinoRuntime:
    def __init__(
        self, detector: ModelFiles, recognizer: ModelFiles, alphabet: NDArray[np.uint32], precision: str, threads: int
    ) -> None:
        self._detector, self._recognizer, self._threads = detector, recognizer, threads
        self._alphabet = alphabet
        self._core, self._pool = ov.Core(), ThreadPoolExecutor(threads)
        abilities = self._core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        fast_int8 = "INT8" in abilities and platform.machine().lower() in ("x86_64", "amd64")
        self._int8 = precision == "int8" or (precision == "auto" and fast_int8)
        self._floats = "bf16" if precision in ("auto", "bf16") and "BF16" in abilities else "f32"

    @property
    def name(self) -> str:
        return f"openvino {graphs.VERSION} {self._floats}{' int8' * self._int8}"

    def text_map(self, image: Tensor) -> Tensor:
        text_map: Tensor = self._detect.infer([image[None]], share_inputs=True)[0][0, 0]
        return text_map

    def top_classes(self, lines: Sequence[Tensor]) -> list[TopClasses]:
        takes_strips = len(self._recognizer_model.inputs) > 1
        waiting = deque(
            lay_out([line.shape[-1] for line in lines]) if takes_strips else ([n] for n in range(len(lines)))
        )
        encoded: dict[int, Tensor] = {}

        def encode(request: Any) -> None:
            while indexes := _next_of(waiting):
                if takes_strips:
                    strip = strip_of(lines, indexes)
                    frames = request.infer([strip.pixels, strip.owners], share_inputs=True)[0][0]
                    encoded.update({index: frames[strip.owners == index] for index in indexes})
                else:
                    encoded[indexes[0]] = request.infer([lines[indexes[0]][None]], share_inputs=True)[0][0]

        list(self._pool.map(encode, self._encoders))
        features = [encoded[index] for index in range(len(lines))]
        ends = np.cumsum([len(frames) for frames in features])[:-1]
        classes, probabilities = self._output_layer.top_classes(np.concatenate(features))
        return list(zip(np.split(classes, ends), np.split(probabilities, ends), strict=True))

    @cached_property
    def _detect(self) -> Any:
        model = self._prepared(self._detector, lambda model: graphs.detector(self._core, model, self._int8))
        # Pages seldom share a size, so kernels kept for the last sizes would only grow the memory.
        options = {"INFERENCE_NUM_THREADS": self._threads, "CPU_RUNTIME_CACHE_CAPACITY": 200}
        return self._compile(model, self._floats, options).create_infer_request()

    @cached_property
    def _encoders(self) -> list[Any]:
        options = {"INFERENCE_NUM_THREADS": self._threads, "NUM_STREAMS": self._threads}
        encoder = self._compile(graphs.encoder_part(self._recognizer_model), self._floats, options)
        return [encoder.create_infer_request() for _ in range(self._threads)]

    @cached_property
    def _output_layer(self) -> OutputLayer:
        def scorer_of(classes: Classes) -> Scorer:
            layer = graphs.output_part(self._recognizer_model, classes)
            request = self._compile(layer, self._floats, {"INFERENCE_NUM_THREADS": 1}).create_infer_request()
            return lambda features: request.infer([features], share_outputs=True)[0]

        return OutputLayer(self._alphabet, scorer_of)

    @cached_property
    def _recognizer_model(self) -> Any:
        return self._prepared(self._recognizer, lambda model: graphs.recognizer(self._core, model, self._int8))

    def _compile(self, model: Any, floats: str, options: dict[str, int]) -> Any:
        # Pinned, every process would choose the same first core.
        common = {"INFERENCE_PRECISION_HINT": floats, "ENABLE_CPU_PINNING": False}
        return self._core.compile_model(model, "CPU", common | {name: str(value) for name, value in options.items()})

    def _prepared(self, files: ModelFiles, prepare: Callable[[Any], Any]) -> Any:
        """The network after `prepare`, which is slow, so its outcome is kept in the user's cache folder."""
        name = digest(files.sha256, graphs.VERSION, self._int8, ov.get_version())[:24]
        folder = user_cache_path("verifield", appauthor=False) / "networks" / name
        with suppress(RuntimeError):
            return self._core.read_model(folder / "model.xml")
        try:
            model = prepare(self._core.read_model(files.weights))
        except RuntimeError as error:
            raise files.damaged() from error
        with suppress(OSError):  # a read-only home, or another process got there first
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                ov.save_model(model, Path(scratch, name, "model.xml"), compress_to_fp16=False)
                shutil.rmtree(folder, ignore_errors=True)
                Path(scratch, name).rename(folder)
        return model


def _next_of(waiting: deque[list[int]]) -> list[int]:
    try:
        return waiting.popleft()
    except IndexError:
        return []
