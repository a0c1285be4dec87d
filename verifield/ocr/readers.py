"""Chooses the reader that the settings name. Those from other packages are found through entry points."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verifield.model.errors import UsageError
from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading
from verifield.ocr.engine import Engine, Reader

if TYPE_CHECKING:
    from verifield.settings import Settings

VERSION = 2
"""Of `read_page` and all below it. Raising it has pages read again."""


class LocalReader:
    remote_slots = 0

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def fingerprints(self) -> Sequence[str]:
        return [self.engine.fingerprint()]

    def read(self, request: PageRequest) -> PageReading:
        from verifield.ocr.read_page import read_page

        return read_page(self.engine, request)


def open_reader(settings: "Settings", threads: int = 1) -> Reader:
    """Loads no model. An entry point of the group `verifield.readers` takes the same arguments."""
    if settings.ocr_engine == "native":
        from verifield.ocr.native import NativeEngine

        return LocalReader(NativeEngine(settings, threads))

    from importlib.metadata import entry_points

    known = entry_points(group="verifield.readers")
    if settings.ocr_engine not in known.names:
        choices = ", ".join(sorted({"native", *known.names}))
        raise UsageError("bad_setting", f"There is no OCR engine {settings.ocr_engine!r}. Choose from {choices}.")
    reader: Reader = known[settings.ocr_engine].load()(settings, threads)
    return reader
