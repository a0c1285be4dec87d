"""Checks by its printed page numbers that a document is whole."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from verifield.layout.rows import PageLayout
from verifield.layout.text import Run
from verifield.model.data import Check
from verifield.structure.checks import check_faults
from verifield.structure.context import Context

_NAMED = re.compile(
    r"\b(?:page|sheet|seite|blatt|p[aá]gina|p[aá]g|hoja|blad)\.?(?: ?n[or°º]\.?)?[ :]*"
    r"(\d{1,4}) ?(?:of|von|sur|de|van|di|/)"
    r" ?(\d{1,4})(?![\d/.,]\d)",
    re.IGNORECASE,
)
_BARE = re.compile(r"([1-9]\d{0,3}) ?(?:/|of) ?([1-9]\d{0,3})")
_MARGIN_ROWS = 4


class PageMark(NamedTuple):
    number: int
    out_of: int
    run: Run


def check_pages(context: Context) -> Check:
    """Several documents in one file each count their own pages. Pages with no number may be those that seem missing."""
    marks = [_marks(page) for page in context.layout.pages]
    named = [next((mark for mark in own if not _BARE.fullmatch(mark.run.text)), None) for own in marks]
    if not any(named) and len(marks) > 1 and all(marks) and len({own[-1].out_of for own in marks}) == 1:
        # A bare `1/3` is a page number, and no date, if it counts up through the pages.
        named = [own[-1] for own in marks] if len({own[-1].number for own in marks}) == len(marks) else named
    if not any(named):
        return Check(name="pages_complete", outcome="not_run", detail="The pages aren't numbered out of a total.")
    faults, unnumbered = [], named.count(None)
    for series in _series([mark for mark in named if mark]):
        numbers = [mark.number for mark in series]
        missing = series[0].out_of - len(set(numbers))
        if missing > unnumbered or (len(set(numbers)) < len(numbers)):
            faults.append([block_id for mark in series[:20] for block_id in mark.run.block_ids])
        unnumbered -= min(missing, unnumbered)
    failed = "By the printed page numbers, a page is missing or is there twice."
    return check_faults("pages_complete", faults, "Every page that the page numbers count is there.", failed)


def _marks(page: PageLayout) -> list[PageMark]:
    marks = []
    for index, row in enumerate(page.rows):
        if match := _NAMED.search(row.text):
            marks.append(PageMark(int(match[1]), int(match[2]), row.span(*match.span())))
        elif not _MARGIN_ROWS <= index < len(page.rows) - _MARGIN_ROWS and (
            match := _BARE.fullmatch(row.runs[-1].text)
        ):
            marks.append(PageMark(int(match[1]), int(match[2]), row.runs[-1]))
    return [mark for mark in marks if 0 < mark.number <= mark.out_of]


def _series(marks: list[PageMark]) -> Iterator[list[PageMark]]:
    series: list[PageMark] = []
    for mark in marks:
        if series and (mark.out_of != series[0].out_of or (mark.number == 1 and series[0].number == 1)):
            yield series
            series = []
        series.append(mark)
    yield series
