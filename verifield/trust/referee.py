"""Weighs a vision model's reading of a doubtful block by the evidence on the page, not by the model's word."""

from collections import Counter
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from verifield.model.page import Page, Reading, Status
from verifield.trust.columns import shape_of
from verifield.trust.evidence import Evidence
from verifield.trust.meaning import compact, digits_of, is_negative, meaning
from verifield.trust.reasons import add_reason
from verifield.values import parse_sign
from verifield.verify.retext import retext

AGREEMENT = 60
"""The factor by which a second reader's agreement raises the odds. Two readers can fall for the same smudge."""
PROSE_SUPPORT = 1e-3
FIGURE_SUPPORT = 0.05
"""The likelihood that an answer needs under the recogniser's frames, relative to the best reading it competes with."""
MENDS_SHAPE = 1e-3
"""Lowers that need, for an answer that fits the column when nothing that OCR saw does."""
STRONGEST_CORRECTED = 0.99
"""A block that OCR is surer of than this changes only where a sum asks for it."""
UNSURE = 0.5
"""A model's stated confidence can only count against its answer, when it is below this."""


def sure_texts(pages: Iterable[Page]) -> Counter[str]:
    """The words that stand in blocks beyond doubt."""
    blocks = (block for page in pages for block in page.text_blocks if block.status is not Status.NEEDS_REVIEW)
    return Counter(compact(word) for block in blocks for word in block.text.split())


def referee(evidence: Evidence, answer: Reading | None, elsewhere: Counter[str]) -> None:
    """Keeps the answer, and verifies the block, corrects it, or leaves it to sums and people."""
    block = evidence.block
    if answer is None:
        return _leave(evidence, "not_verified")
    block.readings.append(answer)
    # Models write a question mark for a character that they can't make out.
    is_unsure = answer.confidence is not None and answer.confidence < UNSURE
    if not answer.text or answer.text.count("?") > block.text.count("?") or is_unsure:
        return _leave(evidence, "model_could_not_read")
    if _says_the_same(answer.text, block.text):
        odds = AGREEMENT * block.confidence / max(1 - block.confidence, 1e-6)
        if odds / (1 + odds) < min(evidence.bar, 0.95) or _lacks_cents(evidence):
            return _leave(evidence, "agreement_too_weak")
        return _accept(evidence, Status.VERIFIED, odds / (1 + odds), "model_agrees")
    if (
        block.text == evidence.line.text
        and evidence.rating <= STRONGEST_CORRECTED
        and _is_supported(evidence, answer.text, elsewhere)
    ):
        retext(block, answer.text)
        return _accept(evidence, Status.CORRECTED, 0.0, "corrected_by_model")
    block.confidence = min(block.confidence, 0.5)
    return _leave(evidence, "readings_disagree")


def _is_supported(evidence: Evidence, text: str, elsewhere: Counter[str]) -> bool:
    own, column = evidence.block.text, evidence.column
    if column.is_odd(text) and not column.is_odd(own):
        return False
    likelihood, seen = evidence.likelihood(text), evidence.readings()
    changes_value = _figures(text) != _figures(own)
    if not own:
        return likelihood >= FIGURE_SUPPORT * max(seen.values())
    if not changes_value and not column.is_odd(own):
        return likelihood >= PROSE_SUPPORT * evidence.likelihood(own)

    # Hidden print can't be judged by the frames alone. It takes the column's shape and the same value elsewhere.
    mends_shape = _misfit(evidence, text) + 0.3 < _misfit(evidence, own)
    neighbours = [evidence.likelihood(other) for other in column.texts if compact(other) != compact(text)]
    is_close = Levenshtein.distance(compact(text), compact(own)) <= max(1, len(text) // 3)
    is_elsewhere = elsewhere[compact(text)] and is_negative(text) == is_negative(own)
    if mends_shape and is_close and is_elsewhere and likelihood > max(neighbours, default=0.0):
        return True
    if not mends_shape:
        return likelihood >= FIGURE_SUPPORT * evidence.likelihood(own)
    if _figures(text).replace(".", "") == _figures(own).replace(".", ""):
        return True  # the column vouches for separators, though never for a sign
    fitting = [chance for other, chance in seen.items() if _misfit(evidence, other) <= _misfit(evidence, text)]
    return likelihood >= FIGURE_SUPPORT * max([MENDS_SHAPE * evidence.likelihood(own), *fitting])


def _misfit(evidence: Evidence, text: str) -> float:
    return sum(strength for name, strength in evidence.column.oddities(text).items() if name != "odd_sign")


def _lacks_cents(evidence: Evidence) -> bool:
    return evidence.column.oddities(evidence.block.text).get("lacks_cents", 0.0) > 0.6 and bool(
        shape_of(evidence.block.text)
    )


def _says_the_same(one: str, other: str) -> bool:
    return compact(one) == compact(other) or bool(
        meaning(one) and meaning(one) == meaning(other) and not digits_of(one)
    )


def _figures(text: str) -> str:
    """What makes its values: the words with a digit, letters and all, and signs such as `DR` that stand apart."""
    words = (word for word in text.split() if digits_of(word) or parse_sign(word) or not any(map(str.isalpha, word)))
    return meaning(" ".join(words)) if digits_of(text) else ""


def _accept(evidence: Evidence, status: Status, confidence: float, reason: str) -> None:
    block = evidence.block
    block.status = status if block.text == evidence.line.text else Status.CORRECTED
    block.confidence = max(confidence, evidence.bar)
    add_reason(block, reason)


def _leave(evidence: Evidence, reason: str) -> None:
    evidence.block.status = Status.NEEDS_REVIEW
    add_reason(evidence.block, reason)
