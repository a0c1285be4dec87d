"""The LLM's word alone accepts nothing. This adds a doubt to every value that the page doesn't bear out."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from verifield.layout.text import Run
from verifield.layout.tokens import kind_of
from verifield.structure.labels import skeleton
from verifield.structure.schema.claims import Claim, Reader
from verifield.structure.schema.columns import Columns, printed_kind
from verifield.structure.schema.labelling import Labelling
from verifield.structure.schema.paths import Path
from verifield.structure.schema.places import Grid, position
from verifield.structure.schema.summing import is_labelled_as_sum
from verifield.structure.schema.terms import Terms, name_terms, terms

_WORDS_OF_A_SENTENCE = 6
_OF_A_YES_OR_NO = re.compile(r"\d|^(?:yes|no|true|false)$", re.IGNORECASE)


def entries_of(claims: list[Claim]) -> dict[Path, list[Claim]]:
    """The printed values of each entry of each list."""
    entries: dict[Path, list[Claim]] = {}
    for claim in claims:
        if claim.origin == "printed" and not claim.is_ditto and (entry := claim.target.entry):
            entries.setdefault(entry, []).append(claim)
    return entries


class Evidence:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._places = reader, reader.places
        self.labelling = Labelling(reader.places, reader.copier)

    def weigh(self, claims: list[Claim]) -> None:
        entries = entries_of(claims)
        self._weigh_entries(claims, entries)
        lists: dict[Path, list[list[Claim]]] = {}
        for path, own in entries.items():
            lists.setdefault(path[:-1], []).append(own)
        for entries_of_a_list in lists.values():
            self._weigh_list(entries_of_a_list)
        for claim in claims:
            if claim.origin == "inferred":
                claim.doubts.append(self._of_an_inference(claim, entries.get(claim.target.entry, [])))
            elif claim.origin == "printed" and not claim.target.entry:
                claim.doubts += self.of_a_single_value(claim)

    def of_a_single_value(self, claim: Claim) -> Iterator[str]:
        run, target = claim.runs[0], claim.target
        if self._is_the_currency(claim):
            return
        if self.labelling.is_in_a_sentence(run):
            yield "in_a_sentence"
        elif not self.labelling.confirms(target, run) or self._is_a_scrap(claim):
            yield "unconfirmed"
        if claim.is_negated and not _may_be_negated(claim, frozenset().union(*self.labelling.labels(run))):
            yield "sign"
        if not target.entry and self.has_rival(claim):
            yield "rival"

    def has_rival(self, claim: Claim) -> bool:
        def is_the_same(other: object) -> bool:
            if isinstance(claim.value, Decimal):
                return isinstance(other, Decimal) and abs(other) == abs(claim.value)
            return skeleton(str(claim.value)).startswith(skeleton(str(other))) or str(other).startswith(
                f"{claim.value} "
            )

        return not all(is_the_same(copy.value) for copy in self.labelling.candidates(claim.target))

    def _is_a_scrap(self, claim: Claim) -> bool:
        """A text that stops midway, or is pieced together from lines that don't follow one another."""
        run = claim.runs[0]
        if claim.target.shape.kind != "text":
            return False
        jumps = (b.page_number != a.page_number or b.y - a.bottom > 2 * a.height for a, b in pairwise(run.words))
        strays = (b.x > run.x + 3 * b.height for a, b in pairwise(run.words) if b.x - a.right > 3 * a.height)
        return (
            self.labelling.is_cut_short(run) or self.labelling.runs_on(claim.target, run) or any(jumps) or any(strays)
        )

    def _is_the_currency(self, claim: Claim) -> bool:
        is_asked = "currency" in name_terms(*claim.target.names[-1:])
        return is_asked and claim.value == self._places.context.conventions.currency

    def _weigh_entries(self, claims: list[Claim], entries: dict[Path, list[Claim]]) -> None:
        listed = [(c, self._places.spot(c.runs[0])) for c in claims if c.origin == "printed" and c.target.entry]
        listed = [(claim, spot if spot and _is_a_list(spot.grid) else None) for claim, spot in listed]
        feeding = {(claim.target.general, spot.grid, spot.column) for claim, spot in listed if spot}
        columns = Columns({(grid, column) for _, grid, column in feeding})
        with_credits = {(name, grid) for name, grid, column in feeding if "credit" in terms(grid.headings[column])}
        known: dict[tuple[str, Grid, int], str | None] = {}
        for claim, spot in listed:
            if spot is None:
                doubts = set(self.of_a_single_value(claim))
                is_plain = self._is_alone_in_its_line(claim, entries[claim.target.entry])
                claim.doubts += sorted(doubts - {"unconfirmed"} if is_plain else doubts)
                continue
            key, heading = (claim.target.general, spot.grid, spot.column), terms(spot.grid.headings[spot.column])
            if key not in known:
                known[key] = columns.doubt(claim.target, spot.grid, spot.column)
            claim.doubts.append(None if self._is_the_currency(claim) else known[key])
            if isinstance(claim.value, Decimal):
                is_unsigned_debit = "debit" in heading and "credit" not in heading and claim.value > 0
                if (is_unsigned_debit and key[:2] in with_credits) or (
                    claim.is_negated and not _may_be_negated(claim, heading)
                ):
                    claim.doubts.append("sign")

    def _is_alone_in_its_line(self, claim: Claim, entry: list[Claim]) -> bool:
        """An entry on one line, which holds nothing else of this value's kind."""
        run = claim.runs[0]
        if len(entry) < 2 or any(position(other.runs[0])[:2] != position(run)[:2] for other in entry):
            return False
        wanted, row = printed_kind(claim.target.shape), self._places.pages[run.page_number].rows[run.row]
        alike = [each for each in row.runs if kind_of(each.text) is wanted]
        return [each.text for each in alike] == [run.text]

    def _weigh_list(self, entries: list[list[Claim]]) -> None:
        """Entries don't share values or reach into one another, and a total isn't one of them."""
        uses = Counter((c.target.general, *position(c.runs[0])) for entry in entries for c in entry)
        sums = [self._is_a_sum(entry[0].runs[0]) for entry in entries]
        spans = [sorted(position(claim.runs[0])[:2] for claim in entry) for entry in entries]
        tangled = set()
        for before, after in pairwise(sorted(range(len(entries)), key=spans.__getitem__)):
            if spans[before][-1] >= spans[after][0] and spans[before][0] != spans[after][-1]:
                tangled |= {before, after}
        for index, entry in enumerate(entries):
            spots = [self._places.spot(claim.runs[0]) for claim in entry]
            rows = {spot and spot[:2] for spot in spots if not spot or _is_a_list(spot.grid)}
            is_mixed = len(rows) > 1 or (index in tangled and rows <= {None})
            for claim in entry:
                claim.doubts += ["repeated"] * (uses[claim.target.general, *position(claim.runs[0])] > 1)
                claim.doubts += ["mixed_rows"] * is_mixed + ["may_be_a_total"] * (sums[index] and not all(sums))

    def _is_a_sum(self, run: Run) -> bool:
        if spot := self._places.spot(run):
            return spot.row in self._reader.summing(spot.grid)
        return is_labelled_as_sum(self._places.pages[run.page_number].rows[run.row].runs)

    def _of_an_inference(self, claim: Claim, entry: list[Claim]) -> str | None:
        """Only a label from the schema's own list passes, drawn from its own entry and prompted by no sentence."""
        if self._is_the_currency(claim):
            return None
        is_a_label = claim.target.shape.kind == "choice" and not _OF_A_YES_OR_NO.search(str(claim.value))
        if not is_a_label or "currency" in name_terms(*claim.target.names[-1:]):
            return "inferred"
        source = claim.runs[0]
        if entry and not {self._line(each.runs[0]) for each in entry} & {self._line(source)}:
            return "mixed_rows"
        if not claim.target.entry and self.has_rival(claim):
            return "rival"
        named = set(map(skeleton, re.findall(r"[^\W_]+", str(claim.value))))
        return "in_a_sentence" if named and named <= self._words_in_sentences else None

    def _line(self, run: Run) -> object:
        spot = self._places.spot(run)
        return spot[:2] if spot else position(run)[:2]

    @cached_property
    def _words_in_sentences(self) -> set[str]:
        phrases = (re.findall(r"[^\W\d_]+", run.text) for row in self._places.context.rows() for run in row.runs)
        return {skeleton(word) for words in phrases if len(words) >= _WORDS_OF_A_SENTENCE for word in words}


def _is_a_list(grid: Grid) -> bool:
    """Labels with their values may be laid out as a table too."""
    labels = sum(bool(row[0] and row[0].text.endswith(":")) for row in grid.rows[:8])
    return 2 * labels < len(grid.rows[:8])


def _may_be_negated(claim: Claim, label: Terms) -> bool:
    return bool(label & {"debit", "discount"}) and "credit" not in label and Decimal(claim.value) <= 0
