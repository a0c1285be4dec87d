"""Typed cells and rows, which every tabular format writes in its own way."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from verifield.model.geometry import BoundingBox
from verifield.model.page import Status
from verifield.model.result import Result
from verifield.review.value_doubts import in_words
from verifield.spool import Spool

Content = str | Decimal | datetime.date | bool


class Value(NamedTuple):
    content: Content
    page: int | None = None
    status: Status | None = None
    """None for what doesn't come from the page, such as the file's name."""
    doubt: str = ""

    @property
    def is_doubtful(self) -> bool:
        return self.status is Status.NEEDS_REVIEW

    @property
    def text(self) -> str:
        if isinstance(self.content, bool):
            return str(self.content).upper()
        return f"{self.content:f}" if isinstance(self.content, Decimal) else str(self.content)


Row = dict[str, Value]
"""By column. An empty cell is left out."""

JUDGEMENT = ("page", "status", "review")
DUPLICATE = "possibleDuplicateOf"
OWN_COLUMNS = ("file", "documentType", DUPLICATE, "documentStatus", "documentReview", *JUDGEMENT)


_ROWS_AT_ONCE = 200


class Rows:
    """Rows in a spool, since a long statement's don't fit in memory beside its result."""

    def __init__(self, rows: Iterable[Row] = (), spool: Spool[list[Row]] | None = None) -> None:
        self.columns: dict[str, None] = {}
        """Those that have a value in any row."""
        self._spool = spool or Spool()
        self._count = 0
        self._places: list[int] = []
        self._latest: list[Row] = []
        for row in rows:
            self.append(row)
        self._put_away()

    def __len__(self) -> int:
        return self._count

    def append(self, row: Row) -> None:
        self._count += 1
        self.columns.update(dict.fromkeys(row))
        self._latest.append(row)
        if len(self._latest) == _ROWS_AT_ONCE:
            self._put_away()

    def __iter__(self) -> Iterator[Row]:
        return chain(chain.from_iterable(map(self._spool.get, self._places)), self._latest)

    def _put_away(self) -> None:
        if self._latest:
            self._places.append(self._spool.put(self._latest))
            self._latest = []


@dataclass(slots=True)
class Sheet:
    name: str
    columns: list[str]
    rows: Iterable[Row]

    @staticmethod
    def of(name: str, rows: Iterable[Row], columns: Iterable[str] = ()) -> "Sheet":
        """The columns that are given come first, and stay even if they are empty."""
        kept = rows if isinstance(rows, Rows) else Rows(rows)
        return Sheet(name, ordered([*columns, *kept.columns]), kept)


def ordered(columns: Iterable[str]) -> list[str]:
    """Each once: where a row is from, what it holds, and how far it can be trusted."""
    places = {"file": -2, "documentType": -1, "page": 1, "status": 2, "review": 3}
    places |= {"documentStatus": 4, "documentReview": 5}
    return sorted(dict.fromkeys(columns), key=lambda column: places.get(column, 0))


def free_name(name: str) -> str:
    """A column of the document's can't take the place of one of Verifield's."""
    return f"data.{name}" if name.casefold() in _RESERVED else name


_RESERVED = {column.casefold() for column in OWN_COLUMNS}


def judged(own: Row, inherited: Row | None = None) -> Row:
    """The row with its page, the worst status of its cells, and what to review."""
    row = (inherited or {}) | own
    doubts = [f"{column}: {value.doubt}" for column, value in row.items() if value.is_doubtful]
    statuses = [value.status for value in row.values() if value.status]
    if pages := [value.page for value in own.values() if value.page]:
        row["page"] = Value(Decimal(min(pages)))
    if statuses:
        row["status"] = status_cell(Status.worst(statuses))
    if doubts:
        row["review"] = Value(" ".join(doubts))
    return row


def status_cell(status: str) -> Value:
    return Value(str(status), status=Status.NEEDS_REVIEW if status in ("needs_review", "failed", "rejected") else None)


def verdict(result: Result) -> Row:
    """A row whose own cells are sound may still belong to a document that doesn't add up."""
    row = {"documentStatus": status_cell(result.status)}
    if reasons := why_not_accepted(result):
        row["documentReview"] = Value(" ".join(reasons))
    return row


def why_not_accepted(result: Result) -> list[str]:
    return [result.error.message] if result.error else result.reasons


class Judge:
    """Gives a value of a result its page and status. One that a failed check names is doubtful too."""

    def __init__(self, result: Result) -> None:
        self._blocks = result.blocks()
        failed = (check for check in result.checks if check.outcome == "failed")
        self._failed = {block_id: check.name for check in failed for block_id in check.block_ids}

    def value(
        self,
        content: Content,
        block_ids: Sequence[str],
        box: BoundingBox | None,
        status: Status | None = None,
        reasons: Iterable[str] = (),
    ) -> Value:
        blocks = [self._blocks[block_id] for block_id in block_ids]
        status = status or Status.worst(block.status for block in blocks)
        doubts = [in_words([reason]) for reason in reasons] if status is Status.NEEDS_REVIEW else []
        doubts += [block.explanation for block in blocks if block.status is Status.NEEDS_REVIEW and block.explanation]
        if failed := [f"The check {self._failed[id_]} failed." for id_ in block_ids if id_ in self._failed]:
            status = Status.NEEDS_REVIEW
        doubt = " ".join(dict.fromkeys(doubts + failed)) or ("It is in doubt." if status is Status.NEEDS_REVIEW else "")
        return Value(content, box.page_number if box else None, status, doubt)
