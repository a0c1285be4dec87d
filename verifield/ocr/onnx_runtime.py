"""PP-OCR's two networks on ONNX Runtime: on a CUDA GPU where there is one, else on the CPU."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import onnxruntime as ort

from verifield.ocr.frames import TOP
from verifield.ocr.model_files import ModelFiles
from verifield.ocr.runtime import Tensor, TopClasses, batches_by_width

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
CUDA_OPTIONS = {
    "cudnn_conv_algo_search": "HEURISTIC",  # the default times every kernel anew for each size of page
    "arena_extend_strategy": "kSameAsRequested",
    "use_tf32": "0",
}


class OnnxRuntime:
    def __init__(self, detector: ModelFiles, recognizer: ModelFiles, threads: int) -> None:
        self._detector, self._recognizer, self._threads = detector, recognizer, threads
        self._offers_cuda = CUDA in ort.get_available_providers()
        if self._offers_cuda:
            ort.preload_dlls()

    @cached_property
    def on_gpu(self) -> bool:
        """A build for CUDA turns to the CPU in silence when it finds no GPU, so only the sessions can tell."""
        return self._offers_cuda and all(CUDA in session.get_providers() for session in (self._detect, self._recognize))

    @property
    def name(self) -> str:
        return f"onnxruntime {'cuda' if self.on_gpu else 'cpu'} f32"

    def text_map(self, image: Tensor) -> Tensor:
        text_map: Tensor = _run(self._detect, image[None])[0][0, 0]
        return text_map

    def top_classes(self, lines: Sequence[Tensor]) -> list[TopClasses]:
        found: dict[int, TopClasses] = {}
        for batch in batches_by_width([line.shape[-1] for line in lines], self.on_gpu):
            probabilities, classes = _run(self._recognize, np.stack([lines[index] for index in batch]))
            found.update(zip(batch, zip(classes, probabilities, strict=True), strict=True))
        return [found[index] for index in range(len(lines))]

    @cached_property
    def _detect(self) -> Any:
        with self._detector.loading():
            return self._session(self._detector.weights.read_bytes())

    @cached_property
    def _recognize(self) -> Any:
        with self._recognizer.loading():
            return self._session(_ending_in_top_classes(self._recognizer.weights.read_bytes()))

    def _session(self, network: bytes) -> Any:
        options = ort.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.enable_mem_pattern = False  # it keeps a plan for each size of page
        options.log_severity_level = 3
        providers = [(CUDA, CUDA_OPTIONS), CPU] if self._offers_cuda else [CPU]
        session = ort.InferenceSession(network, options, providers)
        session.disable_fallback()  # or a fault on the GPU would move it to the CPU, under the GPU's name
        return session


def _run(session: Any, batch: Tensor) -> Any:
    return session.run(None, {session.get_inputs()[0].name: batch})


def _ending_in_top_classes(network: bytes) -> bytes:
    """Each frame scores thousands of classes, and only a few need to leave the device."""
    import onnx

    model = onnx.load_model_from_string(network)
    graph = model.graph
    count, probabilities, classes = (f"verifield.{name}" for name in ("count", "probabilities", "classes"))
    graph.initializer.append(onnx.numpy_helper.from_array(np.array([TOP], np.int64), count))
    graph.node.append(onnx.helper.make_node("TopK", [graph.output[0].name, count], [probabilities, classes], axis=2))
    del graph.output[:]
    for name, kind in ((probabilities, onnx.TensorProto.FLOAT), (classes, onnx.TensorProto.INT64)):
        graph.output.append(onnx.helper.make_tensor_value_info(name, kind, [None, None, TOP]))
    return bytes(model.SerializeToString())
