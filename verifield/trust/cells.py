"""A number that takes part in sums, and the other values that its print may have."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from verifield.model.page import Status
from verifield.structure.outcome import Term
from verifield.trust.columns import CENTS, shape_of
from verifield.trust.evidence import Evidence
from verifield.trust.meaning import digits_of, is_negative

SEEN = 1e-3
"""A runner-up with other digits counts as seen from this likelihood, relative to the block's own text."""
SEEN_POINT = 2e-5
"""The same for one that only mends the separators, since a faint point leaves a faint trace."""
TEMPER = 0.6
"""The recogniser is surer of itself than it should be."""
SEEN_SHARE = 0.8
"""Of misread amounts, about this many have the truth among their runners-up."""
ANSWER_ODDS = 1.0

_LONE_LETTER = re.compile(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z$])")
_SIDE = re.compile(r"\d ?[CD]")
"""CR or DR, or what is left of one."""
_POINT = re.compile(r"[.,](?=\d\d(?![\d.,]))")


@dataclass(frozen=True, slots=True)
class Alternative:
    text: str
    """The whole block's."""
    number: Decimal
    """Negative if its sign differs from the printed one's."""
    odds: float
    """That the page shows this, against the block's present text."""
    likelihood: float


@dataclass(eq=False)
class Cell:
    evidence: Evidence
    printed: str
    terms: dict[int, list[Term]] = field(default_factory=dict)
    """By the index of their sum."""

    @property
    def odds_wrong(self) -> float:
        confidence = min(max(self.evidence.block.confidence, 0.02), 0.9995)
        return (1 - confidence) / confidence

    @cached_property
    def is_well_formed(self) -> bool:
        """With cents, or else like its column, as quantities and yen are."""
        shape = shape_of(self.printed)
        if shape is None or shape.pattern == CENTS:
            return shape is not None and not self._is_oddly_grouped(self.printed)
        return bool(
            re.fullmatch(r"9+(?:[.,]9+)?|9{1,3}(?:[.,' ]999)+", shape.pattern)
        ) and not self.evidence.column.is_odd(self.printed)

    @property
    def is_sound(self) -> bool:
        """Well formed, with nothing at its edges but a sign and a currency."""
        return self.is_well_formed and _is_clean(self._parts[1]) and self._has_usual_marks(self._parts[1])

    @cached_property
    def _parts(self) -> tuple[str, str, str]:
        """The block's text before, of and after the cell. Marks at a number's edge belong to it, and may be misread."""
        text = self.evidence.block.text
        if digits_of(text) == digits_of(self.printed) and shape_of(text):
            return "", text, ""
        found = re.fullmatch(rf"(.*?)(\S*{re.escape(self.printed)}\S*)(.*)", text)
        return (found[1], found[2], found[3]) if found else ("", text, "")

    def shift(self, sum_index: int, number: Decimal) -> Decimal:
        """How a sum's gap would change with this number in the cell."""
        return sum((self._weight(term) * number - term.value for term in self.terms[sum_index]), Decimal(0))

    def implied(self, sum_index: int, gap: Decimal) -> Decimal | None:
        """The number that would close the gap."""
        weight = sum(map(self._weight, self.terms[sum_index]))
        return (-gap - self.shift(sum_index, Decimal(0))) / weight if weight else None

    @cached_property
    def alternatives(self) -> list[Alternative]:
        """Well-formed readings that OCR or the vision model saw, and that differ from the block only in this cell."""
        block = self.evidence.block
        is_whole = block.text.count(self.printed) == 1 and digits_of(self._parts[1]) == digits_of(self.printed)
        if not is_whole or block.status is Status.CORRECTED:
            return []
        seen = self.evidence.readings()
        own = max(seen.get(block.text, 0.0), 1e-3)
        answers = {reading.text for reading in block.readings if reading.by == "vision"}
        pointed = self._with_point(block.text)
        unlisted = {text: self.evidence.likelihood(text) for text in sorted({*answers, *pointed} - set(seen)) if text}
        weights = {}
        for text, likelihood in (seen | unlisted).items():
            is_mended = digits_of(text) == digits_of(block.text) and not self.is_well_formed
            is_seen = likelihood >= own * (SEEN_POINT if is_mended else SEEN) or text in answers
            if text != block.text and is_seen and (number := self._number_in(text)) is not None:
                weights[text] = (number, (likelihood / own) ** TEMPER, likelihood)
        # A runner-up that is barely there mustn't get all of the block's risk just for being the only one.
        total = sum(weight for _, weight, _ in weights.values()) + (0.03 if self.is_well_formed else 0.0003)
        odds_wrong = self.odds_wrong if self.is_well_formed else max(self.odds_wrong, 5.0)
        return [
            Alternative(
                text, number, odds_wrong * SEEN_SHARE * weight / total + ANSWER_ODDS * (text in answers), chance
            )
            for text, (number, weight, chance) in weights.items()
        ]

    def _has_usual_marks(self, text: str) -> bool:
        """Not where the column shows what was misread: `C` for its `Cr` or its `£`, or a digit for its currency."""
        column = self.evidence.column
        lone_letters = set(_LONE_LETTER.findall(text)) - set(_LONE_LETTER.findall(" ".join(column.texts)))
        is_marked = sum(bool(re.search(r"[$€£¥₹]|[CD][Rr]", other)) for other in column.texts) > 2
        is_garbled = (lone_letters and is_marked) or column.shows_a_garbled_side(text)
        return not is_garbled and column.oddities(text).get("lacks_currency", 0.0) < 0.8

    def _is_oddly_grouped(self, text: str) -> bool:
        return self.evidence.column.oddities(text).get("odd_grouping", 0.0) > 0.6

    @cached_property
    def _point(self) -> str | None:
        """The decimal mark of the column."""
        marks = [mark for text in self.evidence.column.texts for mark in _POINT.findall(text)]
        return max(".,", key=marks.count) if marks else None

    def _with_point(self, text: str) -> list[str]:
        """The decimal point put back, whose trace may be too faint for the beam search to have kept."""
        found = re.search(r"(?:(?<=\d)\W{0,2}|(?<![\d.,]))(?=\d\d\D*$)", self.printed)
        if self.is_well_formed or not found:
            return []
        mark = self._point or "."
        return [text.replace(self.printed, self.printed[: found.start()] + mark + self.printed[found.end() :])]

    def _number_in(self, text: str) -> Decimal | None:
        before, own, after = self._parts
        if not (text.startswith(before) and text.endswith(after)):
            return None
        other = text[len(before) : len(text) - len(after)]
        shape, printed_shape = shape_of(other), shape_of(self.printed)
        if not shape or not _is_clean(other) or self._is_oddly_grouped(other) or not self._has_usual_marks(other):
            return None
        # No sum can tell how a number is punctuated, so a mark that was seen stays, and so does the column's point.
        has_other_point = self._point is not None and set(_POINT.findall(other)) - {self._point}
        drops_side = _SIDE.search(own) and not _SIDE.search(other)
        if _inner_marks(other) < _inner_marks(own) or has_other_point or drops_side:
            return None
        if shape.pattern == CENTS:
            number = Decimal(digits_of(other)).scaleb(-2)
        elif self.is_well_formed and printed_shape and shape.pattern == printed_shape.pattern:
            number = Decimal(digits_of(other))
        else:
            return None
        return -number if is_negative(other) != is_negative(own) else number

    def _weight(self, term: Term) -> Decimal:
        """What a sum adds for each unit printed: 1 or -1, or a quantity."""
        shape, digits = shape_of(self.printed), Decimal(digits_of(self.printed) or 0)
        if not self.is_well_formed or not shape or not digits:
            return Decimal(1).copy_sign(term.value)
        return term.value / (digits.scaleb(-2) if shape.pattern == CENTS else digits)


def _inner_marks(text: str) -> int:
    return len(re.findall(r"\d[^\w\s]+(?=\d)", text))


def _is_clean(text: str) -> bool:
    if len(re.findall(r"[-−–(]|[CD][Rr]", text)) > 1 or text.count("(") != text.count(")"):  # a speck passed for a sign
        return False
    marks = r"[-−–+()*\s]|[$€£¥₹]|R[Ms]\.?|[CD]R?|[CD]r|[A-Z]{3}|[A-Z]{1,2} | [A-Z]{1,2}| [a-z]| Af| Bij"
    return bool(re.fullmatch(rf"(?:{marks}){{0,4}}[.,]?\d[\d.,'’ ]*(?<=\d)(?:{marks}){{0,4}}", text))
