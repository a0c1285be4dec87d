"""A page's drawn lines, mended where they are dashed, doubled or broken by a scan."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from verifield.model.geometry import Segment

_AT = attrgetter("at")


@dataclass(slots=True, eq=False)
class Rule:
    at: float
    """The y of a horizontal rule, the x of a vertical one."""
    start: float
    end: float

    def covers(self, start: float, end: float) -> float:
        """The share of a stretch along which it runs."""
        return (min(end, self.end) - max(start, self.start)) / max(end - start, 0.01)


class Rules:
    """Rules of one direction, in order."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.all = sorted(rules, key=_AT)

    def between(self, low: float, high: float) -> list[Rule]:
        return self.all[bisect_left(self.all, low, key=_AT) : bisect_right(self.all, high, key=_AT)]

    def part(self, low: float, high: float, start: float, end: float, share: float = 0.5) -> bool:
        """Whether a rule lies between `low` and `high`, along at least this share of `start` to `end`."""
        return any(rule.covers(start, end) >= share for rule in self.between(low, high))


def sort_rules(segments: Iterable[Segment], line_height: float) -> tuple[Rules, Rules]:
    """The horizontal and the vertical rules among upright segments."""
    horizontal, vertical = [], []
    for (x0, y0), (x1, y1) in segments:
        if abs(y1 - y0) <= 0.05 * abs(x1 - x0):
            horizontal.append(Rule((y0 + y1) / 2, min(x0, x1), max(x0, x1)))
        elif abs(x1 - x0) <= 0.05 * abs(y1 - y0):
            vertical.append(Rule((x0 + x1) / 2, min(y0, y1), max(y0, y1)))
    return _mended(horizontal, line_height), _mended(vertical, line_height)


def in_line(rules: Iterable[Rule], slack: float) -> list[list[Rule]]:
    """Groups of rules that lie along one line."""
    groups: list[list[Rule]] = []
    for rule in sorted(rules, key=_AT):
        if groups and rule.at - groups[-1][-1].at <= slack and rule.at - groups[-1][0].at <= 2 * slack:
            groups[-1].append(rule)
        else:
            groups.append([rule])
    return groups


def _mended(rules: list[Rule], line_height: float) -> Rules:
    whole: list[Rule] = []
    for group in in_line(rules, 0.2 * line_height):
        group.sort(key=attrgetter("start"))
        whole.append(group[0])
        for rule in group[1:]:
            last = whole[-1]
            if rule.start - last.end > 0.3 * line_height:
                whole.append(rule)
                continue
            if rule.end - rule.start > last.end - last.start:
                last.at = rule.at
            last.end = max(last.end, rule.end)
    return Rules(rule for rule in whole if rule.end - rule.start >= 0.8 * line_height)
