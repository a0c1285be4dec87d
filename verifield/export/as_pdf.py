"""A searchable PDF: each page's picture, under invisible words that say what the result says.

Nothing of the source file is copied, so no hidden, covered or misread text of its own can be found in it.
"""

import math
import shutil
import threading
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import pymupdf

from verifield.export.pdf_picture import cover_with_picture, resources_of
from verifield.model.page import Page, TextBlock, Word
from verifield.model.result import Result
from verifield.store import Store

PAGES_AT_ONCE = 20

_ONE_THREAD_AT_A_TIME = threading.Lock()
_AS_IT_IS = pymupdf.mupdf.PDF_ENCRYPT_KEEP
_CODES = 256
_ADVANCE, _ASCENT, _DESCENT = 0.5, 0.8, 0.2
"""Of every glyph, in ems."""


def export(result: Result, store: Store, file: BinaryIO) -> None:
    with TemporaryDirectory(prefix="verifield-") as folder:
        draft = Path(folder, "draft.pdf")
        with _ONE_THREAD_AT_A_TIME:
            _write(result, store, draft)
        with draft.open("rb") as written:
            shutil.copyfileobj(written, file)


def _write(result: Result, store: Store, path: Path) -> None:
    """MuPDF holds all pictures that it hasn't saved, so a long document grows by incremental saves."""
    letters = {letter for page in result.pages for block in page.text_blocks for letter in block.text}
    fonts = None
    for start in range(0, max(len(result.pages), 1), PAGES_AT_ONCE):
        with pymupdf.open(path if start else None) as document:
            if fonts is None:
                fonts = _Fonts(document, letters)
                document.set_metadata({"title": result.source.name, "producer": "Verifield"})
            for page in result.pages[start : start + PAGES_AT_ONCE]:
                sheet = document.new_page(width=page.width, height=page.height)
                if page.image_key:
                    cover_with_picture(document, sheet, store.require(page.image_key))
                _add_text(document, sheet, page, fonts)
            document.save(path, incremental=bool(start), encryption=_AS_IT_IS, deflate=True, no_new_id=True)
        pymupdf.TOOLS.store_shrink(100)


def _add_text(document: pymupdf.Document, sheet: pymupdf.Page, page: Page, fonts: "_Fonts") -> None:
    words = [operators for block in page.text_blocks for operators in _block(block, page.height, fonts)]
    streams = [*sheet.get_contents(), _stream(document, "\n".join(["BT 3 Tr", *words, "ET"]))]
    document.xref_set_key(sheet.xref, "Contents", f"[{' '.join(f'{number} 0 R' for number in streams)}]")
    document.xref_set_key(resources_of(document, sheet), "Font", f"{fonts.number} 0 R")


def _block(block: TextBlock, page_height: float, fonts: "_Fonts") -> Iterator[str]:
    """Each word is stretched over its box, along its line, and each space over the gap to the next word."""
    (x0, y0), (x1, y1) = block.polygon[:2]
    angle = math.atan2(y1 - y0, x1 - x0)
    cos, sin = math.cos(angle), math.sin(angle)
    height = max(math.dist(block.polygon[0], block.polygon[3]), 0.1)

    def draw(text: str, start: float, length: float) -> str:
        x, y = x0 + start * cos - _ASCENT * height * sin, y0 + start * sin + _ASCENT * height * cos
        stretch = 100 * length / (len(text) * _ADVANCE * height)
        place = f"{cos:.5f} {-sin:.5f} {sin:.5f} {cos:.5f} {x:.2f} {page_height - y:.2f} Tm {stretch:.2f} Tz"
        return f"{place} {fonts.show(text, height)}"

    spans = []
    for word in block.words:
        length = _length(word, abs(cos), abs(sin), height)
        middle = (word.center[0] - x0) * cos + (word.center[1] - y0) * sin
        spans.append((middle - length / 2, length, word.text))
    spans = sorted(span for span in spans if span[2])
    for index, (start, length, text) in enumerate(spans):
        room = spans[index + 1][0] - start if index + 1 < len(spans) else length + height / 10
        length = max(min(length, room - height / 10), 0.1)
        yield draw(_as_seen(text), start, length)
        yield draw(" ", start + length, max(room - length, 0.1))


def _length(word: Word, cos: float, sin: float, height: float) -> float:
    """A word's box is the level one around its slanted one."""
    return (word.width - height * sin) / cos if cos > sin else (word.height - height * cos) / sin


def _as_seen(word: str) -> str:
    """Readers expect a PDF's glyphs from left to right, and turn Hebrew and Arabic round again themselves."""

    def runs_backwards(letter: str) -> bool:
        return unicodedata.bidirectional(letter) in ("R", "AL")

    if not any(map(runs_backwards, word)):
        return word
    runs = groupby(word, key=lambda letter: unicodedata.bidirectional(letter) in ("L", "EN", "AN"))
    return "".join(reversed(["".join(letters)[:: 1 if forwards else -1] for forwards, letters in runs]))


class _Fonts:
    """Fonts whose glyphs draw nothing and only name their characters, so every script works with no font file."""

    def __init__(self, document: pymupdf.Document, used: set[str]) -> None:
        letters = sorted(used | {" "})
        self._codes = {letter: divmod(index, _CODES) for index, letter in enumerate(letters)}
        glyph = _stream(document, f"{_ADVANCE} 0 0 {-_DESCENT} {_ADVANCE} {_ASCENT} d1")
        fonts = [_font(document, letters[start : start + _CODES], glyph) for start in range(0, len(letters), _CODES)]
        self.number = _object(document, f"<<{''.join(f'/F{index} {font} 0 R' for index, font in enumerate(fonts))}>>")

    def show(self, text: str, size: float) -> str:
        runs = groupby((self._codes.get(letter) or self._codes[" "] for letter in text), key=lambda code: code[0])
        return " ".join(f"/F{font} {size:.2f} Tf <{bytes(code for _, code in run).hex()}> Tj" for font, run in runs)


def _font(document: pymupdf.Document, letters: list[str], glyph: int) -> int:
    meanings = "\n".join(
        f"1 beginbfchar <{code:02x}> <{letter.encode('utf-16-be', 'replace').hex()}> endbfchar"
        for code, letter in enumerate(letters)
    )
    to_unicode = _stream(
        document,
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n1 begincodespacerange <00> <ff> endcodespacerange\n"
        f"{meanings}\nendcmap CMapName currentdict /CMap defineresource pop end end",
    )
    names = [f"/g{code}" for code in range(len(letters))]
    return _object(
        document,
        f"<</Type /Font /Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FontBBox [0 {-_DESCENT} {_ADVANCE} {_ASCENT}]"
        f" /FirstChar 0 /LastChar {len(letters) - 1} /Widths [{f'{_ADVANCE} ' * len(letters)}]"
        f" /Encoding <</Type /Encoding /Differences [0 {' '.join(names)}]>> /Resources <<>>"
        f" /CharProcs <<{' '.join(f'{name} {glyph} 0 R' for name in names)}>> /ToUnicode {to_unicode} 0 R>>",
    )


def _object(document: pymupdf.Document, source: str) -> int:
    number: int = document.get_new_xref()
    document.update_object(number, source)
    return number


def _stream(document: pymupdf.Document, content: str) -> int:
    number = _object(document, "<<>>")
    document.update_stream(number, content.encode())
    return number
