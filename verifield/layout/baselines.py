"""Which boxes stand on one baseline."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from verifield.model.geometry import Boxed

_SAME_LINE = 0.45
"""Of the smaller height. Just under a half, which is where a cell centred beside two lines stands."""


def typical_height(boxes: Sequence[Boxed]) -> float:
    return max(median(box.height for box in boxes), 0.01) if boxes else 1.0


def group_by_baseline(boxes: Sequence[Boxed]) -> list[list[int]]:
    """Indices of upright boxes, line by line from the top, each line from the left.

    A line grows from one box to the next, so it follows a gentle curve.
    """
    step = typical_height(boxes)
    middles = [box.y + box.height / 2 for box in boxes]
    lines: list[list[int]] = []
    ending_near: dict[int, set[int]] = defaultdict(set)

    def misfit(left: int, right: int) -> float:
        """Below 1 if the right box can follow the left one."""
        a, b = boxes[left], boxes[right]
        small, large = sorted((a.height, b.height))
        if a.x + a.width - b.x > max(min(a.width, b.width) / 2, 0.0) + small / 4:
            return 1.0
        reach = _SAME_LINE * small + 0.25 * (min(large, 2.5 * small) - small)
        return abs(middles[left] - middles[right]) / max(reach, 0.01)

    def end_with(line: int, index: int, *, replacing: bool = False) -> None:
        if lines[line]:
            ending_near[int(middles[lines[line][-1]] // step)].discard(line)
        lines[line][len(lines[line]) - replacing :] = [index]
        ending_near[int(middles[index] // step)].add(line)

    waiting = sorted(range(len(boxes)), key=lambda i: (boxes[i].x, middles[i]), reverse=True)
    while waiting:
        index = waiting.pop()
        band, bands = int(middles[index] // step), min(int(boxes[index].height / step) + 1, 8)
        best = (1.0, -1, False)
        for near in range(band - bands, band + bands + 1):
            for line in ending_near.get(near, ()):
                *_, last = members = lines[line][-2:]
                if (fit := misfit(last, index)) < 1:
                    best = min(best, (fit, line, False))
                elif len(members) == 2 and (fit := misfit(members[0], index)) < misfit(members[0], last):
                    # The line took a box just above or below this one, which fits it better.
                    best = min(best, (fit, line, True))
        _, line, replacing = best
        if line < 0:
            line = len(lines)
            lines.append([])
        elif replacing:
            waiting.append(lines[line][-1])
        end_with(line, index, replacing=replacing)
    return sorted(lines, key=lambda line: (sum(middles[i] for i in line) / len(line), boxes[line[0]].x))
