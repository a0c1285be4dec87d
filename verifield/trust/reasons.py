"""Why a block was doubted, and what settled it: a stable code for programs, and a sentence for people."""

from verifield.model.page import TextBlock
from verifield.trust.signals import Signals

SENTENCES = {
    "low_confidence": "The print is too unclear for OCR to be sure of it.",
    "looks_disagree": "Two looks at it gave different text.",
    "odd_shape": "It isn't written like the numbers above and below it.",
    "decimal_point": "A decimal point may be lost or misread.",
    "look_alikes": "It mixes digits with letters that resemble them.",
    "stray_mark": "It holds a mark that may be dirt.",
    "mark_beside": "A mark beside it, perhaps a minus sign, wasn't read.",
    "unread_ink": "There seems to be text here, but OCR couldn't read it.",
    "check_failed": "A sum that it is part of doesn't add up, and a misreading here could explain that.",
    "confirmed_by_sum": "A sum on the page confirms it.",
    "corrected_by_sum": "OCR's first reading broke a sum; this other reading of the same print makes it add up.",
    "not_verified": "The vision model gave no answer for it.",
    "model_could_not_read": "The vision model couldn't read it.",
    "readings_disagree": "OCR and the vision model read it differently, and nothing settles which is right.",
    "agreement_too_weak": "The vision model read the same, but that isn't enough to outweigh the doubt.",
    "model_agrees": "The vision model read the same.",
    "corrected_by_model": "The vision model read it differently, and the page supports its reading.",
}

# A reason, and the signals that give it once they pass a half.
_FROM_SIGNALS = {
    "looks_disagree": ("looks_disagree",),
    "odd_shape": ("lacks_cents", "odd_pattern", "lacks_currency", "odd_grouping"),
    "decimal_point": ("digit_gap", "broken_number"),
    "look_alikes": ("mixed_characters",),
    "stray_mark": ("stray_mark",),
    "mark_beside": ("mark_beside",),
}


def doubts(signals: Signals) -> list[str]:
    named = [code for code, names in _FROM_SIGNALS.items() if any(signals.get(name, 0) > 0.5 for name in names)]
    return ["low_confidence", *named] if signals["doubt"] > 0.02 or not named else named


def add_reason(block: TextBlock, code: str) -> None:
    if code not in block.reasons:
        block.reasons = [*block.reasons, code]


def explanation(block: TextBlock) -> str | None:
    sentences = [SENTENCES[code] for code in block.reasons if code in SENTENCES]
    if block.suggestion:
        sentences.append(f"The sum would hold with {block.suggestion}.")
    return " ".join(sentences) or None
