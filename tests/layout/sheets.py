"""Pages made of blocks placed by hand, with no PDF and no OCR."""

import math
from dataclasses import replace

from verifield.layout.analyse import analyse
from verifield.model.geometry import Box
from verifield.model.page import Page, TextBlock, Word

HEIGHT = 10.0
PITCH = 12.0
CHARACTER = 4.6
SPACE = 2.6


class Sheet:
    def __init__(self, number=1):
        self.number, self.blocks, self.rules, self.y = number, [], [], 60.0

    def put(self, x, y, text, height=HEIGHT):
        """A negative x is where the text ends. An empty text is unread ink."""
        scale = height / HEIGHT
        width = sum(SPACE if c == " " else CHARACTER for c in text) * scale or 24
        left = at = x if x >= 0 else -x - width
        words = []
        for word in text.split(" "):
            if word:
                words.append(Word(word, at, y, len(word) * CHARACTER * scale, height))
            at += (len(word) * CHARACTER + SPACE) * scale
        box = Box(left, y, width, height)
        block_id = f"p{self.number}b{len(self.blocks) + 1}"
        self.blocks.append(TextBlock(block_id, text, left, y, width, height, box.corners(), words))
        return self.blocks[-1]

    def lines(self, xs, *rows, pitch=PITCH):
        """Each row is its cells joined by `|`, and `?` is unread ink."""
        for row in rows:
            for x, text in zip(xs, row.split("|"), strict=False):
                if text:
                    self.put(x, self.y, "" if text == "?" else text)
            self.y += pitch
        return self

    def skip(self, points):
        self.y += points
        return self

    def rule(self, left, right):
        self.rules.append(((left, self.y), (right, self.y)))
        return self.skip(2)

    def grid(self, xs, ys):
        self.rules += [((xs[0], y), (xs[-1], y)) for y in ys] + [((x, ys[0]), (x, ys[-1])) for x in xs]
        return self

    def stamp(self, x, y, text, degrees):
        block = self.put(x, y, text, height=18)
        self.blocks[-1] = _moved(block, _turning(degrees, block.center))

    def page(self, degrees=0.0, bend=0.0):
        """`bend` is the slope that the lines gain over 100 points down the page, as on a curled receipt."""
        turn = _turning(degrees, (400, 400))

        def move(point):
            return turn((point[0], point[1] + bend * point[1] / 100 * (point[0] - 300)))

        return Page(
            page_number=self.number,
            width=800,
            height=800,
            text_angle=degrees,
            text_blocks=[_moved(block, move) for block in self.blocks],
            rules=[(move(start), move(end)) for start, end in self.rules],
        )


def _turning(degrees, pivot):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def turn(point):
        x, y = point[0] - pivot[0], point[1] - pivot[1]
        return pivot[0] + x * cos - y * sin, pivot[1] + x * sin + y * cos

    return turn


def _moved(block, move):
    def moved_box(item):
        box = Box.around(map(move, item.corners()))
        return replace(item, x=box.x, y=box.y, width=box.width, height=box.height)

    return replace(moved_box(block), polygon=list(map(move, block.polygon)), words=list(map(moved_box, block.words)))


def tables_of(*sheets, degrees=0.0):
    layout = analyse([sheet.page(degrees) for sheet in sheets])
    return [["|".join(cell.text for cell in row) for row in table.rows] for table in layout.tables]


def fields_of(sheet):
    return [(field.name, field.value) for field in analyse([sheet.page()]).fields]


def prose(count, start=0):
    """Lines of about the same width, each different."""
    return [f"line {start + n:02} of the text goes on about very little" for n in range(count)]
