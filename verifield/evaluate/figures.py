"""Adds up how a set of results compares with its truth."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from verifield.evaluate.lines import places
from verifield.evaluate.truth import Truth
from verifield.evaluate.values import value_verdicts
from verifield.model.base import Record
from verifield.model.job import Usage
from verifield.model.page import Status
from verifield.model.result import DocumentStatus, Result

BINS = 10


class Rate(Record):
    count: int
    total: int
    share: float
    low: float
    high: float
    """Wilson's 95% interval. It takes errors as independent, and those of one document aren't quite."""

    @staticmethod
    def of(count: int, total: int) -> "Rate":
        z2 = 1.96**2
        middle, reach = count + z2 / 2, math.sqrt(z2 * (count * (total - count) / total + z2 / 4))
        low, high = (round((middle + side * reach) / (total + z2), 5) + 0.0 for side in (-1, 1))
        return Rate(count=count, total=total, share=round(count / total, 5), low=low, high=high)

    def __str__(self) -> str:
        return f"{self.share:.2%} ({self.count:,} of {self.total:,}; {self.low:.2%} to {self.high:.2%})"


class Report(Record):
    rates: dict[str, Rate]
    calibration_error: float | None
    calibration: list[tuple[float, float]]
    """For each of ten bins of equal count, the mean confidence and the share of blocks that are right."""
    effort: list[tuple[float, float]]
    """If this share of blocks is reviewed, the least confident first, then this share of blocks stays wrong."""
    usage: Usage
    mistakes: list[dict[str, Any]]
    """What was wrong and accepted."""


# A rate's name, its count and its total.
_RATES = {
    "documentsAccepted": ("accepted", "documents"),
    "documentsFailed": ("failed", "documents"),
    "blocksFlagged": ("flagged", "blocks"),
    "linesExact": ("exact", "lines"),
    "linesWrongAndAccepted": ("silent_lines", "lines"),
    "amountsWrong": ("wrong_amounts", "amounts"),
    "amountsWrongAndAccepted": ("silent_amounts", "amounts"),
    "valuesRight": ("right_values", "values"),
    "acceptedDocumentsWrong": ("silent_documents", "accepted_with_data"),
}


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    verdicts: list[tuple[float, bool]] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    mistakes: list[dict[str, Any]] = field(default_factory=list)

    def add(self, result: Result, truth: Truth) -> None:
        self.usage += result.usage
        accepted, blocks = result.status is DocumentStatus.ACCEPTED, result.blocks().values()
        flagged = sum(block.status is Status.NEEDS_REVIEW for block in blocks)
        self.counts.update(
            documents=1, accepted=accepted, failed=bool(result.error), blocks=len(blocks), flagged=flagged
        )
        for place in places(result.pages, truth.lines or []):
            silent, lines = place.is_wrong_and_accepted and not result.error, len(place.lines)
            self.counts.update(lines=lines, exact=lines * place.is_exact, silent_lines=silent)
            self.counts.update(amounts=len(place.amounts), wrong_amounts=place.wrong_amounts)
            self.counts.update(silent_amounts=silent * place.wrong_amounts)
            self.verdicts += [(block.confidence, is_right) for block, is_right in place.verdicts()]
            if silent:
                ids = [block.id for block in place.blocks]
                self.mistakes.append(
                    {"name": result.source.name, "blockIds": ids, "truth": place.labelled, "read": place.read}
                )
        values = list(value_verdicts(result.data, truth))
        wrong = sorted({name for name, is_right in values if not is_right})
        self.counts.update(values=len(values), right_values=sum(is_right for _, is_right in values))
        if accepted and values:
            self.counts.update(accepted_with_data=1, silent_documents=bool(wrong))
            self.mistakes += [{"name": result.source.name, "value": name} for name in wrong]

    def report(self) -> Report:
        counts = self.counts
        rates = {
            name: Rate.of(counts[count], counts[total]) for name, (count, total) in _RATES.items() if counts[total]
        }
        # Ties are left in the order met, which says nothing of who is right.
        ranked = np.array(sorted(self.verdicts, key=lambda verdict: verdict[0]), float).reshape(-1, 2)
        bins = [part.mean(axis=0) for part in np.array_split(ranked, BINS)] if len(ranked) >= BINS else []
        effort = [
            (step / 100, (1 - ranked[len(ranked) * step // 100 :, 1]).sum() / len(ranked))
            for step in range(101)
            if bins
        ]
        return Report(
            rates=rates,
            calibration_error=round(float(np.mean([abs(said - was) for said, was in bins])), 4) if bins else None,
            calibration=[(round(said, 4), round(was, 4)) for said, was in bins],
            effort=[(reviewed, round(wrong, 5)) for reviewed, wrong in effort],
            usage=self.usage,
            mistakes=sorted(self.mistakes, key=lambda mistake: mistake["name"]),
        )
