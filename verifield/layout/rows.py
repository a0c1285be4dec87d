"""A page as visual rows of runs, and what stands next to what."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from verifield.layout.baselines import group_by_baseline, typical_height
from verifield.layout.frame import Frame
from verifield.layout.text import PlacedWord, Row, Run
from verifield.model.geometry import Box, Segments, hundredths
from verifield.model.page import Page, TextBlock, Word

_LEADER = re.compile(r"(?:[.·…_] ?){3,}[.·…_]|…{2,}")
_TALL = re.compile(r"[^acegmnopqrsuvwxyz .,:;=+–—-]")
_DESCENDING = re.compile(r"[gjpqyç()\[\]{}|@_]")
_HANGING = re.compile(r"[,;$Q†‡]")
_WIDE_GAP = 1.45
"""In widths of a character: more than one space of a typewriter face, less than two."""


@dataclass(slots=True)
class PageLayout:
    page: Page
    rows: list[Row]
    """From the top."""
    rules: Segments
    """The page's drawn lines, upright."""
    line_height: float
    """The height of a typical block, as a unit for distances."""

    @property
    def runs(self) -> list[Run]:
        return [run for row in self.rows for run in row.runs]

    def right_of(self, run: Run) -> list[Run]:
        """The rest of its row, nearest first. For part of a run, what is left of that run comes first."""
        edge = run.words[-1].x + run.words[-1].width / 2
        rest = ([w for w in other.words if w.x > edge] for other in self.rows[run.words[-1].row].runs)
        return [Run(words) for words in rest if words]

    def left_of(self, run: Run) -> list[Run]:
        """What comes before it in its row, nearest first."""
        edge = run.words[0].x + run.words[0].width / 2
        rest = ([w for w in other.words if w.right < edge] for other in self.rows[run.row].runs[::-1])
        return [Run(words) for words in rest if words]

    def below(self, run: Run, lines: float = 2.0) -> Run | None:
        """The nearest run under it that shares some of its width, across a gap of at most so many lines."""
        return self._nearest(run, range(run.words[-1].row + 1, len(self.rows)), lines)

    def above(self, run: Run, lines: float = 2.0) -> Run | None:
        """The nearest run over it that shares some of its width, across a gap of at most so many lines."""
        return self._nearest(run, range(run.row - 1, -1, -1), lines)

    def _nearest(self, run: Run, indices: range, lines: float) -> Run | None:
        reach = lines * max(run.words[0].height, self.line_height)
        for index in indices:
            row = self.rows[index]
            if -row.overlap_y(run) > reach:
                break
            first = max(bisect_left(row.runs, run.x, key=lambda other: other.x) - 1, 0)
            near = row.runs[first : bisect_right(row.runs, run.right, key=lambda other: other.x)]
            best = max(near, key=run.overlap_x, default=None)
            if best and not best.words[0].askew and run.overlap_x(best) > 0 and -best.overlap_y(run) <= reach:
                return best
        return None


def lay_out(page: Page) -> PageLayout:
    blocks = page.text_blocks
    polygons = [list(block.polygon) for block in blocks]
    frame = Frame(polygons, page.text_angle)
    askew = {index for index, polygon in enumerate(polygons) if frame.is_askew(polygon)}
    boxes = list(map(frame.box, polygons))
    boxes = [box if index in askew else _line_box(blocks[index], box) for index, box in enumerate(boxes)]
    level = [index for index in range(len(blocks)) if index not in askew]
    lines = [[level[i] for i in line] for line in group_by_baseline([boxes[index] for index in level])]
    lines += [[index] for index in sorted(askew)]
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: sum(boxes[index].center[1] for index in line) / len(line)):
        runs: list[Run] = []
        for index in line:
            block, box = blocks[index], boxes[index]
            own = list(_runs(block, _words(block, box, frame, page.page_number, len(rows), index in askew)))
            if runs and own and _one_phrase(runs[-1], own[0]):
                own[0] = Run.joining([runs.pop(), own[0]])
            runs += own
        if runs:
            rows.append(Row(runs))
    rules = Segments((frame.point(start), frame.point(end)) for start, end in page.rules)
    return PageLayout(page, rows, rules, typical_height(boxes))


