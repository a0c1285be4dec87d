"""The measurements from which a block's risk is worked out. A signal that is absent is zero."""

import math
import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from verifield.model.page import Page
from verifield.model.reading import ReadLine
from verifield.ocr.frames import BLANK, SPACE, Frames
from verifield.trust.columns import CENTS, DATE, NO_COLUMN, Column, shape_of
from verifield.trust.meaning import meaning

Signals = dict[str, float]

NEGLIGIBLE = 1e-4
CLEAN_PAGE = 0.08
"""The page doubt below which print is crisp. There a runner-up is seldom right."""
_ALIKE = set(".,"), set("-–−")
_MASKS = set("Xx×")

_SHAPES = {
    # A letter that resembles a digit among digits, or the reverse.
    "mixed_characters": re.compile(
        r"\d[OoIlSBZ][\d.,]|[\d.,][OoIlSBZ]\d|[A-Za-z][015][A-Za-z]|[A-Za-z]{2}[01]\b|\b[01][A-Za-z]{2}"
    ),
    "broken_number": re.compile(
        r"(?<![\d.,:/-])(?<!\d )\d+[ ;·]+\d\d(?![\d.,:/-])$|\d[.,:] \d|\d [.,]\d"
        r"|(?<![\d.,:/#-])0\d+[.,]\d\d(?![\d.])|^0\d\d$"
    ),
    "stray_mark": re.compile(r"^[.,'·:_]+ ?\d|\d[.,]\d\d(?: ?[a-z.,'·:_]|[XV])$|[.,]{2}\d|^[^(]*\)|\([^)]*$|_"),
    "odd_case": re.compile(r"[A-Z]{2}[a-z]\b|[a-z][A-Z]+\b|\b[a-z][A-Z]"),
    "foreign_character": re.compile(r"[^\x00-\u017f\u2010-\u20c0]"),
}


def page_signals(page: Page, lines: Mapping[str, ReadLine], columns: Mapping[str, Column]) -> dict[str, Signals]:
    """For each block that OCR read text in."""
    blocks = [block for block in page.text_blocks if block.id in lines and block.text]
    found = {block.id: _line_signals(lines[block.id]) for block in blocks}
    if not found:
        return {}
    doubts = np.sqrt([signals["doubt"] for signals in found.values()])
    page_doubt = (doubts.sum() + 0.3) / (len(doubts) + 2)  # a few lines say little about their page
    crispness = max(0.0, 1 - page_doubt / CLEAN_PAGE)
    usual_height = float(np.median([lines[block.id].signals["pixels_high"] for block in blocks]))
    usual_contrast = float(np.median([lines[block.id].signals["contrast"] for block in blocks]))
    words = Counter(word for block in blocks for word in meaning_words(block.text))
    letters = "".join(block.text for block in blocks)
    foreign_share = sum(not letter.isascii() for letter in letters) / len(letters)
    for index, block in enumerate(blocks):
        signals, measured, own_words = found[block.id], lines[block.id].signals, meaning_words(block.text)
        near = np.delete(doubts[max(0, index - 3) : index + 4], min(index, 3))
        is_odd = any(signals[name] for name in _SHAPES)
        signals |= columns.get(block.id, NO_COLUMN).oddities(block.text)
        signals |= {
            "page_doubt": math.log(page_doubt + 0.01),
            "page_doubt_for_figure": math.log(page_doubt + 0.01) * signals["figure"],
            "clean_page": crispness,
            "doubt_on_clean_page": crispness * signals["log_doubt"],
            "nearby_doubt": float(near.mean()) if len(near) else 0.0,
            "odd_height": abs(math.log(measured["pixels_high"] / usual_height)),
            "faint": max(0.0, 1 - measured["contrast"] / max(usual_contrast, 0.01)),
            # The same fault of a printer can repeat too, so figures count apart.
            f"repeated_{'figure' if signals['figure'] else 'words'}": all(words[w] > 1 for w in own_words)
            * (1.0 - is_odd),
        }
        if foreign_share > 0.2:  # the page's own script
            signals["foreign_character"] = 0.0
    return found


def meaning_words(text: str) -> list[str]:
    return list(filter(None, map(meaning, text.split())))


