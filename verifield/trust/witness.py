"""Arithmetic as a witness: sums that hold vouch for their numbers, and sums that fail find the misread ones."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from rapidfuzz.distance import Levenshtein

from verifield.model.page import Reading, Status
from verifield.structure.outcome import Sum
from verifield.trust.cells import SEEN_SHARE, Alternative, Cell
from verifield.trust.evidence import Evidence
from verifield.trust.meaning import digits_of
from verifield.trust.reasons import add_reason
from verifield.verify.retext import retext

Move = tuple[Cell, Alternative]

CERTAIN = 0.93
"""The share of all explanations of a gap that one must have."""
DOCUMENT_IS_OFF = 1e-4
"""The odds that a document's own sum is off by just this gap, or that a row was missed."""
ANY_GAP = 0.01
"""The chance that several misreadings leave just this gap."""
COINCIDENCE = 0.001
"""The chance that several misreadings, seen or not, add up to one given number."""
SECOND_SUM = 30
"""How much likelier an explanation is for each other sum, of different numbers, that it mends too."""
MOVES_TRIED = {1: 400, 2: 120, 3: 30}
SIGN_SLACK = Decimal("0.01")
"""The share of a number that other misreadings may add to the gap of its lost sign."""
SUSPECTS = 12
FEW = 4
VOUCHED = 0.998
"""No sum makes a value surer than this, since the sum itself may be misarranged."""


