"""PDF files: opening them, noticing damage, and keeping the renderer's memory level."""

import io
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import pymupdf
from PIL import Image
from pymupdf import mupdf

from verifield.model.errors import BadInput
from verifield.model.page import Notice
from verifield.pages import pdf_page
from verifield.pages.crowding import too_complex
from verifield.pages.display import ITEM, Display
from verifield.pages.fonts import Fonts
from verifield.pages.images import share_of_limit
from verifield.pages.picture import RenderedPage, check_pixels

pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)

MAX_GLYPHS = 300_000
"""On one page. A dense one has 10,000."""
MAX_CONTENT_BYTES = 100_000_000
"""Of one page's drawing instructions, once unpacked."""
_KEPT_BYTES = 40_000_000
"""Of decoded images, before the renderer's cache is emptied. Emptying it after each page would reload every font."""
_KEPT_PAGES = 100
_KEPT_FONTS = 64

_LOSS = re.compile(
    r"premature end|truncated|zlib error|read error|corrupt|syntax error|unknown keyword|cannot find (?:xobject|page)"
    r"|cannot (?:load|draw|decode|render) .*(?:image|xobject|jpx|jbig2)|(?:jpeg|jpx|jbig2\w*|fax\w*|lzw\w*) error"
    r"|padding|content stream is not a stream|encountered syntax errors|ignoring error|too many",
    re.IGNORECASE,
)
"""The renderer's messages that mean something wasn't drawn. Sound files cause many others."""
_FAILURES = (mupdf.FzErrorBase, RuntimeError, ValueError)
_AGAIN = "Download or export it again."


