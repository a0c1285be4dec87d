"""What the page itself says that a value is: the label beside it, and the other values under such labels."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from verifield.layout.text import Run
from verifield.layout.tokens import Kind, kind_of
from verifield.structure.schema.copying import Copier, Copy, Unusable
from verifield.structure.schema.paths import Target
from verifield.structure.schema.places import Places
from verifield.structure.schema.terms import KNOWN, PARTIES, Terms, agree, name_terms, quoted_labels, specific, terms
from verifield.values import find_dates

_PERCENTAGE = re.compile(r"\d{1,3}(?:[.,]\d{1,3})? ?%")
_UP_TO_THE_LAST_FIGURE = re.compile(r".*\d\S*")
_LABEL = re.compile(rf"(?:[^\d:]|{_PERCENTAGE.pattern})*(?::|(?<!\S)|$)")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MOST_WORDS_AROUND = 7
_ADDRESS_LINES = 5
_LETTERHEAD_ROWS = 3
_PARTY_BY_DIRECTION = {frozenset({"opening"}): frozenset({"seller"}), frozenset({"closing"}): frozenset({"buyer"})}


def says(target: Target, label: Terms) -> bool:
    """Whether the label fits the value's name, with or without the objects around it, or one that the schema quotes."""
    whole, own = name_terms(*target.names), name_terms(*target.names[-1:])
    names = [whole, own] if specific(own) or not whole & PARTIES else [whole]
    is_date = target.shape.kind in ("date", "date-time")
    return label in quoted_labels(target.shape.about) or any(agree(name, label, is_date) for name in names)


