"""Small pages of blocks, and their pictures."""

import cv2
import numpy as np

from verifield.model.geometry import Box
from verifield.model.page import Page, Reading, Status, TextBlock, Word

CHAR_WIDTH, LINE_HEIGHT = 5, 10


def block(number, text, x, y, confidence=0.99):
    words, start = [], x
    for word in text.split():
        words.append(Word(word, start, y, CHAR_WIDTH * len(word), LINE_HEIGHT))
        start += CHAR_WIDTH * (len(word) + 1)
    box = Box(x, y, CHAR_WIDTH * (len(text) or 6), LINE_HEIGHT)
    made = TextBlock(f"p1b{number}", text, box.x, box.y, box.width, box.height, box.corners(), words, confidence)
    made.readings.append(Reading("ocr", "PP-OCRv6_small", text, confidence))
    if confidence < 0.95:
        made.tier, made.status, made.reasons = "low", Status.NEEDS_REVIEW, ["low_confidence"]
    return made


def page_of(*blocks):
    return Page(page_number=1, width=612, height=792, image_key="images/one", text_blocks=list(blocks))


def doubtful(page):
    return [each for each in page.text_blocks if each.status is Status.NEEDS_REVIEW]


def summary_page():
    return page_of(
        block(1, "Average Balance:", 50, 100),
        block(2, "5043.24", 300, 100, 0.917),
        block(3, "Service fee", 50, 120),
        block(4, "12.00", 300, 120, 0.8),
        block(5, "Interest", 50, 140),
        block(6, "12.00", 300, 140, 0.8),
        block(7, "Paid ln", 50, 160, 0.7),
    )


def fax_page(rows=38):
    """Four doubtful amounts a row."""
    return page_of(
        *(
            block(4 * row + column, f"-{(row + 3) * (column + 7) * 13.37:,.2f}", 80 + 120 * column, 30 + 12 * row, 0.8)
            for row in range(rows)
            for column in range(4)
        )
    )


def turned(page, quarters):
    """The page turned clockwise."""
    page = page.model_copy(deep=True)
    for _ in range(quarters):
        for each in page.text_blocks:
            each.polygon = [(page.height - y, x) for x, y in each.polygon]
            _fit(each, each.polygon)
            for word in each.words:
                _fit(word, [(page.height - y, x) for x, y in word.corners()])
        page.width, page.height = page.height, page.width
    page.text_angle = (0, 90, 180, -90)[quarters]
    return page


def _fit(boxed, points):
    box = Box.around(points)
    boxed.x, boxed.y, boxed.width, boxed.height = box.x, box.y, box.width, box.height


def picture_of(page, scale=1):
    """An upright page's grey pixels."""
    image = np.full((round(page.height * scale), round(page.width * scale)), 255, np.uint8)
    for each in page.text_blocks:
        for index, char in enumerate(each.text):
            origin = round((each.x + CHAR_WIDTH * index) * scale), round((each.bottom - 2) * scale)
            cv2.putText(image, char, origin, cv2.FONT_HERSHEY_PLAIN, 0.45 * scale, 0, 1, cv2.LINE_AA)
    return image


def png(image):
    return cv2.imencode(".png", image)[1].tobytes()
