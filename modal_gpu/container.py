"""What a container does: it loads one engine, and reads batches of pages with it."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any

from modal_gpu import protocol
from modal_gpu.batching import Batcher
from modal_gpu.probe import check_probe, probe_page
from modal_gpu.protocol import Fault, Plain, Reply
from verifield.model.errors import Outage, SetupError
from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading
from verifield.ocr.engine import Engine
from verifield.ocr.frames import Frames
from verifield.ocr.native import NativeEngine
from verifield.ocr.paddle_engine import PaddleEngine
from verifield.ocr.pixels import Image, Quads
from verifield.ocr.read_page import read_page
from verifield.ocr.right_to_left import in_reading_order
from verifield.settings import Settings

PAGES_AT_ONCE = 16
LINGER_SECONDS = 0.005


class Container:
    def __init__(self, settings: Settings, needs_gpu: bool) -> None:
        """Never raises, since Modal would restart the container without end. Each page is told the fault instead."""
        self.worn_out = False
        """Whether the engine has stopped working, so that this container should end."""
        self._recipe = protocol.recipe(settings)
        self._unfit: Fault | None = None
        try:
            self._engine = SharedEngine(_open_engine(settings, needs_gpu))
            check_probe(read_page(self._engine, probe_page()))
        except Exception as error:
            logging.getLogger(__name__).exception("This container can't read pages.")
            # No document has been here yet, so the libraries' own words are safe to pass on.
            reason = str(error) if isinstance(error, SetupError) else f"It can't start: {error!r}"
            reason += f" The cause: {error.__cause__!r}" if error.__cause__ else ""
            self._unfit = Fault(kind="setup", code=Fault.of(error).code, message=f"The container on Modal: {reason}")

    def read(self, batch: Plain) -> Plain:
        started, pages = time.monotonic(), batch["pages"]
        if refusal := self._refusal(batch["recipe"]):
            outcomes: list[PageReading | Fault] = [refusal] * len(pages)
        else:
            with ThreadPoolExecutor(PAGES_AT_ONCE) as pool:
                outcomes = list(pool.map(self._read_one, pages))
            outcomes = [self._read_alone(page) if _is_odd(o) else o for page, o in zip(pages, outcomes, strict=True)]
        return Reply(pages=outcomes, seconds=time.monotonic() - started).model_dump()

    def _refusal(self, wanted: Plain) -> Fault | None:
        differences = [
            f"{key} is {own}, not {wanted.get(key)}" for key, own in self._recipe.items() if own != wanted.get(key)
        ]
        return Fault.of(protocol.outdated("; ".join(differences))) if differences else self._unfit

    def _read_one(self, page: Any) -> PageReading | Fault:
        try:
            return in_reading_order(read_page(self._engine, PageRequest.model_validate(page)))
        except Exception as error:
            return Fault.of(error)

    def _read_alone(self, page: Plain) -> PageReading | Fault:
        """Another page's crops may have caused the fault. And after some faults, CUDA fails every later call."""
        outcome = self._read_one(page)
        if _is_odd(outcome) and _is_odd(self._read_one(probe_page())):
            self.worn_out = True
            return Fault.of(Outage("modal_crashed", "The GPU on Modal stopped working. A new container will start."))
        return outcome


class SharedEngine:
    """One engine, on a thread of its own, for the threads of many pages. Their crops are recognised together."""

    def __init__(self, engine: Engine) -> None:
        self.name, self.model = engine.name, engine.model
        self._engine, self._thread = engine, ThreadPoolExecutor(1)
        self._fingerprint = self._thread.submit(engine.fingerprint).result()
        self._crops = Batcher(self._recognize_all, PAGES_AT_ONCE, slots=1, linger=LINGER_SECONDS)

    def fingerprint(self) -> str:
        return self._fingerprint

    def detect(self, image: Image) -> Quads:
        return self._thread.submit(self._engine.detect, image).result()

    def recognize(self, crops: Sequence[Image]) -> list[Frames]:
        return self._crops.together(crops) if crops else []

    def _recognize_all(self, pages: list[Sequence[Image]]) -> list[list[Frames]]:
        frames = iter(self._thread.submit(self._engine.recognize, list(chain(*pages))).result())
        return [list(islice(frames, len(crops))) for crops in pages]


def _is_odd(outcome: PageReading | Fault) -> bool:
    return isinstance(outcome, Fault) and outcome.kind == "other"


def _open_engine(settings: Settings, needs_gpu: bool) -> Engine:
    threads = max(1, round(settings.modal_cpu))
    if settings.modal_engine == "paddle":
        if needs_gpu:
            import paddle

            _insist_on_gpu(paddle.device.is_compiled_with_cuda() and paddle.device.cuda.device_count() > 0)
        return PaddleEngine(settings, threads, on_gpu=needs_gpu)
    engine = NativeEngine(settings.model_copy(update={"ocr_runtime": "onnxruntime"}), threads)
    if needs_gpu:
        _insist_on_gpu("cuda" in engine.runtime.name)
    return engine


def _insist_on_gpu(found: bool) -> None:
    if not found:
        raise SetupError(
            "modal_on_cpu",
            "Its engine finds no usable GPU, and won't read on the CPU at a GPU's price. "
            "Check modal_gpu, and the container's log on Modal.",
        )
