"""A small page whose text is known, to tell whether an engine works. Every recogniser has these digits."""

import cv2
import numpy as np

from verifield.model.errors import SetupError
from verifield.model.prepared import PageRequest
from verifield.model.reading import PageReading

TEXT = "20481573"


def probe_page() -> PageRequest:
    page = np.full((96, 320), 255, np.uint8)
    cv2.putText(page, TEXT, (60, 58), cv2.FONT_HERSHEY_SIMPLEX, 1, (0,), 2, cv2.LINE_AA)
    return PageRequest(image=cv2.imencode(".png", page)[1].tobytes(), width=160, height=48)


def check_probe(reading: PageReading) -> None:
    seen = "".join(word.text for line in reading.lines for word in line.words)
    if seen != TEXT:
        raise SetupError(
            "modal_misreads",
            f"The {reading.engine} engine on Modal read {seen!r} for {TEXT!r}, so its build doesn't suit this GPU. "
            "Change modal_engine or modal_gpu, and run: verifield deploy",
        )
