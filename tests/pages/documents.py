"""Small generated documents, and ways to look at what comes of them."""

import io
import itertools
from functools import cache

import cv2
import numpy as np
import pymupdf
import pytest
from PIL import Image

from verifield.model.geometry import Box
from verifield.model.prepared import PageRequest
from verifield.ocr.native import NativeEngine
from verifield.ocr.pixels import decode_image, grey
from verifield.ocr.read_page import read_page
from verifield.pages.document import open_document, prepare_page
from verifield.pages.merge import merge
from verifield.settings import Settings

AMOUNT = "1,234.56"
AMOUNT_BOX = Box(51.2, 51.5, 45.3, 10.2)
"""The ink of AMOUNT in 12 pt Helvetica, written from (50, 60)."""
OCR_MARGIN = 5.5
"""How far outside 12 pt text the box of an OCR line may lie."""

_numbers = itertools.count()


def new_page(width=300, height=200, text=None):
    page = pymupdf.open().new_page(width=width, height=height)
    if text:
        write(page, text)
    return page


def write(page, text, x=50, y=60, size=12, **options):
    page.insert_text((x, y), text, fontsize=size, **options)


def add_content(page, operators):
    """Appends raw drawing operators, whose origin is the bottom left."""
    document = page.parent
    stream = document.get_new_xref()
    document.update_object(stream, "<<>>")
    document.update_stream(stream, operators.encode("latin-1"))
    parts = " ".join(f"{xref} 0 R" for xref in [*page.get_contents(), stream])
    document.xref_set_key(page.xref, "Contents", f"[{parts}]")


def embedded(lines, lies=None, font=None, unmapped=False):
    """A page in an embedded font, whose ToUnicode map claims `lies[c]` for the glyph of each c in `lies`."""
    font = font or pymupdf.Font("tiro")
    page = new_page()
    xref = page.insert_font("F", fontbuffer=font.buffer)
    for row, text in enumerate(lines):
        write(page, text, y=60 + 24 * row, fontname="F")
    claims = {font.has_glyph(ord(shown)): (lies or {}).get(shown, shown) for shown in "".join(lines)}
    pairs = "\n".join(f"<{glyph:04x}> <{claim.encode('utf-16-be').hex()}>" for glyph, claim in claims.items())
    cmap = f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange {len(claims)} beginbfchar\n{pairs}\n"
    document = page.parent
    document.update_stream(
        int(document.xref_get_key(xref, "ToUnicode")[1].split()[0]), f"{cmap}endbfchar endcmap".encode()
    )
    if unmapped:
        document.xref_set_key(xref, "ToUnicode", "null")
    return page


def scan(page=None, dpi=200):
    pixmap = (page or new_page(text=AMOUNT)).get_pixmap(dpi=dpi, colorspace="gray")
    return Image.frombytes("L", (pixmap.w, pixmap.h), pixmap.samples)


def encoded(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def stored(folder, content):
    """Like the store's copy, it has no extension and a name of its own."""
    path = folder / f"file{next(_numbers)}"
    path.write_bytes(content.parent.tobytes() if isinstance(content, pymupdf.Page) else content)
    return path


@cache
def engine():
    return NativeEngine(Settings.load())


def read(rendered):
    """The lines that a person sees and the warnings, with real OCR where the page needs it."""
    page = rendered.page
    request = page.need and PageRequest(image=rendered.image, width=page.width, height=page.height, need=page.need)
    return merge(page, request and read_page(engine(), request))


def all_pages(path, settings, password=None):
    opened = open_document(path, password, settings)
    return opened, [prepare_page(path, number + 1, password, settings) for number in range(opened.page_count)]


def texts(lines):
    return [line.text for line in lines]


def ink_box(rendered):
    """Where the page's picture is dark, in points."""
    pixels = grey(decode_image(rendered.image))
    x, y, width, height = cv2.boundingRect((pixels < 160).view(np.uint8))
    across, down = rendered.page.width / pixels.shape[1], rendered.page.height / pixels.shape[0]
    return Box(x * across, y * down, width * across, height * down)


def assert_at(box, expected, within=1.2):
    box = Box.around(box) if isinstance(box, list) else box
    edges = expected.x, expected.y, expected.right, expected.bottom
    assert (box.x, box.y, box.right, box.bottom) == pytest.approx(edges, abs=within)
