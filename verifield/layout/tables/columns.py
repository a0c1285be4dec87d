"""Columns, as the stretches of x that a table's pieces of text keep to."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

from verifield.layout.tables.pieces import cut_before
from verifield.layout.text import Run
from verifield.layout.tokens import Kind, kind_of

_LEFT, _RIGHT = attrgetter("left"), attrgetter("right")


@dataclass(slots=True)
class Column:
    left: float
    right: float
    pieces: list[Run] = field(default_factory=list)
    kinds: Counter[Kind] = field(default_factory=Counter)

    @property
    def kind(self) -> Kind:
        text, numbers, dates = self.kinds[Kind.TEXT], self.kinds[Kind.NUMBER], self.kinds[Kind.DATE]
        if not text + numbers + dates:
            return Kind.BLANK
        return Kind.TEXT if text > numbers + dates else Kind.DATE if dates > numbers else Kind.NUMBER

    def note(self, piece: Run) -> None:
        self.pieces.append(piece)
        self.kinds[kind_of(piece.text)] += 1

    def lines_up_with(self, piece: Run) -> bool:
        return any(aligned(piece, other) for other in self.pieces[:2] + self.pieces[-4:])


def aligned(a: Run, b: Run) -> bool:
    """Whether two pieces share their left edge, right edge or middle."""
    left, right = a.x - b.x, a.x + a.width - b.x - b.width
    return min(abs(left), abs(right), abs(left + right) / 2) < 0.5 * a.height


class Columns:
    """Columns from the left, which never overlap."""

    def __init__(self, columns: Iterable[Column] = ()) -> None:
        self.all = list(columns)

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, index: int) -> Column:
        return self.all[index]

    @property
    def left(self) -> float:
        return self.all[0].left

    @property
    def right(self) -> float:
        return self.all[-1].right

    def under(self, left: float, right: float, slack: float = 0.0) -> range:
        """The columns that a stretch reaches into by more than the slack."""
        slack = min(slack, (right - left) / 3)
        return range(bisect_right(self.all, left + slack, key=_RIGHT), bisect_left(self.all, right - slack, key=_LEFT))

    def reached_by(self, piece: Run) -> range:
        return self.under(piece.x, piece.x + piece.width, 0.2 * piece.height)

    def home_of(self, piece: Run) -> int:
        """Text that runs over several columns belongs to the first, a number to the one that holds most of it."""
        reached = self.reached_by(piece)
        if len(reached) == 1 or (reached and kind_of(piece.text) is Kind.TEXT):
            return reached[0]
        near = range(max(reached.start - 1, 0), min(reached.stop + 1, len(self.all)))
        return max(near, key=lambda i: min(piece.right, self.all[i].right) - max(piece.x, self.all[i].left))

    def add(self, piece: Run) -> bool:
        """Widens the piece's column, or starts one. A piece that bridges columns is refused."""
        reached = self.reached_by(piece)
        if len(reached) > 1:
            return False
        index = reached.start
        if not reached:
            self.all.insert(index, Column(piece.center[0], piece.center[0]))
        column = self.all[index]
        column.left, column.right = min(column.left, piece.x), max(column.right, piece.right)
        if index:
            column.left = max(column.left, self.all[index - 1].right)
        if index + 1 < len(self.all):
            column.right = min(column.right, self.all[index + 1].left)
        column.note(piece)
        return True

    def merge_with_next(self, index: int) -> None:
        left, right = self.all[index], self.all.pop(index + 1)
        left.right = right.right
        left.pieces += right.pieces
        left.kinds += right.kinds

    def cut(self, pieces: Iterable[Run], *, headings: bool = False) -> list[Run]:
        """The pieces, with those that span columns parted at their word boxes where that gives each its own."""
        return [part for piece in pieces for part in self._cut(piece, headings)]

    def _cut(self, piece: Run, headings: bool) -> list[Run]:
        if len(piece.words) == 1 or len(self.reached_by(piece)) < 2:
            return [piece]
        homes: list[int] = []
        for word in (Run([word]) for word in piece.words):
            in_gutter = homes and not headings and not self.reached_by(word) and self.all[homes[-1]].kind is Kind.TEXT
            homes.append(homes[-1] if in_gutter else self.home_of(word))
        parts = cut_before(piece, (i for i, (a, b) in enumerate(pairwise(homes), 1) if a != b))
        for part in parts:
            reached = self.reached_by(part)
            if len(reached) != 1 or not (headings or self._suits(part, self.all[reached[0]], part is parts[0])):
                return [piece]
        return parts

    @staticmethod
    def _suits(part: Run, column: Column, first: bool) -> bool:
        if column.kind is not Kind.TEXT:
            return kind_of(part.text) is not Kind.TEXT
        return first or any(abs(part.x - other.x) < 0.3 * part.height for other in column.pieces[-4:])


def find_columns(lines: Sequence[Sequence[Run]]) -> Columns:
    """The columns of a table's body. Narrow pieces go first, so that one wide piece can't hide a gutter."""
    columns = Columns()
    wide = [p for p in sorted((p for line in lines for p in line), key=attrgetter("width")) if not columns.add(p)]
    wide = [part for part in columns.cut(wide) if not columns.add(part)]
    bridges = Counter(gutter for piece in wide for gutter in columns.reached_by(piece)[:-1])
    for gutter in sorted(bridges, reverse=True):
        right = columns[gutter + 1]
        support = min(len(columns[gutter].pieces), len(right.pieces))
        if bridges[gutter] >= support * (0.5 if right.kind is Kind.TEXT or support == 1 else 3):
            columns.merge_with_next(gutter)
    for piece in wide:
        columns.add(piece)
    return columns
