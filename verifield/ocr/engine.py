"""The two interfaces of OCR: an engine runs the models, and a reader gets a page read, here or elsewhere."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading

if TYPE_CHECKING:
    from verifield.ocr.frames import Frames
    from verifield.ocr.pixels import Image, Quads


class Engine(Hashable, Protocol):
    """One engine serves one thread, and loads its models on first use, so never before a fork."""

    name: str
    model: str

    def fingerprint(self) -> str:
        """Names all that bears on what is read: the weights, the precision, the runtime."""

    def detect(self, image: "Image") -> "Quads":
        """Rectangles around the lines of text, in the image's pixels, in any order and direction."""

    def recognize(self, crops: Sequence["Image"]) -> list["Frames"]:
        """For each upright crop of one line, frames that span its width evenly."""


@runtime_checkable
class Glancing(Protocol):
    """An engine may also have a cheaper way to read, for pages of crisp print."""

    @property
    def can_glance(self) -> bool: ...

    def glance(self, crops: Sequence["Image"]) -> list["Frames"]: ...


class Reader(Protocol):
    remote_slots: int
    """How many pages a reader that works elsewhere wants in flight, each on a thread. 0 for one that works here."""

    def fingerprints(self) -> Sequence[str]:
        """Those of the engines whose stored readings will do, the best first."""

    def read(self, request: PageRequest) -> PageReading: ...