class Witness:
    """Only blocks that OCR read are weighed. A text layer and a person's decision are taken as they are."""

    def __init__(self, sums: Sequence[Sum], evidence: Mapping[str, Evidence]) -> None:
        self._sums = sums
        self._gaps = [each.gap for each in sums]
        self._members: list[list[Cell]] = [[] for _ in sums]
        self._cells: dict[tuple[str, str], Cell] = {}
        self._coincidences: dict[int, float] = {}
        for index, each in enumerate(sums):
            for term in each.terms:
                if term.block_id in evidence:
                    key = term.block_id, term.printed
                    cell = self._cells.get(key) or self._cells.setdefault(key, Cell(evidence[key[0]], term.printed))
                    if index not in cell.terms:
                        self._members[index].append(cell)
                    cell.terms.setdefault(index, []).append(term)

    def correct(self) -> bool:
        """Takes other readings where they plainly explain a failed sum. If it did, the sums must be found anew."""
        changed: set[str] = set()
        for _ in range(3):  # mending one sum can leave a single suspect in the next
            before = len(changed)
            for index in self._failing():
                if not self._holds(index):
                    for move in self._explanation(index, changed):
                        self._make(move, changed)
            if len(changed) == before:
                break
        for cell in self._cells.values():
            if cell.evidence.is_doubtful and not cell.is_sound and cell.evidence.block.id not in changed:
                self._tidy(cell, changed)
        return bool(changed)

    def confirm(self) -> bool:
        """Clears the doubtful blocks for which sums vouch. Returns whether there were any."""
        by_block: dict[str, list[Cell]] = defaultdict(list)
        for cell in self._cells.values():
            if cell.evidence.is_doubtful:
                by_block[cell.evidence.block.id].append(cell)
        offsets: dict[int, dict[Decimal, list[Move]]] = {}
        cleared = False
        for cells in by_block.values():
            evidence = cells[0].evidence
            odds = sum(self._odds_despite_sums(cell, offsets) for cell in cells) + _odds_outside(cells)
            if (confidence := min(VOUCHED, 1 / (1 + odds))) >= evidence.bar:
                block = evidence.block
                block.status = Status.ACCEPTED if block.text == evidence.line.text else Status.CORRECTED
                block.confidence, cleared = confidence, True
                add_reason(block, "confirmed_by_sum")
        return cleared

    def blame(self) -> None:
        """Flags the fewest cells that could explain each failed sum, however sure OCR was of them."""
        blamed: set[Cell] = set()
        for index in self._failing():
            suspects = self._suspects(index)
            if blamed.intersection(suspects) and len(suspects) > FEW:
                continue
            weights = {cell: self._blame_weight(cell, index) for cell in suspects}
            # Or it is one of several misreadings, whose gap says nothing of where they are.
            all_odds = sum(cell.odds_wrong for cell in suspects)
            for cell in suspects:
                weights[cell] += cell.odds_wrong * min(1.0, all_odds - cell.odds_wrong) * ANY_GAP
            total = sum(weights.values()) + DOCUMENT_IS_OFF
            ranked = sorted(suspects, key=lambda cell: -weights[cell])[:SUSPECTS]
            for cell in ranked:
                share = weights[cell] / total
                implied = cell.implied(index, self._gaps[index])
                is_plausible = _edits(cell, implied) <= 2 and weights[cell] > 0.01 * weights[ranked[0]]
                if share > 0.01 or (len(suspects) <= FEW and is_plausible):
                    blamed.add(cell)
                    _doubt(cell, share, implied if cell is ranked[0] else None)
        # A sign that has worn off leaves OCR no doubt, so its odds never point to it.
        for cell in self._lacking_signs():
            if cell not in blamed:
                _doubt(cell, 0.5, None)

    def _holds(self, index: int, shift: Decimal = Decimal(0)) -> bool:
        return abs(self._gaps[index] + shift) <= self._sums[index].tolerance

    def _failing(self) -> list[int]:
        """The shortest first, since they say most."""
        failing = [index for index in range(len(self._sums)) if not self._holds(index)]
        return sorted(failing, key=lambda index: len(self._sums[index].terms))

    def _suspects(self, index: int) -> list[Cell]:
        """Those in no sum that holds. If there are none, a long sum holds because misreadings cancel."""
        members = self._members[index]
        unvouched = [cell for cell in members if not any(map(self._holds, cell.terms))]
        return unvouched or [cell for cell in members if not any(map(self._is_tight, cell.terms))]

    def _lacking_signs(self) -> Iterator[Cell]:
        """Suspects of long sums that would all but close a gap: once in a side's total, or twice in a balance."""
        failing = self._failing()
        in_long_sums = (index for index in failing if len(self._members[index]) > FEW)
        suspects = ((cell, index) for index in in_long_sums for cell in self._suspects(index))
        sizes = {cell: size for cell, index in suspects if (size := cell.implied(index, Decimal(0)))}
        cells = sorted(sizes, key=sizes.__getitem__)
        for size in (abs(self._gaps[index]) / times for index in failing for times in (1, 2)):
            start, end = (bisect(cells, size * (1 + way * SIGN_SLACK), key=sizes.__getitem__) for way in (-1, 1))
            yield from cells[start:end] if end - start <= FEW else ()

    def _explanation(self, index: int, changed: set[str]) -> tuple[Move, ...]:
        suspects = self._suspects(index)
        free = sorted((c for c in suspects if c.evidence.block.id not in changed), key=lambda cell: -cell.odds_wrong)
        moves = [(cell, alternative) for cell in free[: MOVES_TRIED[1]] for alternative in cell.alternatives]
        moves.sort(key=lambda move: -move[1].odds)
        weighed: dict[frozenset[tuple[Cell, Decimal]], list[tuple[float, tuple[Move, ...]]]] = defaultdict(list)
        for chosen in self._closing(index, moves):
            weight = math.prod(alternative.odds for _, alternative in chosen) * self._support(index, chosen)
            weighed[frozenset((cell, alternative.number) for cell, alternative in chosen)].append((weight, chosen))
        if not weighed:
            return ()
        totals = {key: sum(weight for weight, _ in spellings) for key, spellings in weighed.items()}
        best = max(totals, key=totals.__getitem__)
        moved = {cell for cell, _ in best}
        unseen = sum(self._blame_weight(cell, index) for cell in suspects if cell not in moved) * (1 - SEEN_SHARE)
        # Among many doubtful numbers, some runners-up close any gap by chance.
        unseen += COINCIDENCE * max(0, _odds_of_any(suspects) - sum(cell.odds_wrong for cell in suspects))
        if totals[best] < CERTAIN * (sum(totals.values()) + unseen + DOCUMENT_IS_OFF):
            return ()
        return max(weighed[best], key=lambda spelling: spelling[0])[1]

    def _closing(self, index: int, moves: list[Move]) -> Iterator[tuple[Move, ...]]:
        shifted = [(move, shift) for move in moves if (shift := move[0].shift(index, move[1].number))]
        for count, tried in MOVES_TRIED.items():
            for chosen in combinations(shifted[:tried], count):
                if self._holds(index, sum((shift for _, shift in chosen), Decimal(0))):
                    made = tuple(move for move, _ in chosen)
                    if len({cell.evidence.block.id for cell, _ in made}) == count:
                        yield made

    def _support(self, index: int, moves: Sequence[tuple[Cell, Alternative | Decimal]]) -> float:
        shifts: dict[int, Decimal] = defaultdict(Decimal)
        for cell, other in moves:
            for sum_index in cell.terms:
                shifts[sum_index] += cell.shift(sum_index, other if isinstance(other, Decimal) else other.number)
        mended = sum(self._holds(other, shift) for other, shift in shifts.items() if other != index)
        return float(SECOND_SUM ** min(mended, 2))

    def _blame_weight(self, cell: Cell, index: int) -> float:
        """The odds that this cell alone is misread by just the gap."""
        implied = cell.implied(index, self._gaps[index])
        if implied is None:
            return 0.0
        return cell.odds_wrong * 0.03 ** min(_edits(cell, implied), 3) * self._support(index, [(cell, implied)])

    def _tidy(self, cell: Cell, changed: set[str]) -> None:
        """For a damaged text whose value a sum confirms, takes the likeliest sound reading of that value."""
        holding = [index for index in cell.terms if self._holds(index)]
        unsigned = (replace(other, number=abs(other.number)) for other in (cell.alternatives if holding else []))
        same = [other for other in unsigned if not any(cell.shift(index, other.number) for index in holding)]
        if same:
            self._make((cell, max(same, key=lambda other: other.odds)), changed)

    def _make(self, move: Move, changed: set[str]) -> None:
        """The block stays doubtful until sums that are found anew confirm it."""
        cell, alternative = move
        block = cell.evidence.block
        for index in cell.terms:
            self._gaps[index] += cell.shift(index, alternative.number)
        if all(reading.text != alternative.text for reading in block.readings):
            block.readings.append(
                Reading("ocr", block.readings[0].model, alternative.text, round(alternative.likelihood, 6))
            )
        retext(block, alternative.text)
        block.status, block.confidence = Status.NEEDS_REVIEW, CERTAIN
        add_reason(block, "corrected_by_sum")
        changed.add(block.id)

    def _odds_despite_sums(self, cell: Cell, offsets: dict[int, dict[Decimal, list[Move]]]) -> float:
        """That the cell is misread although its sums hold: within a tolerance, or cancelled by another misreading."""
        holding = [index for index in cell.terms if self._holds(index) and len(set(self._sums[index].terms)) > 1]
        if not holding or not cell.is_sound:
            return math.inf
        for index in holding:
            if index not in offsets:
                offsets[index] = defaultdict(list)
                for other in self._members[index]:
                    for alternative in other.alternatives if other.odds_wrong > 0.003 else []:
                        offsets[index][-other.shift(index, alternative.number)].append((other, alternative))

        def escapes(index: int, own: Alternative) -> float:
            shift = cell.shift(index, own.number)
            if self._holds(index, shift):
                return 1.0
            if own.number < 0:  # a reader may take the sign from elsewhere, so only the column can speak against it
                return 1 - cell.evidence.column.oddities(own.text).get("odd_sign", 0.0)
            # The same print misleads in the same way, so a twin's misreading is no coincidence.
            others = [(c, a) for c, a in offsets[index].get(shift, []) if c is not cell]
            by_one = sum(math.sqrt(a.odds) if c.printed == cell.printed else a.odds for c, a in others)
            return min(1.0, by_one + self._odds_of_coincidence(index))

        rivals = [own for own in cell.alternatives if any(cell.shift(index, own.number) for index in holding)]
        return sum(own.odds * min(escapes(index, own) for index in holding) for own in rivals)

    def _odds_of_coincidence(self, index: int) -> float:
        """That a sum holds because misreadings cancel, among those of its numbers that no other sum is sure of."""
        if index not in self._coincidences:
            loose = [c for c in self._members[index] if not any(self._is_tight(i) for i in c.terms if i != index)]
            self._coincidences[index] = COINCIDENCE * _odds_of_any(loose)
        return self._coincidences[index]

    def _is_tight(self, index: int) -> bool:
        return self._holds(index) and len(self._members[index]) <= FEW


