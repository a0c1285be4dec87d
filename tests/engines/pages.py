"""Small scans whose text and its place are known."""

from functools import cache

import pymupdf

from verifield.model.geometry import Box
from verifield.model.prepared import OcrNeed, PageRequest

WIDTH, HEIGHT = 230, 110
LINES = {"Invoice 20481": (16, 28), "Total due": (16, 60), "$643.24": (160, 60), "Paid 2026-10-02": (16, 92)}


@cache
def scan(turn=0, texts=tuple(LINES), colour=False, width=WIDTH):
    with pymupdf.open() as document:
        page = document.new_page(width=width, height=HEIGHT)
        for text, place in zip(texts, LINES.values(), strict=False):
            page.insert_text(place, text, fontsize=11, color=(0, 0, 0.6) if colour else 0)
        page.set_rotation(turn)
        picture = page.get_pixmap(dpi=200, colorspace=pymupdf.csRGB if colour else pymupdf.csGRAY)
        return PageRequest(image=picture.tobytes("png"), width=page.rect.width, height=page.rect.height)


def numbered(number):
    """Its width tells it apart too."""
    return scan(texts=(f"Invoice {7100 + number}",), width=120 + number)


def scanned_pdf(path, *requests):
    """Its name is its title, so that files with the same pages still differ."""
    with pymupdf.open() as document:
        for request in requests:
            page = document.new_page(width=request.width, height=request.height)
            page.insert_image(page.rect, stream=request.image)
        document.set_metadata({"title": path.name})
        document.save(path)
    return path


def amount_region():
    return scan().model_copy(update={"need": OcrNeed(regions=[Box(150, 42, 70, 28)])})


def centre(text, turn):
    """Of a line of LINES, on the page as it is shown."""
    left, baseline = LINES[text]
    x, y = left + pymupdf.get_text_length(text, fontsize=11) / 2, baseline - 4
    return {0: (x, y), 90: (HEIGHT - y, x), 180: (WIDTH - x, HEIGHT - y)}[turn]


def texts(reading):
    return sorted(line.text for line in reading.lines)


def boxes(reading):
    return {line.text: Box.around(line.polygon) for line in reading.lines}
