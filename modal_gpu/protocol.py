"""What passes between the reader and the containers. On the wire it is plain data, with no pickled class."""

from typing import Any, Literal

from verifield.model.base import Record
from verifield.model.errors import BadInput, Outage, SetupError, VerifieldError
from verifield.model.reading import PageReading
from verifield.ocr import readers
from verifield.settings.engines import EngineSettings

VERSION = 1
CLASS_NAME = "Ocr"

Plain = dict[str, Any]


def recipe(settings: EngineSettings) -> Plain:
    """Both ends must agree on this, or pages would be read in one way and stored as read in another."""
    return {
        "protocol": VERSION,
        "read_page": readers.VERSION,
        "engine": settings.modal_engine,
        "models": list(settings.model_names),
    }


_KINDS = {"bad_input": BadInput, "setup": SetupError, "outage": Outage, "other": VerifieldError}


class Fault(Record):
    kind: Literal["bad_input", "setup", "outage", "other"]
    code: str
    message: str

    @staticmethod
    def of(error: BaseException) -> "Fault":
        known = error if isinstance(error, VerifieldError) else VerifieldError.unexpected(error)
        kind = next(name for name, kind in _KINDS.items() if isinstance(known, kind))
        return Fault.model_validate({"kind": kind, "code": known.code, "message": known.message})

    def error(self) -> VerifieldError:
        return _KINDS[self.kind](self.code, self.message)


class Reply(Record):
    protocol: int = VERSION
    pages: list[PageReading | Fault]
    seconds: float
    """How long the container worked on the batch."""


def outdated(detail: str) -> SetupError:
    return SetupError(
        "modal_outdated",
        f"The app on Modal doesn't match this version and these settings ({detail}). Run: verifield deploy",
    )
