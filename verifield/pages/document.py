"""The two entry points: open a file, and prepare one of its pages."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from verifield.model.errors import BadInput
from verifield.model.page import Notice
from verifield.model.prepared import OpenedDocument
from verifield.pages.picture import RenderedPage
from verifield.settings.pages import PageSettings

__all__ = ["RenderedPage", "open_document", "prepare_page"]

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/tiff": rb"II[*+]\x00|MM\x00[*+]",
    "image/webp": rb"RIFF....WEBP",
    "image/heic": rb"....ftyp(?:hei[cxms]|hev[cxms]|m[is]f1)",
    # Mail gateways and web servers leave headers before a PDF. An archive that holds one isn't one.
    "application/pdf": rb"(?!PK\x03\x04).*%PDF-",
}


class _File(Protocol):
    page_count: int

    def warnings(self) -> list[Notice]: ...

    def prepare(self, page_number: int) -> RenderedPage: ...


def open_document(path: Path, password: str | None, settings: PageSettings) -> OpenedDocument:
    media_type, file = _open(path, password, _limits(settings))
    return OpenedDocument(media_type=media_type, page_count=file.page_count, warnings=file.warnings())


def prepare_page(path: Path, page_number: int, password: str | None, settings: PageSettings) -> RenderedPage:
    """The file stays open for the next call, so its content must never change. Not for several threads at once."""
    return _open(path, password, _limits(settings))[1].prepare(page_number)


def _limits(settings: PageSettings) -> tuple[int, int, int]:
    return settings.max_file_bytes, settings.max_pages, settings.max_image_pixels


@lru_cache(maxsize=1)
def _open(path: Path, password: str | None, limits: tuple[int, int, int]) -> tuple[str, _File]:
    max_bytes, max_pages, max_pixels = limits
    media_type = _media_type(path, max_bytes)
    file: _File
    if media_type == "application/pdf":
        from verifield.pages.pdf import PdfFile

        file = PdfFile(path, password, max_pixels)
    else:
        from verifield.pages.images import ImageFile

        file = ImageFile(path, media_type, max_pages, max_pixels)
    if file.page_count > max_pages:
        raise BadInput(
            "too_many_pages", f"The file has more than {max_pages:,} pages. Split it, or raise the max_pages setting."
        )
    return media_type, file


def _media_type(path: Path, max_bytes: int) -> str:
    size = path.stat().st_size
    if size == 0:
        raise BadInput("empty_file", "The file is empty. Download or export it again.")
    if size > max_bytes:
        raise BadInput(
            "file_too_large",
            f"The file has {size:,} bytes, over the limit of {max_bytes:,}. "
            "Split it, or raise the max_file_bytes setting.",
        )
    with path.open("rb") as file:
        head = file.read(1024)
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return media_type
    raise BadInput(
        "unsupported_format", "The content isn't PDF, PNG, JPEG, TIFF, WebP or HEIC. Save or print it as a PDF."
    )