def _line_signals(line: ReadLine) -> Signals:
    frames, text = Frames.unpack(line.frames), line.text
    doubts = _doubts(frames)
    doubt = 1 - (1 - doubts["digit"]) * (1 - doubts["letter"]) * (1 - doubts["separator"])
    starts, shape = frames.starts(), shape_of(text)
    signals: Signals = {name: float(bool(pattern.search(DATE.sub(" ", text)))) for name, pattern in _SHAPES.items()}
    signals |= {f"{kind}_rival": _surprise(value) for kind, value in doubts.items()}
    signals |= {name: line.signals.get(name, 0.0) for name in ("recovered", "lengthened", "mark_beside")}
    signals |= {
        "doubt": doubt,
        "log_doubt": _surprise(doubt),
        "weakest_character": _surprise(1 - float(frames.probabilities[starts, 0].min())),
        "weakest_frame": 1 - float(frames.probabilities[:, 0].min()),
        "length": math.log(len(text)),
        "lone": float(len(text) == 1),
        "figure": float(shape is not None),
        "amount": float(shape is not None and shape.pattern == CENTS),
        "whole_number": float(shape is not None and shape.pattern == "9" and len(text) > 2),
        "date": float(bool(DATE.search(text))),
        "digit_gap": _widest_digit_gap(frames),
        "small_print": max(0.0, math.log(24 / max(line.signals["pixels_high"], 1))),
    }
    others = [Frames.unpack(packed) for packed in line.other_frames]
    if others:
        against = [1 - min(1.0, math.exp(other.log_likelihood(text))) for other in others]
        agreeing = [other for other in others if meaning(other.text) == meaning(text)]
        signals["looked_again"] = 1.0
        signals["looks_disagree"] = float(len(agreeing) < len(others))
        signals["other_looks_against"] = sum(against) / len(against)
        signals["other_look_doubt"] = _surprise(min((sum(_doubts(other).values()) for other in agreeing), default=1.0))
    return signals


def _surprise(chance: float) -> float:
    """A probability on a log scale, from 0 for a negligible one to about 1 for a certain one."""
    return math.log1p(max(chance, 0.0) / NEGLIGIBLE) / -math.log(NEGLIGIBLE)


def _doubts(frames: Frames) -> Signals:
    """The chance of a runner-up, by what it would change. A change of case is none."""
    rivals, codes = frames.rivals(), frames.codes
    sure = dict.fromkeys(("digit", "letter", "separator", "punctuation"), 1.0)
    starts, is_masked = frames.starts(), "XXX" in frames.text.upper()
    printed = starts[codes[starts, 0] != SPACE]
    for frame, rank in np.argwhere(rivals > NEGLIGIBLE / 10).tolist():
        pair = [chr(code) for code in (codes[frame, 0], codes[frame, rank + 1]) if code not in (BLANK, SPACE)]
        if len(pair) == 2 and (pair[0].upper() == pair[1].upper() or any(set(pair) <= alike for alike in _ALIKE)):
            continue
        if is_masked and set(pair) <= _MASKS:  # how many characters hide an account's number says nothing
            continue
        if any(map(str.isalnum, pair)):
            kind = "digit" if any(map(str.isdigit, pair)) else "letter"
        else:
            at = int(np.searchsorted(printed, frame))
            beside = "".join(map(chr, codes[printed[max(0, at - 1) : at + 2], 0].tolist()))
            kind = "separator" if set(pair) & set(".,-()") and any(map(str.isdigit, beside)) else "punctuation"
        sure[kind] *= 1 - float(rivals[frame, rank])
    return {kind: 1 - chance for kind, chance in sure.items()}


def _widest_digit_gap(frames: Frames) -> float:
    """Room for a lost decimal point before a number's last two digits, in steps between its other characters."""
    starts = frames.starts()
    text = "".join(map(chr, frames.codes[starts, 0].tolist())).rstrip()
    if not re.search(r"(?<![.,:/\d-])\d{3,6}$", text):
        return 0.0
    steps = np.diff(starts[: len(text)])
    return float(np.clip(steps[-2] / np.median(np.delete(steps, -2)) - 1.3, 0, 0.7)) / 0.7
