"""A number's shape against those above and below it: `3160` among `31.60`s has lost its point."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from verifield.layout.frame import Frame
from verifield.model.page import Page
from verifield.trust.meaning import digits_of

NEIGHBOURS = 8
CENTS = ".99"

DATE = re.compile(r"(?<![\d.,])(?:\d{4}|[0-3]?\d)([-/.])[0-3]?\d\1(?:\d{4}|\d\d)(?!\d)|^[0-3]\d\.[01]\d\.(?!\d)")
_FIGURE = re.compile(r"(?P<before>\D{0,5}?)(?P<core>[.,]?\d(?:.{0,20}\d)?)(?P<after>\D{0,5})")
_LETTERS_AFTER = re.compile(r"[.,]\d\d ?(\w{1,3})\W?$")
_SIDES = ("cr", "dr", "db", "od")
_WELL_FORMED = re.compile(
    r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?P<group>[.,'’ ])\d{3}(?:(?P=group)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}(?=\.))?"
    r"(?(group)(?!(?P=group)))[.,]\d\d"
)


@dataclass(frozen=True, slots=True)
class Shape:
    pattern: str
    """CENTS for any well-formed amount, `9` for any whole number, and else the digits as 9s with what is between."""
    currency: str
    is_signed: bool
    group: str | None
    """For an amount of a thousand or more, what stands before its last three whole digits: a mark, or nothing."""


@lru_cache(maxsize=4096)
def shape_of(text: str) -> Shape | None:
    """None for a text that is no figure."""
    found = _FIGURE.fullmatch(text)
    if not found or 2 * sum(map(str.isdigit, found["core"])) < len(found["core"]):
        return None
    core, around = found["core"], found["before"] + found["after"]
    # A day and month such as 06.01 can't be told from an amount such as 16.01, so they share a shape.
    has_cents = _WELL_FORMED.fullmatch(core) or re.fullmatch(r"0[1-9]\.[01]\d", core)
    pattern = CENTS if has_cents else "9" if core.isdigit() else re.sub(r"\d", "9", core)
    group = core[-7].strip("0123456789").replace("’", "'") if pattern == CENTS and len(core) > 6 else None
    return Shape(pattern, "".join(re.findall(r"[$€£¥₹]|RM", around)), any(mark in around for mark in "-−–()"), group)


@dataclass(frozen=True, slots=True)
class Column:
    texts: list[str]
    """The nearest figures that line up with a block, without its own."""

    def oddities(self, text: str) -> dict[str, float]:
        """How strongly, from 0 to 1, the column speaks against each trait of this text."""
        shape, others = shape_of(text), [other for other in map(shape_of, self.texts) if other]
        if not others:
            return {}
        total = len(others) + 1  # one lone neighbour is weak evidence
        usual, count = Counter(other.pattern for other in others).most_common(1)[0]
        # One block may span two columns, and only its part in this one has to fit.
        parts = [shape, *map(shape_of, text.split() if DATE.search(text) else [])]
        odd = 0.0 if any(part and part.pattern == usual for part in parts) else count / total
        currency, priced = Counter(other.currency for other in others).most_common(1)[0]
        is_reference = text.isdigit() and len(text) > 1 + max(len(digits_of(other)) for other in self.texts)
        is_another_kind = is_reference or bool(DATE.search(text)) or "%" in text
        signed = sum(other.is_signed for other in others)
        is_signed = bool(shape and shape.is_signed)
        groups = [other.group for other in others if other.group is not None]
        own_group = shape.group if shape else None
        other_groups = 0 if own_group is None else sum(group != own_group for group in groups)
        return {
            "odd_grouping": other_groups / (len(groups) + 0.6),
            "lacks_cents": odd * (usual == CENTS and not is_another_kind),
            "odd_pattern": odd * (usual not in (CENTS, "9")),
            "lacks_currency": priced / total * bool(currency and not (shape and shape.currency)),
            "odd_sign": (signed == (0 if is_signed else len(others))) * len(others) / total,
        }

    def shows_a_garbled_side(self, text: str) -> bool:
        """`Or` or `0r` after an amount, where most of the column has `Dr` or `Cr`."""
        if _letters_after(text) in (*_SIDES, ""):
            return False
        return 2 * sum(_letters_after(other) in _SIDES for other in self.texts) > len(self.texts)

    def is_odd(self, text: str) -> bool:
        """A sign doesn't count: one refund among payments is nothing strange."""
        return any(strength > 0.6 for name, strength in self.oddities(text).items() if name != "odd_sign")


NO_COLUMN = Column([])


def _letters_after(text: str) -> str:
    found = _LETTERS_AFTER.search(text)
    return found[1].lower() if found and not found[1].isdigit() else ""


def find_columns(page: Page) -> dict[str, Column]:
    """For each block that is a figure."""
    figures = [block for block in page.text_blocks if shape_of(block.text)]
    if not figures:
        return {}
    frame = Frame([list(block.polygon) for block in page.text_blocks], page.text_angle)
    boxes = [frame.box(block.polygon) for block in figures]
    left, right, y, height = np.array([(box.x, box.right, box.center[1], box.height) for box in boxes]).T
    columns = {}
    for index, block in enumerate(figures):
        offset, distance = np.minimum(abs(left - left[index]), abs(right - right[index])), abs(y - y[index])
        aligned = np.flatnonzero((offset < 0.7 * height[index]) & (distance > height[index] / 2))
        nearest = aligned[np.argsort(distance[aligned], kind="stable")[:NEIGHBOURS]]
        columns[block.id] = Column([figures[other].text for other in nearest.tolist()])
    return columns