def _line_box(block: TextBlock, box: Box) -> Box:
    """A box about 1.15 em high, whoever read the block: a text layer's boxes hug the ink, and OCR's leave a margin."""
    if not block.readings:
        return box
    if block.readings[0].by != "text_layer":
        return Box(box.x, box.y + 0.05 * box.height, box.width, 0.9 * box.height)
    ascent = 0.72 if _TALL.search(block.text) else 0.62
    descent = 0.21 if _DESCENDING.search(block.text) else 0.12 if _HANGING.search(block.text) else 0.0
    em = box.height / (ascent + descent)
    return Box(box.x, box.y + (ascent - 0.9) * em, box.width, 1.15 * em)


def _words(block: TextBlock, box: Box, frame: Frame, page_number: int, row: int, askew: bool) -> list[PlacedWord]:
    if askew or not block.words:
        parts: list[Word | TextBlock] = [*block.words] or [block]
        return [
            PlacedWord(p.text, box.x, box.y, box.width, box.height, block, p, page_number, row, askew) for p in parts
        ]
    (x0, y0), (x1, y1), _, bottom_left = block.polygon
    angle = math.atan2(y1 - y0, x1 - x0)
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    height = math.dist((x0, y0), bottom_left)
    words, top, line_height = [], hundredths(box.y), hundredths(box.height)
    for word in block.words:
        # A word's page box is the level box around its slanted one, so it is too wide by a share of the height.
        width = (word.width - height * sin) / cos if cos > sin else (word.height - height * cos) / sin
        width = max(width, 0.01) if len(block.words) > 1 else min(max(width, box.width / 3), box.width)
        x = hundredths(frame.point(word.center)[0] - width / 2)
        words.append(PlacedWord(word.text, x, top, hundredths(width), line_height, block, word, page_number, row))
    return words


def _runs(block: TextBlock, words: list[PlacedWord]) -> Iterator[Run]:
    whole = Run(words)
    if len(words) == 1 and not _LEADER.search(whole.text):
        yield whole
        return
    # A text layer's lines were already parted by the pen's gaps, which unlike the ink's don't widen after a `1`.
    is_parted = bool(block.readings) and block.readings[0].by == "text_layer"
    wide = math.inf if is_parted else _WIDE_GAP * _character_width(words)
    doubled = [len(gap) > 1 for gap in re.findall(r"\s+", block.text.strip())] if "  " in block.text else []
    starts, offset = [0], 0
    for index, (word, following) in enumerate(pairwise(words)):
        offset += len(word.text) + bool(word.text)
        if following.x - word.x - word.width > wide or (index < len(doubled) and doubled[index]):
            starts.append(offset)
    cuts = sorted([(start, start) for start in starts[1:]] + [match.span() for match in _LEADER.finditer(whole.text)])
    if not cuts:
        yield whole
        return
    start = 0
    for end, resume in [*cuts, (len(whole.text), 0)]:
        if whole.text[start:end].strip():
            yield whole.span(start, end)
        start = max(start, resume)


def _character_width(words: list[PlacedWord]) -> float:
    mean = sum([word.width for word in words]) / max(sum([len(word.text) for word in words]), 1)
    return min(max(mean, 0.3 * words[0].height), words[0].height)


def _one_phrase(left: Run, right: Run) -> bool:
    """Whether two blocks are words one space apart. Numbers are never joined: close columns of them are common."""
    ends = [left.words[-1], right.words[0]]
    return (
        right.x - left.right < min(ends[0].height, ends[1].height)
        and right.x - left.right < 0.8 * _character_width(ends)
        and all(word.text and not any(map(str.isdigit, word.text)) for word in ends)
    )
