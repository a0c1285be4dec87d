"""How many words a page may hold. Layout weighs each against its neighbours, so a crowd costs more than its number."""

import math
from collections import Counter
from statistics import median

from verifield.model.errors import BadInput
from verifield.model.prepared import PreparedPage

MAX_WORDS = 30_000
"""A dense page has 1,500."""
MAX_WORDS_IN_A_ROW = 300


def too_complex(page_number: int, limit: str) -> BadInput:
    message = f"Page {page_number} has more than {limit}. Print it on several pages, or as an image."
    return BadInput("page_too_complex", message)


def refuse_crowded(page: PreparedPage) -> None:
    """For a text layer. What OCR reads is bounded by the picture's pixels."""
    count = sum(len(line.words) for line in page.lines)
    if count > MAX_WORDS:
        raise too_complex(page.page_number, f"{MAX_WORDS:,} words")
    if count <= MAX_WORDS_IN_A_ROW:
        return
    height = max(median(math.dist(line.polygon[0], line.polygon[3]) for line in page.lines), 0.01)
    rows: Counter[tuple[bool, float]] = Counter()
    for line in page.lines:
        (left, top), (right, bottom), *_ = line.polygon
        is_level = abs(right - left) >= abs(bottom - top)
        rows[is_level, (top if is_level else left) // height] += len(line.words)
    if max(rows.values()) > MAX_WORDS_IN_A_ROW:
        raise too_complex(page.page_number, f"{MAX_WORDS_IN_A_ROW:,} words side by side")
