"""PDF files."""

from pathlib import Path

import numpy as np
import pymupdf

from verifield.model.errors import BadInput
from verifield.model.geometry import Box
from verifield.model.page import Notice, Word
from verifield.model.prepared import LayerLine, OcrNeed, PreparedPage
from verifield.pages.picture import RenderedPage, capped_size, check_pixels, encode

pymupdf.TOOLS.mupdf_display_errors(False)


class PdfFile:
    def __init__(self, path: Path, password: str | None, max_pixels: int) -> None:
        self._max_pixels = max_pixels
        try:
            self._document = pymupdf.open(path, filetype="pdf")
        except pymupdf.FileDataError:
            raise BadInput("damaged_file", "The PDF is cut short or damaged. Download it again.") from None
        if self._document.needs_pass and not self._document.authenticate(password or ""):
            raise BadInput("password_required", "The PDF is locked. Give its password with --password.")
        self.page_count: int = self._document.page_count

    def warnings(self) -> list[Notice]:
        return []

    def prepare(self, page_number: int) -> RenderedPage:
        page = self._document[page_number - 1]
        for image in page.get_images():
            check_pixels(image[2], image[3], self._max_pixels, page_number)
        width, height = page.rect.width, page.rect.height
        groups: dict[tuple[int, int], list[Word]] = {}
        for x0, y0, x1, y1, text, block, line, _ in page.get_text("words"):
            groups.setdefault((block, line), []).append(Word(text, x0, y0, x1 - x0, y1 - y0))
        lines = [
            LayerLine(" ".join(w.text for w in words), Box.union(words).corners(), words) for words in groups.values()
        ]
        across, down = capped_size(width, height, (150 if lines else 200) / 72)
        pixmap = page.get_pixmap(matrix=pymupdf.Matrix(across / width, down / height))
        pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w, 3)
        need = None if lines else OcrNeed()
        prepared = PreparedPage(page_number=page_number, width=width, height=height, lines=lines, need=need)
        return RenderedPage(prepared, *encode(pixels))