class Labelling:
    def __init__(self, places: Places, copier: Copier) -> None:
        self._places, self._copier = places, copier

    def is_in_a_sentence(self, run: Run) -> bool:
        return len(_WORD.findall(" ".join(self._around(run)))) > _MOST_WORDS_AROUND

    def is_cut_short(self, run: Run) -> bool:
        """Whether a text's phrase goes on, with no punctuation and no further label."""
        after = self._around(run)[1]
        return after.lstrip()[:1].isalnum() and ":" not in after and not terms(after) <= KNOWN - {"number"}

    def runs_on(self, target: Target, run: Run) -> bool:
        """Whether a text takes in a further phrase that is no part of it: after a code, or with a label of its own."""
        _, *further = dict.fromkeys(self._places.runs[self._places.whole(word)] for word in run.words)
        if further and name_terms(*target.names[-1:]) & {"number", "date", "reference"}:
            return True
        lines = ([each, *self._places.pages[each.page_number].left_of(each)[:1]] for each in further)
        return any(":" in line[0].text or any(map(_is_a_label, line)) for line in lines)

    def confirms(self, target: Target, run: Run) -> bool:
        return self.is_labelled(target, run) or self._is_part_of_a_party(target, run)

    def is_labelled(self, target: Target, run: Run) -> bool:
        is_text = target.shape.kind == "text"
        if is_text and (run.text.startswith("(") or not any(map(str.isdigit, run.text))):
            wanted = name_terms(*target.names[-1:])
            if wanted & {"number", "date"} or (_is_a_label(run) and "currency" not in wanted):
                return False
        return any(says(target, label) for label in self.labels(run, is_text))

    def labels(self, run: Run, is_text: bool = False) -> list[Terms]:
        """The words before it on its line, or else those over it. A text may have either."""
        whole = self._whole(run)
        dates = [] if is_text else find_dates(whole.text, self._places.context.conventions)
        if len(dates) == 2:
            first = whole.span(dates[0].start, dates[0].end)
            end = "opening" if run.x < first.right else "closing"
            labels = self._nearest(first, False) or [frozenset()]
            return [label - {"opening"} | {end, "period"} for label in labels]
        labels = self._nearest(run, is_text)
        return [_PARTY_BY_DIRECTION.get(label, label) for label in labels] if is_text else labels

    def candidates(self, target: Target) -> Iterator[Copy]:
        """Every value of the right type that the page labels as this one."""
        for label, runs in self._by_label.items():
            for place in (place for run in runs for place in self._beside(run)) if says(target, label) else ():
                with suppress(Unusable):
                    copy = self._copier.copy(target.shape, place)
                    if self.is_labelled(target, copy.run) and not self.is_in_a_sentence(copy.run):
                        yield copy

    def _nearest(self, run: Run, is_text: bool) -> list[Terms]:
        whole, page = self._whole(run), self._places.pages[run.page_number]
        before = _PERCENTAGE.sub("", self._around(run)[0])
        nearest = _UP_TO_THE_LAST_FIGURE.sub("", before)
        if any(map(str.isalpha, nearest)) or terms(nearest):
            # "Invoice 17 of 3 May" labels its date with no more than a preposition.
            title = [before, *(each.text for each in page.left_of(whole)[:2])]
            is_bare = terms(nearest) <= {"number"} and "document" in terms(" ".join(title))
            if own := frozenset({"document", *(terms(nearest) or {"date"})}) if is_bare else terms(nearest):
                return [own]
        spot, lefts = self._places.spot(run), page.left_of(whole)
        left = next((each for each in lefts if kind_of(each.text) in (Kind.TEXT, Kind.DATE) and terms(each.text)), None)
        if is_text and left and left is not lefts[0]:
            left = None
        label = terms(left.text) if left else frozenset()
        if spot and len(spot.grid.rows) > 1:
            numbers = [cell for cell in spot.grid.filled(spot.row) if _is_amount(cell)]
            heading = terms(spot.grid.headings[spot.column]) if len(numbers) > 1 else frozenset()
            is_an_entry = not label <= KNOWN and specific(heading) & KNOWN
            return [label | heading] if label and not is_an_entry else []
        if left and (_is_a_label(left) or not (is_text or spot)):
            return [label]
        above = page.above(whole, 1.5)
        over = spot.grid.headings[spot.column] if spot else ""
        over = over or (above.text if above and _LABEL.fullmatch(above.text) else "")
        return [each for each in (label, terms(over)) if each]

    def _is_part_of_a_party(self, target: Target, run: Run) -> bool:
        """An address stands under its party's label and name. An issuer has no label, but heads the first page."""
        wanted = name_terms(*target.names)
        party, is_address = wanted & PARTIES, "address" in wanted
        if target.shape.kind != "text" or not party or specific(wanted) - party - {"address"} or "number" in wanted:
            return False
        page, line = self._places.pages[run.page_number], self._whole(run)
        for step in range(_ADDRESS_LINES if is_address else 1):
            above = page.above(line, 1.5)
            if party <= frozenset().union(*self.labels(line, True)):
                return is_address
            if above is None or not is_address:
                is_at_the_top = run.page_number == 1 and line.row < _LETTERHEAD_ROWS and above is None
                is_a_title = not specific(terms(line.text)) - KNOWN
                is_whole = is_address or run.text == line.text
                return (
                    party == {"seller"} and is_at_the_top and is_whole and not is_a_title and is_address == bool(step)
                )
            line = above
        return False

    @cached_property
    def _by_label(self) -> dict[Terms, list[Run]]:
        index: dict[Terms, list[Run]] = {}
        for run in (run for row in self._places.context.rows() for run in row.runs):
            if (match := _LABEL.match(run.text)) and (label := terms(match[0])):
                index.setdefault(label, []).append(run)
        return index

    def _beside(self, label: Run) -> list[Run]:
        match = _LABEL.match(label.text)
        if match and label.text[match.end() :].strip():
            return [label.span(match.end(), len(label.text))]
        page = self._places.pages[label.page_number]
        right, below = page.right_of(label), page.below(label, 1.5)
        figures = list(takewhile(lambda run: kind_of(run.text) is not Kind.TEXT, right))
        return (figures or right[:1]) + ([below] if below else [])

    def _whole(self, run: Run) -> Run:
        return self._places.runs[self._places.whole(run.words[0])]

    def _around(self, run: Run) -> tuple[str, str]:
        """The rest of the phrases in which it starts and ends."""
        first, last = (self._places.whole(word) for word in (run.words[0], run.words[-1]))
        before = takewhile(lambda word: word is not first, self._places.runs[first].words)
        after = list(takewhile(lambda word: word is not last, reversed(self._places.runs[last].words)))[::-1]
        return (
            " ".join([*(word.text for word in before), first.text[: max(first.text.rfind(run.words[0].text), 0)]]),
            " ".join(
                [last.text[last.text.rfind(run.words[-1].text) + len(run.words[-1].text) :], *(w.text for w in after)]
            ),
        )


def _is_a_label(run: Run) -> bool:
    return run.text.endswith(":") or (terms(run.text) <= KNOWN and bool(terms(run.text)))


def _is_amount(cell: Run) -> bool:
    return kind_of(cell.text) is Kind.NUMBER and "%" not in cell.text
