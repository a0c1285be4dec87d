"""The reader of the paddle engine. Opening it loads nothing."""

from collections.abc import Sequence
from functools import cached_property

from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading
from verifield.ocr.engine import Engine, Reader
from verifield.ocr.extras import require_extra
from verifield.ocr.readers import LocalReader
from verifield.settings import Settings


class PaddleReader:
    remote_slots = 0

    def __init__(self, settings: Settings, threads: int) -> None:
        self._settings, self._threads = settings, threads

    def fingerprints(self) -> Sequence[str]:
        return [self._engine.fingerprint()]

    def read(self, request: PageRequest) -> PageReading:
        from verifield.ocr.right_to_left import in_reading_order

        return in_reading_order(LocalReader(self._engine).read(request))

    @cached_property
    def _engine(self) -> Engine:
        from verifield.ocr.paddle_engine import PaddleEngine

        return PaddleEngine(self._settings, self._threads)


def open_reader(settings: Settings, threads: int = 1) -> Reader:
    require_extra("paddle", "paddleocr", "onnxruntime")
    return PaddleReader(settings, threads)
