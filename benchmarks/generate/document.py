"""A generated statement with its right answers."""

import json
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.generate.account import invent
from benchmarks.generate.layout import Layout
from benchmarks.generate.rows import table_rows
from benchmarks.generate.scan import QUALITIES, Ink, Quality, Transform, scan
from benchmarks.generate.sheet import Run, Sheet, to_pdf
from benchmarks.generate.typeset import typeset


@dataclass(frozen=True)
class Document:
    pdf: bytes
    sheets: list[Sheet]
    data: dict[str, Any]
    seed: int
    transforms: list[Transform] | None = None

    @property
    def truth(self) -> dict[str, Any]:
        """`lines` has every printed run of text, boxed in fractions of its page; `data` is what should be extracted."""
        transforms = self.transforms or [np.eye(2, 3)] * len(self.sheets)
        lines = [
            {"page": number, "text": run.text, "box": _box(run, sheet, transform)}
            for number, (sheet, transform) in enumerate(zip(self.sheets, transforms, strict=True), 1)
            for run in sheet.runs
        ]
        return {"lines": lines, "data": self.data}

    def scanned(
        self, quality: str | Quality = "good", strength: float = 1.0, deface: Callable[[Ink, float], None] | None = None
    ) -> "Document":
        """This born-digital document as a scan. `quality` may name one of `QUALITIES`; `strength` scales the damage."""
        pdf, transforms = scan(
            self.pdf, QUALITIES[quality] if isinstance(quality, str) else quality, self.seed, strength, deface
        )
        return replace(self, pdf=pdf, transforms=transforms)

    def save(self, folder: Path, name: str) -> Path:
        """Writes NAME.pdf and NAME.truth.json, and returns the PDF's path."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.truth.json").write_text(json.dumps(self.truth) + "\n")
        path = folder / f"{name}.pdf"
        path.write_bytes(self.pdf)
        return path


def statement(
    layout: Layout, seed: int = 0, *, pages: int = 1, rows: int | None = None, embed_fonts: bool = False
) -> Document:
    """A born-digital statement that fills `pages`, or has `rows` transactions on as many pages as they need."""
    account = invent(layout, seed, _rows_that_fill(layout, seed, pages) if rows is None else rows)
    table = table_rows(layout, account)
    sheets = typeset(layout, account, table)
    data = {
        "accountNumber": account.number,
        "openingBalance": str(account.opening),
        "closingBalance": str(account.closing),
        "transactions": [row.truth for row in table if row.truth],
    }
    return Document(to_pdf(sheets, embed_fonts), sheets, data, seed)


def _rows_that_fill(layout: Layout, seed: int, pages: int) -> int:
    def pages_for(rows: int) -> int:
        account = invent(layout, seed, rows)
        return len(typeset(layout, account, table_rows(layout, account)))

    # Each try sets the whole statement, so first close in by proportion, then search only the last pages' worth.
    per_page = int(layout.paper[1] / (layout.leading * layout.size))
    rows = pages * per_page
    for _ in range(3):
        rows = max(rows * pages // pages_for(rows), 1)
    fewest = max(rows - 2 * per_page, 0)
    return fewest + bisect_right(range(fewest + 1, rows + 2 * per_page), pages, key=pages_for)


def _box(run: Run, sheet: Sheet, transform: Transform) -> list[float]:
    corners = (np.array(run.corners()) @ transform[:, :2].T + transform[:, 2]) / (sheet.width, sheet.height)
    return [round(float(edge), 5) for edge in (*corners.min(axis=0), *corners.max(axis=0))]
