"""Stand-ins for OCR, and documents for them. They sleep and make up one doubtful line, so they prove plumbing only.

Processes find them as the engines `stand-in` and `stand-in-gpu` when the folder `plugin` is on their PYTHONPATH.
"""

import io
import os
import random
import signal
import time
from collections.abc import Mapping
from pathlib import Path

from verifield.model.base import digest
from verifield.model.page import Word
from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading, ReadLine

TEXT = "Quillfeather"
"""On every page, so that a leak of a document's text can be searched for."""
WIDTH, POISON, HANG, BUG = 200, 210, 220, 230
"""A page's width says what reading it does: nothing odd, kill the process, never end, or raise with its text."""


def scan(seed: int, pages: int = 1, odd: Mapping[int, int] | None = None) -> bytes:
    """A TIFF whose pages differ from each other and from any other seed's. `odd` gives some pages' widths."""
    from PIL import Image, ImageDraw

    images = []
    for number in range(1, pages + 1):
        images.append(image := Image.new("1", ((odd or {}).get(number, WIDTH), 60), 1))
        ImageDraw.Draw(image).text((10, 20), f"{TEXT} {seed}/{number}")
    file = io.BytesIO()
    images[0].save(file, "TIFF", save_all=True, append_images=images[1:], compression="group4", dpi=(72, 72))
    return file.getvalue()


class LocalReader:
    remote_slots = 0

    def __init__(self, settings: object, threads: int) -> None:
        self._seconds = float(os.environ.get("STAND_IN_SECONDS", 0))

    def fingerprints(self) -> list[str]:
        return ["stand-in"]

    def read(self, request: PageRequest) -> PageReading:
        name, width = digest(request.image), round(request.width)
        if tally := os.environ.get("STAND_IN_TALLY"):
            with Path(tally).open("a") as file:
                file.write(f"{name} {width}\n")
        if width == POISON:
            os.kill(os.getpid(), signal.SIGKILL)
        if width == BUG:
            raise ValueError(TEXT)
        time.sleep(3600 if width == HANG else self._seconds)
        line = _doubtful_line(f"{TEXT} {random.Random(name).randrange(10**6)}.50")
        return PageReading(engine="stand-in", model="stand-in", fingerprint="stand-in", lines=[line])


class RemoteReader(LocalReader):
    remote_slots = 8


def _doubtful_line(text: str) -> ReadLine:
    import numpy as np

    from verifield.ocr.frames import BLANK, Frames

    codes = [row for letter in text for row in ([ord(letter), ord("8") + (letter == "8"), 1, 2], [BLANK, 1, 2, 3])]
    chances = [[0.6, 0.4, 0, 0], [1, 0, 0, 0]] * len(text)
    frames = Frames(np.array(codes, np.uint32), np.array(chances, np.float32))
    words = [Word(word, 10 + 70 * index, 20, 60, 12) for index, word in enumerate(text.split())]
    polygon, signals = [(10, 20), (140, 20), (140, 32), (10, 32)], {"pixels_high": 12, "contrast": 0.8}
    return ReadLine(text, polygon, words, frames.score, frames.pack(), signals=signals)
