"""Covers a new PDF page with a picture, in the same bytes every time."""

import pymupdf


def cover_with_picture(document: pymupdf.Document, page: pymupdf.Page, picture: bytes) -> None:
    number = page.insert_image(page.rect, stream=picture, keep_proportion=False)
    # PyMuPDF gives each picture a random name.
    document.xref_set_key(resources_of(document, page), "XObject", f"<</Picture {number} 0 R>>")
    drawing = f"q {page.rect.width:.4f} 0 0 {page.rect.height:.4f} 0 0 cm /Picture Do Q"
    document.update_stream(page.get_contents()[-1], drawing.encode())


def resources_of(document: pymupdf.Document, page: pymupdf.Page) -> int:
    return int(document.xref_get_key(page.xref, "Resources")[1].split()[0])
