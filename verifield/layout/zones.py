"""Parting a page at the gutters between its columns of prose. The gaps in tables and forms part nothing."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from verifield.layout.baselines import group_by_baseline, typical_height
from verifield.model.geometry import Boxed

Lines = list[list[int]]

_PROSE_WIDTH = 9.0
"""In line heights: about 25 characters, which the narrowest newspaper column still has."""
_MOST_GUTTERS_TRIED = 24
_MOST_COLUMNS = 6
_TALLEST_ROW = 15


@dataclass(slots=True)
class _Paragraph:
    members: list[int]
    first_line: int
    left: float
    right: float


def zones(boxes: Sequence[Boxed], barriers: Sequence[Boxed] = ()) -> list[Lines]:
    """Indices of upright boxes, by zone in reading order, then by line. No gutter runs through a barrier."""
    return _Splitter(boxes, barriers).split(list(range(len(boxes))), _MOST_COLUMNS)


class _Splitter:
    def __init__(self, boxes: Sequence[Boxed], barriers: Sequence[Boxed]) -> None:
        self.boxes = boxes
        self.barriers = sorted(barriers, key=lambda barrier: barrier.y)
        self.height = typical_height(boxes)

    def split(self, indices: list[int], depth: int) -> list[Lines]:
        lines = [[indices[i] for i in line] for line in group_by_baseline([self.boxes[i] for i in indices])]
        paragraphs = self._paragraphs(lines) if depth else []
        prose = {index for paragraph in paragraphs for index in paragraph.members}
        found: list[Lines] = []
        done, tries = 0, _MOST_GUTTERS_TRIED
        for paragraph in paragraphs:
            for x in (paragraph.right + 0.2 * self.height, paragraph.left - 0.2 * self.height):
                if paragraph.first_line < done or not tries:
                    break
                start, end = self._clear_stretch(lines, paragraph.first_line, done, x, prose)
                left = [i for line in lines[start:end] for i in line if self.boxes[i].x < x]
                right = [i for line in lines[start:end] for i in line if self.boxes[i].x >= x]
                tries -= bool(left and right)
                if self._is_prose_beside(left, right, prose) or self._is_prose_beside(right, left, prose):
                    found += [lines[done:start], *self.split(left, depth - 1), *self.split(right, depth - 1)]
                    done = end
        return [zone for zone in [*found, lines[done:]] if zone]

    def _paragraphs(self, lines: Lines) -> list[_Paragraph]:
        """Stacks of three or more long lines, set close, that fill about the same width."""
        found: list[_Paragraph] = []
        growing: list[_Paragraph] = []
        for number, line in enumerate(lines):
            for index in line:
                box = self.boxes[index]
                if box.width < _PROSE_WIDTH * box.height:
                    continue
                growing = [p for p in growing if box.y - self.boxes[p.members[-1]].bottom < 1.3 * box.height]
                for paragraph in growing:
                    slack = 0.15 * (paragraph.right - paragraph.left)
                    if abs(box.x - paragraph.left) < 2 * box.height and abs(box.right - paragraph.right) < slack:
                        paragraph.members.append(index)
                        paragraph.left, paragraph.right = min(paragraph.left, box.x), max(paragraph.right, box.right)
                        break
                else:
                    growing.append(_Paragraph([index], number, box.x, box.right))
                    found.append(growing[-1])
        return [paragraph for paragraph in found if len(paragraph.members) >= 3]

    def _clear_stretch(self, lines: Lines, seed: int, floor: int, x: float, prose: set[int]) -> tuple[int, int]:
        """The lines around the seed that leave `x` clear, without headers and footers set apart from the prose."""

        def reach(numbers: range) -> tuple[int, bool]:
            kept, apart = seed, False
            for near, number in pairwise(numbers):
                upper, lower = (self.boxes[lines[n][0]] for n in sorted((near, number)))
                if self._barred(upper.center[1], lower.center[1], x):
                    return kept, True
                if any(self.boxes[i].x < x < self.boxes[i].right - 0.5 * self.height for i in lines[number]):
                    break
                apart = (apart or lower.y - upper.bottom > 1.5 * self.height) and prose.isdisjoint(lines[number])
                kept = kept if apart else number
            return kept, False

        (first, ruled_above), (last, ruled_below) = reach(range(seed, floor - 1, -1)), reach(range(seed, len(lines)))
        is_table_row = ruled_above and ruled_below and last - first < _TALLEST_ROW
        return first, first if is_table_row else last + 1

    def _barred(self, top: float, bottom: float, x: float) -> bool:
        first, last = (bisect_left(self.barriers, y, key=lambda barrier: barrier.y) for y in (top, bottom))
        return any(b.x + self.height < x < b.right - self.height for b in self.barriers[first:last])

    def _is_prose_beside(self, side: list[int], other: list[int], prose: set[int]) -> bool:
        """Whether `side` is prose, and `other` is not just the rest of the same rows."""
        long = [i for i in side if self.boxes[i].width >= _PROSE_WIDTH * self.boxes[i].height]
        if (
            min(len(side), len(other)) < 3
            or len(long) < 0.65 * len(side)
            or len(prose.intersection(side)) < 0.4 * len(side)
        ):
            return False
        if len(prose.intersection(other)) >= 0.6 * len(other):
            return True
        levels = sorted(self.boxes[i].center[1] for i in side)
        beside = sorted(y for i in other if levels[0] <= (y := self.boxes[i].center[1]) <= levels[-1])
        beside = beside[:1] + [y for above, y in pairwise(beside) if y - above > 0.5 * self.height]
        if len(beside) < 3 or 2 * len(beside) <= bisect_left(levels, beside[-1]) - bisect_left(levels, beside[0]):
            return False
        slack = 0.25 * self.height
        level = sum(bisect_left(levels, y - slack) < bisect_left(levels, y + slack) for y in beside)
        return level < 0.75 * len(beside) or (len(prose.intersection(other)) >= 3 and len(long) > 0.8 * len(side))
