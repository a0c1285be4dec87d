"""python -m benchmarks.generate.samples: rebuilds the statements in samples/."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.generate import LAYOUTS, QUALITIES, Document, statement
from benchmarks.generate.scan import Ink, clouds
from benchmarks.generate.sheet import Run

FOLDER = Path(__file__).parents[2] / "samples"
_LAYOUT = replace(LAYOUTS["us-checking"], size=9.5, leading=2.15, header="reversed", summary="across", identical_rows=0)
_QUALITY = replace(QUALITIES["good"], noise=0.01, jpeg=72)
_SEED, _ROWS = 15, 22
_SMUDGED_ROW = 15
# Chosen so that PP-OCRv6 small misreads the amount and never sees the right one, so that no sum can mend it.
_STAIN_SEED, _STAIN_DARKNESS = 5, 0.85


def build() -> dict[str, Document]:
    digital = statement(_LAYOUT, _SEED, rows=_ROWS)
    amount = digital.data["transactions"][_SMUDGED_ROW]["amount"].lstrip("-")
    [run] = [run for run in digital.sheets[0].runs if run.text == amount]
    return {"statement": digital, "statement-scan": digital.scanned(_QUALITY, deface=partial(_smudge, run))}


def _smudge(run: Run, ink: Ink, scale: float) -> None:
    """A mottled stain, paler than the print, so that the figures still show through it."""
    (x0, y0), *_, (x1, y1) = run.corners()
    top, left = round((y0 - 3) * scale), round((x0 - 5) * scale)
    height, width = round((y1 - y0 + 6) * scale), round((x1 - x0 + 10) * scale)
    patch = ink[top : top + height, left : left + width]
    mottle = np.clip(0.45 + 0.6 * clouds(patch, 2 * scale, np.random.default_rng(_STAIN_SEED)), 0, 1)
    outline = np.clip(1.8 * np.outer(np.hanning(height), np.hanning(width)), 0, 1)
    patch[:] = np.maximum(patch, _STAIN_DARKNESS * mottle * outline)


if __name__ == "__main__":
    for name, document in build().items():
        print(document.save(FOLDER, name))
