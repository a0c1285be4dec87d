"""Gives each block that OCR read its confidence, and flags those below the bar for their kind."""

import re
from collections.abc import Mapping

from verifield.model.page import Page, Status
from verifield.model.reading import ReadLine
from verifield.settings.core import CoreSettings
from verifield.spool import Spool
from verifield.trust.columns import CENTS, DATE, NO_COLUMN, find_columns, shape_of
from verifield.trust.evidence import Evidence, Line
from verifield.trust.meaning import digits_of
from verifield.trust.reasons import doubts
from verifield.trust.risk import risk_model
from verifield.trust.signals import Signals, page_signals
from verifield.values import find_ibans

IDENTIFIER_DIGITS = 3
"""A line with this many digits holds a date, an amount or a reference, whatever words are around it."""
WITH_CHECK_DIGITS = 0.995
USUAL_LENGTH = 15
"""A longer line is held to the bar for each stretch of this many characters."""
_BARE_NUMBER = re.compile(r"\W{0,2}\d[\d.,]{2,}\W?")
_DAMAGED_AMOUNT = re.compile(
    r"\W{0,2}\d[\d,.']*[OoIlSB:;][\d,.']*[.,]\d\d\W?"
    r"|\W?(?:[$€£¥₹]\d+|\W?\d{1,3}[,.']\d{3})(?:[,.']\d{3})*[:;]\d\d\W?"
)
_SPACE_FOR_POINT = re.compile(r"\W{0,2}\d[\d,.']* \d\d\W?")
MISSHAPEN = 0.85
"""The most for an amount whose cents, grouping or digits are broken. These are too rare to be fitted."""


def rate(page: Page, lines: Mapping[str, ReadLine], settings: CoreSettings, spool: Spool[Line]) -> dict[str, Evidence]:
    if not page.ocr_engine or not lines:
        return {}
    model, columns = risk_model(page.ocr_engine, settings.risk_model), find_columns(page)
    measured, evidence = page_signals(page, lines, columns), {}
    for block in page.text_blocks:
        if block.id not in lines:
            continue
        signals, column = measured.get(block.id), columns.get(block.id, NO_COLUMN)
        block.confidence = model.confidence(signals) if signals else 0.0
        lacks_cents = signals and signals.get("lacks_cents", 0) > 0.6 and _BARE_NUMBER.fullmatch(block.text)
        is_oddly_grouped = signals and signals.get("odd_grouping", 0) > 0.8
        if lacks_cents or is_oddly_grouped or _is_damaged(block.text) or column.shows_a_garbled_side(block.text):
            block.confidence = min(block.confidence, MISSHAPEN)
        if signals and _is_proven_iban(block.text):
            block.confidence = max(block.confidence, WITH_CHECK_DIGITS)
        bar = _bar(block.text, signals, settings)
        if block.confidence < bar or not signals:
            block.status, block.reasons = Status.NEEDS_REVIEW, doubts(signals) if signals else ["unread_ink"]
        line = lines[block.id]
        kept = Line(line.text, line.score, (line.frames, *line.other_frames), column.texts, bar, block.confidence)
        evidence[block.id] = Evidence(block, spool, spool.put(kept))
    return evidence


def _is_damaged(text: str) -> bool:
    """An amount that shares its block with a date is held against the dates' column, so its own can't speak for it."""
    rest, dates = DATE.subn("", text)
    return bool(_DAMAGED_AMOUNT.fullmatch(rest.strip()) or (dates and _SPACE_FOR_POINT.fullmatch(rest.strip())))


def _is_proven_iban(text: str) -> bool:
    """Whether all of the text's digits are an IBAN whose check digits fit."""
    return any(iban.is_valid and digits_of(iban.number) == digits_of(text) for iban in find_ibans(text))


def _bar(text: str, signals: Signals | None, settings: CoreSettings) -> float:
    shape = shape_of(text)
    if not signals or (shape and (shape.pattern == CENTS or signals.get("lacks_cents", 0) > 0.3)):
        return max(settings.amount_confidence, settings.high_confidence)
    is_identifier = len(digits_of(text)) >= IDENTIFIER_DIGITS
    bar = settings.high_confidence if is_identifier else settings.medium_confidence
    return float(bar ** max(1, len(text) / USUAL_LENGTH))