def lift_blame(evidence: Mapping[str, Evidence]) -> None:
    """Blame lasts only until the sums are weighed again."""
    for each in evidence.values():
        if each.unblamed:
            each.block.status, each.block.confidence = each.unblamed
            each.block.reasons.remove("check_failed")
            each.unblamed = each.block.suggestion = None


def _odds_of_any(cells: Sequence[Cell]) -> float:
    """That at least one is misread. Cells that OCR is sure of don't count, or every long sum would be in doubt."""
    return math.expm1(min(50, sum(math.log1p(cell.odds_wrong) for cell in cells if cell.evidence.is_doubtful)))


def _edits(cell: Cell, implied: Decimal | None) -> int:
    """How many digits would have to be misread."""
    printed = digits_of(cell.printed)
    return (
        len(printed)
        if implied is None
        else Levenshtein.distance(printed.lstrip("0"), digits_of(f"{implied:.2f}").lstrip("0"))
    )


def _doubt(cell: Cell, share: float, implied: Decimal | None) -> None:
    evidence, block = cell.evidence, cell.evidence.block
    if block.status is Status.VERIFIED and evidence.rating >= evidence.bar:
        return  # two readers are sure of it, so the document's own sum is off
    evidence.unblamed = evidence.unblamed or (block.status, block.confidence)
    block.status, block.confidence = Status.NEEDS_REVIEW, min(block.confidence, 1 - share)
    add_reason(block, "check_failed")
    if implied is not None and implied == round(implied, 2) and implied > 0:
        block.suggestion = block.suggestion or f"{implied:.2f}"


def _odds_outside(cells: list[Cell]) -> float:
    """That the block is misread where no sum can tell: in a label, a tax code, or a number that is in no sum."""
    evidence = cells[0].evidence
    rest = evidence.block.text
    for cell in cells:
        rest = rest.replace(cell.printed, "", 1)
    if not any(map(str.isalnum, rest)):
        return 0.0
    if any(map(str.isdigit, rest)):
        return math.inf
    seen = evidence.readings()
    intact = {text: chance for text, chance in seen.items() if all(cell.printed in text for cell in cells)}
    own = sum(chance for text, chance in intact.items() if text.casefold() == evidence.block.text.casefold())
    return (sum(intact.values()) - own) / own if own else math.inf