class PdfFile:
    _document: pymupdf.Document

    def __init__(self, path: Path, password: str | None, max_pixels: int) -> None:
        self._path, self._password, self._max_pixels = path, password, max_pixels
        self._load()
        self.page_count: int = self._document.page_count
        if not self.page_count:
            raise BadInput("damaged_file", f"The PDF has no pages, so it may be cut short. {_AGAIN}")
        self._refuse_stand_ins()

    def warnings(self) -> list[Notice]:
        with self._path.open("rb") as file:
            file.seek(max(0, self._path.stat().st_size - 1_000_000))
            tail = file.read()
        _, end, after = tail.rpartition(b"%%EOF")
        if re.search(rb"\d\s+obj\b", after) if end else self._document.is_repaired:
            detail = "The PDF is cut short, so pages or later changes may be missing."
        elif self._stated_pages > self.page_count:
            detail = f"The PDF states {self._stated_pages} pages, but holds {self.page_count}."
        elif self._has_uncounted_pages:
            detail = f"The PDF holds more pages than the {self.page_count} that it states."
        else:
            return []
        return [Notice(code="damaged_file", detail=f"{detail} {_AGAIN}", needs_review=True)]

    def prepare(self, page_number: int) -> RenderedPage:
        self._tidy_up()
        pymupdf.TOOLS.mupdf_warnings()
        try:
            page = self._document[page_number - 1]
            is_whole = self._has_all_content(page, page_number)
            display = Display(page)
            self._check_limits(display, page_number)
            rendered = pdf_page.prepare(page, display, self._fonts, page_number)
        except (mupdf.FzErrorBase, RuntimeError, IndexError):
            raise BadInput("damaged_file", f"Page {page_number} of the PDF is missing or damaged. {_AGAIN}") from None
        if _LOSS.search(pymupdf.TOOLS.mupdf_warnings()) or not is_whole:
            detail = f"Page {page_number} is damaged, so part of it may be missing. {_AGAIN}"
            rendered.page.warnings.append(Notice(code="damaged_page", detail=detail, needs_review=True))
            # What is cached isn't reported again, and another page may use it.
            self._pages_kept = _KEPT_PAGES
        return rendered

    def _load(self) -> None:
        self._fonts, self._pages_kept, self._bytes_kept = Fonts(), 0, 0
        pymupdf.TOOLS.store_shrink(100)
        pymupdf.TOOLS.mupdf_warnings()
        try:
            self._document = pymupdf.open(self._path, filetype="pdf")
            if self._document.needs_pass and not self._document.authenticate(self._password or ""):
                if self._password:
                    raise BadInput("wrong_password", "The password doesn't open this PDF. Check --password.")
                raise BadInput(
                    "password_required", "The PDF is locked. Give --password, or to a fleet, --password-secret."
                )
            self._stated_pages = self._root("Pages/Count").pdf_to_int()
            # Counts the pages that are really there, and makes finding each one quick.
            mupdf.pdf_load_page_tree(mupdf.pdf_specifics(self._document.this))
            mupdf.pdf_lookup_page_obj(mupdf.pdf_specifics(self._document.this), 0)
            self._has_uncounted_pages = "too many kids" in pymupdf.TOOLS.mupdf_warnings()
        except _FAILURES as error:
            if "encryption" in f"{error} {error.__cause__}":
                message = "The PDF is locked with a certificate or a rights manager. Print it to a new PDF."
                raise BadInput("unsupported_encryption", message) from None
            raise BadInput("damaged_file", f"The PDF is cut short or damaged. {_AGAIN}") from None

    def _root(self, path: str) -> mupdf.PdfObj:
        return mupdf.pdf_dict_getp(mupdf.pdf_trailer(mupdf.pdf_specifics(self._document.this)), f"Root/{path}")

    def _refuse_stand_ins(self) -> None:
        """The pages of these files only ask for another viewer."""
        has_only_xfa = (
            not self._root("AcroForm/XFA").pdf_is_null() and not self._root("AcroForm/Fields").pdf_array_len()
        )
        if self._root("NeedsRendering").pdf_to_bool() or (has_only_xfa and self.page_count == 1):
            message = "The PDF is an XFA form, which only Adobe Reader can show. Print it to a new PDF from there."
            raise BadInput("xfa_form", message)
        if self._root("Collection").pdf_is_dict():
            raise BadInput("pdf_portfolio", "The PDF is a portfolio of other files. Save those, and submit them.")

    def _tidy_up(self) -> None:
        if self._pages_kept >= _KEPT_PAGES:
            self._load()  # the document holds on to every object that it has parsed
        elif self._bytes_kept > _KEPT_BYTES or len(self._fonts) > _KEPT_FONTS:
            self._fonts, self._bytes_kept = Fonts(), 0
            pymupdf.TOOLS.store_shrink(100)
        self._pages_kept += 1

    def _has_all_content(self, page: pymupdf.Page, page_number: int) -> bool:
        """The renderer shows a page whose objects are lost as a blank one, without a word."""
        source = mupdf.pdf_page_from_fz_page(page.this).obj()
        contents = source.pdf_dict_gets("Contents")
        count = contents.pdf_array_len()
        parts = [contents.pdf_array_get(index) for index in range(count)] if contents.pdf_is_array() else [contents]
        size = 0
        for part in parts:
            if part.pdf_is_stream():
                size += part.pdf_open_stream().fz_skip(MAX_CONTENT_BYTES + 1)
            elif part.pdf_is_indirect():
                return False
            if size > MAX_CONTENT_BYTES:
                raise too_complex(page_number, f"{MAX_CONTENT_BYTES:,} bytes of drawing instructions")
        # A lost font is replaced by a standard one, in which its codes spell something else.
        fonts = source.pdf_dict_gets_inheritable("Resources").pdf_dict_gets("Font")
        has_fonts = all(fonts.pdf_dict_get_val(index).pdf_is_dict() for index in range(fonts.pdf_dict_len()))
        return has_fonts and bool(source.pdf_is_dict())

    def _check_limits(self, display: Display, page_number: int) -> None:
        if sum(len(run.items) for run in display.runs) > MAX_GLYPHS * ITEM.itemsize:
            raise too_complex(page_number, f"{MAX_GLYPHS:,} characters")
        for image in (placed.image for placed in display.images):
            is_large = image.w * image.h * image.n > self._max_pixels
            check_pixels(image.w, image.h, int(self._max_pixels * (_share(image) if is_large else 1)), page_number)
            self._bytes_kept += image.w * image.h * image.n


def _share(image: Any) -> float:
    """Of the limit on pixels."""
    kind = mupdf.ll_fz_compressed_image_type(image)
    if kind == mupdf.FZ_IMAGE_JPX:  # decoded whole, in four bytes a sample
        return float(1 / image.n)
    if kind == mupdf.FZ_IMAGE_JPEG:
        jpeg = mupdf.ll_fz_buffer_storage_memoryview(mupdf.ll_fz_compressed_image_buffer(image).buffer, False)
        with suppress(OSError), Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as opened:
            return share_of_limit(opened)
    return 1
