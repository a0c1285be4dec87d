"""The documents on which the interfaces are timed. They are made once, and kept."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pymupdf

from benchmarks.generate import dense, statement
from benchmarks.generate.photo import photograph
from benchmarks.generate.scan import QUALITIES, scan
from benchmarks.rig.fleet import ROOT

KINDS = ("digital", "scanned", "photographed")
FIRST_SEED = 80_000
MOST_DENSE_PICTURES = 100
"""More pictures than these are of till slips, since dense pages would take hours through every interface."""
_GOODS = ("Coffee", "Bread rolls", "Envelopes", "Printer paper", "Batteries", "Milk", "Light bulb", "Parking")


@dataclass(frozen=True)
class Workload:
    kind: str
    files: int
    pages: int
    """In each file."""

    @property
    def is_of_slips(self) -> bool:
        return self.files > 1 or (self.kind != "digital" and self.pages > MOST_DENSE_PICTURES)

    @property
    def is_small(self) -> bool:
        return self.files * self.pages <= 20

    def __str__(self) -> str:
        size = f"{self.files:,} files" if self.files > 1 else f"{self.pages:,} page{'s' * (self.pages > 1)}"
        return f"{size}, {self.kind} {'slips' if self.is_of_slips else 'statement'}"

    def folder(self, edition: int = 0) -> Path:
        """No two editions share a page."""
        folder = ROOT / ".cache" / "workloads" / f"{self.kind}-{self.files}-{self.pages}-{edition}"
        if not folder.exists():
            (draft := folder.with_suffix(".draft")).mkdir(parents=True, exist_ok=True)
            for number in range(self.files):
                extension, content = self._file(FIRST_SEED + edition * self.files + number)
                (draft / f"{number}.{extension}").write_bytes(content)
            draft.rename(folder)
        return folder

    def _file(self, seed: int) -> tuple[str, bytes]:
        pdf = _slips(seed, self.pages) if self.is_of_slips else statement(dense(0), seed, pages=self.pages).pdf
        if self.kind != "photographed":
            return "pdf", pdf if self.kind == "digital" else scan(pdf, QUALITIES["good"], seed)[0]
        with pymupdf.open(stream=pdf) as printed, pymupdf.open() as album:
            for page in printed.pages():
                photo = photograph(page, seed + page.number, 750 if self.is_of_slips else 3000)
                if self.pages == 1:
                    return "jpg", photo
                sheet = album.new_page(width=600, height=800)
                sheet.insert_image(sheet.rect, stream=photo)
            return "pdf", album.tobytes()


def _slips(seed: int, pages: int) -> bytes:
    chance = random.Random(seed)
    with pymupdf.open() as document:
        for _ in range(pages):
            page = document.new_page(width=180, height=130)
            for row, (words, amount) in enumerate(_slip_lines(chance)):
                page.insert_text((12, 20 + 16 * row), words, fontsize=9)
                page.insert_text((168 - pymupdf.get_text_length(amount, fontsize=9), 20 + 16 * row), amount, fontsize=9)
        return document.tobytes()


def _slip_lines(chance: random.Random) -> Iterator[tuple[str, str]]:
    cents = {name: chance.randrange(100, 5000) for name in chance.sample(_GOODS, 2)}
    yield "Example Store", ""
    yield f"Receipt {chance.randrange(10**5, 10**6)}", f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    yield from ((name, f"{price / 100:.2f}") for name, price in cents.items())
    yield "Total", f"{sum(cents.values()) / 100:.2f}"
