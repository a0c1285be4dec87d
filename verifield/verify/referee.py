"""Decides what a model's reading means for a doubtful block."""

from rapidfuzz.distance import Levenshtein

from verifield.model.page import Reading, Status, TextBlock
from verifield.verify.retext import retext

CONFIDENT = 0.9
MAX_EDITS = 3
DISPUTED_CONFIDENCE = 0.5


def referee(block: TextBlock, reading: Reading | None) -> None:
    """Sets the block's status, text, confidence and reasons, and keeps the reading. The tier is the caller's."""
    if reading is None:
        _send_to_review(block, "not_verified")
        return
    block.readings.append(reading)
    stated = reading.confidence or 0.0
    # Models write a question mark for a character that they can't make out.
    if not reading.text or reading.text.count("?") > block.text.count("?"):
        _send_to_review(block, "model_could_not_read")
    elif reading.text.split() == block.text.split():
        block.status, block.confidence = Status.VERIFIED, max(block.confidence, stated)
    elif stated >= CONFIDENT and _is_close(block.text, reading.text):
        retext(block, reading.text)
        block.status, block.confidence = Status.CORRECTED, stated
    else:
        block.confidence = min(block.confidence, DISPUTED_CONFIDENCE)
        _send_to_review(block, "readings_disagree")


def _is_close(first: str, second: str) -> bool:
    return Levenshtein.distance(first, second) <= min(MAX_EDITS, max(len(first), len(second)) // 3)


def _send_to_review(block: TextBlock, reason: str) -> None:
    block.status = Status.NEEDS_REVIEW
    if reason not in block.reasons:
        block.reasons.append(reason)
