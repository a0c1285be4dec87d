"""What a PDF page draws: its runs of text and its images, and its pixels with any of that text left out."""

import ctypes
import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from verifield.model.geometry import Box
from verifield.ocr.pixels import Image

Matrix = tuple[float, float, float, float, float, float]
Rectangle = tuple[float, float, float, float]

ITEM = np.dtype([("x", "f4"), ("y", "f4"), ("advance", "f4"), ("glyph", "i4"), ("code", "i4"), ("cid", "i4")])
"""MuPDF's fz_text_item. Reading the items as one array is fifty times as fast as through their wrappers."""


@dataclass(slots=True)
class Run:
    """Glyphs of one font and size."""

    paint: int
    """Names the drawing operation that it is part of."""
    invisible: bool
    font: Any
    em_to_user: tuple[float, float, float, float]
    user_to_page: Matrix
    clip: Rectangle
    items: bytes


@dataclass(slots=True)
class PlacedImage:
    image: Any
    matrix: Matrix
    opaque: bool

    @property
    def sides(self) -> tuple[float, float]:
        """Its width and height on the page, in points."""
        return math.hypot(*self.matrix[:2]), math.hypot(*self.matrix[2:4])

    @property
    def box(self) -> Box:
        a, b, c, d, e, f = self.matrix
        return Box.around((e + a * x + c * y, f + b * x + d * y) for x in (0, 1) for y in (0, 1))

    def own_size(self, width: float, height: float) -> tuple[int, int] | None:
        """Its pixels across and down a page of this size, if it fills that page to about a point."""
        a, b, c, d, e, f = self.matrix
        turned = abs(b) > abs(a)
        edges = *sorted((e, e + a + c)), *sorted((f, f + b + d)), *((a, d) if turned else (b, c))
        if math.dist(edges, (0, width, 0, height, 0, 0)) > 1.5:
            return None
        return (self.image.h, self.image.w) if turned else (self.image.w, self.image.h)


class Display:
    def __init__(self, page: pymupdf.Page) -> None:
        self.width, self.height = float(page.rect.width), float(page.rect.height)
        self._list = page.get_displaylist().this
        recorder = _Recorder(self.width, self.height)
        self.length = self._run(recorder)
        """Grows with the number of drawing operations."""
        self.runs, self.images, self._paints = recorder.runs, recorder.images, recorder.paints
        self.has_vectors = recorder.has_vectors
        self.is_clipped = recorder.is_clipped

    def render(
        self,
        size: tuple[int, int],
        grey: bool = False,
        only: Collection[int] | None = None,
        area: Rectangle | None = None,
    ) -> Image:
        """Grey or RGB pixels. Of the text, `only` names the paints to draw. Outside `area`, anything may be missing."""
        pixels = np.full((size[1], size[0]) if grey else (size[1], size[0], 3), 255, np.uint8)
        pixmap = mupdf.fz_new_pixmap_with_data(
            mupdf.fz_device_gray() if grey else mupdf.fz_device_rgb(),
            *size,
            mupdf.FzSeparations(),
            0,
            pixels.strides[0],
            mupdf.python_mutable_buffer_data(pixels.data),
        )
        device = mupdf.fz_new_draw_device(self._to_pixels(size), pixmap)
        # No device can skip chosen text at the speed of C, so that text is emptied for the length of the run.
        muted = [] if only is None else [(text, text.head) for paint, text in self._paints.items() if paint not in only]
        try:
            for text, _ in muted:
                text.head = None
            self._run(device, area)
        finally:
            for text, head in muted:
                text.head = head
        return pixels

    def _to_pixels(self, size: tuple[int, int]) -> mupdf.FzMatrix:
        for placed in () if self.has_vectors else self.images:
            if placed.own_size(self.width, self.height) == size and all(run.invisible for run in self.runs):
                # The renderer stretches an image outwards to whole pixels, so one a hair too large would be resampled.
                box = placed.box
                across, down = (size[0] - 0.5) / box.width, (size[1] - 0.5) / box.height
                return mupdf.FzMatrix(across, 0, 0, down, 0.25 - box.x * across, 0.25 - box.y * down)
        return mupdf.FzMatrix(size[0] / self.width, 0, 0, size[1] / self.height, 0, 0)

    def _run(self, device: Any, area: Rectangle | None = None) -> int:
        cookie = mupdf.FzCookie()
        mupdf.fz_run_display_list(
            self._list, device, mupdf.FzMatrix(), mupdf.FzRect(*(area or (0, 0, self.width, self.height))), cookie
        )
        mupdf.fz_close_device(device)
        return int(cookie.m_internal.progress_max)


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    """What it notes points into the display list, and lives only as long as that does."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self._width, self._height = width, height
        self.runs: list[Run] = []
        self.images: list[PlacedImage] = []
        self.paints: dict[int, Any] = {}
        self.has_vectors = False
        self.is_clipped = False
        self._fills = 0
        for name in vars(_Recorder):
            if name.startswith(("fill_", "stroke_", "clip_", "ignore_")):
                getattr(self, f"use_virtual_{name}")()

    def fill_text(self, _: Any, text: Any, ctm: Any, *rest: Any) -> None:
        self._note(text, ctm)

    def stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, *rest: Any) -> None:
        self._note(text, ctm)

    def clip_text(self, _: Any, text: Any, ctm: Any, *rest: Any) -> None:
        self._note(text, ctm)

    def clip_stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, *rest: Any) -> None:
        self._note(text, ctm)

    def ignore_text(self, _: Any, text: Any, ctm: Any) -> None:
        self._note(text, ctm, invisible=True)

    def fill_image(self, _: Any, image: Any, ctm: Any, alpha: float, *rest: Any) -> None:
        self.images.append(PlacedImage(image, _matrix(ctm), opaque=alpha == 1))

    def fill_image_mask(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self.images.append(PlacedImage(image, _matrix(ctm), opaque=False))

    def clip_image_mask(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self.images.append(PlacedImage(image, _matrix(ctm), opaque=False))

    def fill_path(self, *rest: Any) -> None:
        # A sheet under a scan is no drawing. Paths come by the thousand, so stop asking once one counts.
        self._fills += 1
        if self.images or self._fills > 2:
            self.has_vectors = True
            self.use_virtual_fill_path(False)

    def stroke_path(self, *rest: Any) -> None:
        self.has_vectors = True
        self.use_virtual_stroke_path(False)

    def clip_path(self, _: Any, path: Any, even_odd: int, ctm: Any, *rest: Any) -> None:
        bounds = mupdf.ll_fz_bound_path(path, None, ctm)
        if max(bounds.x0, bounds.y0, self._width - bounds.x1, self._height - bounds.y1) > 1:
            self.is_clipped = True
            self.use_virtual_clip_path(False)

    def fill_shade(self, *rest: Any) -> None:
        self.has_vectors = True

    def _note(self, text: Any, ctm: Any, invisible: bool = False) -> None:
        paint = int(text.this)
        if paint in self.paints:
            return
        self.paints[paint] = text
        user_to_page = _matrix(ctm)
        scissor = mupdf.ll_fz_device_current_scissor(self.m_internal)
        clip = scissor.x0, scissor.y0, scissor.x1, scissor.y1
        span = text.head
        while span:
            if count := span.len:
                trm = span.trm
                items = ctypes.string_at(int(span.items.this), count * ITEM.itemsize)
                self.runs.append(
                    Run(paint, invisible, span.font, (trm.a, trm.b, trm.c, trm.d), user_to_page, clip, items)
                )
            span = span.next


def _matrix(matrix: Any) -> Matrix:
    return matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f
