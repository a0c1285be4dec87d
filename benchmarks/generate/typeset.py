"""Sets a statement on its pages."""

from dataclasses import replace
from decimal import Decimal
from itertools import accumulate

from benchmarks.generate.account import Account
from benchmarks.generate.layout import Layout
from benchmarks.generate.rows import Cells, Row, balance_row
from benchmarks.generate.sheet import GREY, WHITE, Colour, Pen, Run, Sheet

_MARGIN, _PAD, _FOOT = 42.0, 4.0, 62.0
_LINE = 1.25
_RULE, _STAMP = (0.62, 0.62, 0.62), (0.75, 0.2, 0.2)
_MONEY = ("debit", "credit", "amount", "balance")


def typeset(layout: Layout, account: Account, rows: list[Row]) -> list[Sheet]:
    setter = _Typesetter(layout, account)
    for row in rows:
        setter.add(row)
    return setter.finish()


def _tint(colour: Colour, share: float) -> Colour:
    red, green, blue = (1 - share * (1 - channel) for channel in colour)
    return red, green, blue


class _Typesetter:
    def __init__(self, layout: Layout, account: Account) -> None:
        self.layout, self.account, self.words = layout, account, layout.locale.words
        self.pen = Pen(layout.family, layout.size)
        self.bold = replace(self.pen, bold=True)
        self.label = replace(self.pen, colour=GREY)
        self.right = layout.paper[0] - _MARGIN
        self.step = _LINE * layout.size
        self.sheets: list[Sheet] = []
        self.balance: Decimal | None = None
        self.shaded = False
        self._start_page()

    def add(self, row: Row) -> None:
        # A heading stays with the row after it.
        lines = 5 if row.style == "heading" else len(row.lines)
        if self._room() < lines:
            if self.layout.split_rows and row.style == "payment" and self._room() > 0:
                fits = self._room()
                self._draw(replace(row, lines=row.lines[:fits]))
                row = replace(row, lines=row.lines[fits:])
            self._turn_page()
        self._draw(row)
        self.balance = row.balance

    def finish(self) -> list[Sheet]:
        if self.layout.daily_balances:
            self._daily_balances()
        small = replace(self.label, size=7.5)
        for number, sheet in enumerate(self.sheets, 1):
            sheet.write(self.words.notice, _MARGIN, sheet.height - 36, small)
            sheet.write(self.words.page.format(number, len(self.sheets)), self.right, sheet.height - 36, small, "right")
        return self.sheets

    def _daily_balances(self) -> None:
        days = list({payment.day: payment.balance for payment in self.account.payments}.items())
        height = -(-len(days) // 3)
        if self._room() < height + 6:
            self._start_page(with_header=False)
        self.sheet.write(self.layout.daily_balances, _MARGIN, self.y + 2 * self.step, self.bold)
        for panel in range(3):
            own = days[panel * height : (panel + 1) * height]
            cells = [(self.layout.day(day), self.layout.money(value, self.layout.balance_signs)) for day, value in own]
            for index, (day, balance) in enumerate([("Date", "Amount"), *cells]):
                x, y = _MARGIN + panel * 175, self.y + (3.5 + index) * self.step
                self.sheet.write(day, x, y, self.pen)
                self.sheet.write(balance, x + 130, y, self.pen, "right")

    def _height(self, lines: int) -> float:
        return self.layout.leading * self.layout.size + (lines - 1) * self.step

    def _room(self) -> int:
        """How many lines a row could have and still fit on this page."""
        free = self.sheet.height - _FOOT - self.y - self.layout.carried_forward * self._height(1)
        return int((free - self._height(1)) // self.step) + 1

    def _turn_page(self) -> None:
        carried = self.balance if self.layout.carried_forward else None
        if carried is not None:
            self._draw(balance_row(self.layout, self.words.carried, carried))
        self._start_page()
        if carried is not None:
            self._draw(balance_row(self.layout, self.words.brought, carried))

    def _start_page(self, with_header: bool = True) -> None:
        layout, first = self.layout, not self.sheets
        self.sheet = Sheet(*layout.paper)
        self.sheets.append(self.sheet)
        left = _MARGIN + (0 if first else layout.later_shift)
        unit = (self.right - _MARGIN - layout.later_shift) / sum(column.width for column in layout.columns)
        self.edges = list(accumulate((column.width * unit for column in layout.columns), initial=left))
        account_label = self.words.card if layout.card else self.words.account
        if first:
            self.y: float = self._summary(self._letterhead(account_label))
        else:
            self.sheet.write(layout.bank, _MARGIN, 52, replace(self.bold, size=11, colour=layout.accent))
            self.sheet.write(f"{account_label}: {self.account.number}", self.right, 52, self.pen, "right")
            self.y = 68
        if first and layout.stamp:
            stamp = Pen("sans", 24, True, _STAMP)
            self.sheet.runs.append(Run(layout.stamp, self.sheet.width * 0.52, self.y + 22, stamp, degrees=12))
        if with_header and (not layout.sections if first else layout.repeat_header):
            self._header()

    def _letterhead(self, account_label: str) -> float:
        layout, locale, sheet, words = self.layout, self.layout.locale, self.sheet, self.words
        sheet.write(layout.bank, _MARGIN, 60, replace(self.bold, size=18, colour=layout.accent))
        sheet.write(locale.branch, _MARGIN, 75, replace(self.label, size=8))
        sheet.write(
            words.card_title if layout.card else words.title, self.right, 60, replace(self.pen, size=13), "right"
        )
        sheet.fill(_MARGIN, 84, self.right - _MARGIN, 1.2, layout.accent)
        start, end = layout.period_dates or (locale.full_date, locale.full_date)
        period = words.span.format(layout.day(self.account.start, start), layout.day(self.account.end, end))
        fields = [(account_label, self.account.number), (words.period, period), (words.currency, locale.currency)]
        fields += layout.extra_fields
        address = (locale.holder, *locale.home)
        pitch = 1.5 * layout.size
        for index, line in enumerate(address):
            sheet.write(line, _MARGIN, 108 + index * pitch, self.pen if index else self.bold)
        below = 114 + len(address) * pitch
        if layout.letterhead == "sentence":
            sheet.write(
                f"{account_label} {self.account.number} · {period} · {locale.currency}", _MARGIN, below, self.pen
            )
            return below + 1.5 * pitch
        if layout.letterhead == "stacked":
            x = _MARGIN
            for label, value in fields:
                sheet.write(label.upper(), x, below, replace(self.label, size=7))
                sheet.write(value, x, below + pitch, self.pen)
                x += max(200, self.pen.width(value) + 16)
            return below + 2.5 * pitch
        values = self.right - max(self.pen.width(value) for _, value in fields)
        labels = values - 16 - max(self.pen.width(label) for label, _ in fields)
        for index, (label, value) in enumerate(fields):
            sheet.write(label + ":", labels, 108 + index * pitch, self.label)
            sheet.write(value, values, 108 + index * pitch, self.pen)
        return 114 + max(len(fields), len(address)) * pitch

    def _summary(self, top: float) -> float:
        layout, account, words = self.layout, self.account, self.words
        figures = [
            (words.opening, layout.money(account.opening, layout.balance_signs)),
            (words.credits, layout.money(account.credits)),
            (words.debits, layout.money(account.debits)),
            (words.closing, layout.money(account.closing, layout.balance_signs)),
        ]
        if layout.summary == "rows":
            return top
        if layout.summary == "signed":
            ends = [layout.day(day, layout.locale.full_date) for day in (account.start, account.end)]
            marks = [(f" {ends[0]}", ""), ("", "+ "), ("", "- "), (f" {ends[1]}", "")]
            for index, ((label, value), (day, sign)) in enumerate(zip(figures, marks, strict=True)):
                y = top + (index * 1.6 + 1) * layout.size
                self.sheet.write(label + day, self.right - 260, y, self.pen)
                self.sheet.write(sign + value, self.right, y, self.pen, "right")
            return top + 8.5 * layout.size
        if layout.summary == "across":
            width = self.right - _MARGIN
            self.sheet.fill(_MARGIN, top, width, 46, _tint(layout.accent, 0.07))
            for index, (label, value) in enumerate(figures):
                x = _MARGIN + 12 + index * width / len(figures)
                self.sheet.write(label, x, top + 17, self.label)
                self.sheet.write(value, x, top + 35, replace(self.bold, size=layout.size + 3))
            return top + 64
        for index, (label, value) in enumerate(figures):
            y, pen = top + (index * 1.5 + 1) * layout.size, self.bold if label == words.closing else self.pen
            self.sheet.write(label, _MARGIN, y, pen)
            self.sheet.write(value, _MARGIN + 26 * layout.size, y, pen, "right")
        return top + 8 * layout.size

    def _header(self) -> None:
        layout, height = self.layout, self._height(1) + 2
        if layout.header == "rule":
            self._band(self.y + height - 1, 0.9, layout.accent)
        else:
            self._band(self.y, height, _tint(layout.accent, 1 if layout.header == "reversed" else 0.14))
        pen = replace(self.bold, colour=WHITE) if layout.header == "reversed" else self.bold
        self._line({column.kind: column.title for column in layout.columns}, self.y + 1, pen)
        self._close(height)

    def _draw(self, row: Row) -> None:
        if row.style == "heading":
            title = replace(self.bold, size=self.layout.size + 2)
            self.sheet.write(row.lines[0]["date"], self.edges[0] + _PAD, self.y + 2.2 * self.step, title)
            self.y += 2.7 * self.step
            self._header()
            return
        height = self._height(len(row.lines))
        if self.layout.zebra and self.shaded:
            self._band(self.y + 0.3, height - 0.3, _tint(self.layout.accent, 0.07))
        self.shaded = not self.shaded
        for index, cells in enumerate(row.lines):
            self._line(cells, self.y + index * self.step, self.bold if row.style == "total" else self.pen)
        self._close(height)

    def _line(self, cells: Cells, top: float, pen: Pen) -> None:
        baseline = top + self._height(1) / 2 + 0.33 * pen.size
        if self.layout.tight_dates and "date" in cells:
            cells = {**cells, "date": f"{cells['date']} {cells['description']}", "description": ""}
        for column, left, right in zip(self.layout.columns, self.edges, self.edges[1:], strict=False):
            if column.kind in _MONEY:
                self.sheet.write(cells.get(column.kind, ""), right - _PAD, baseline, pen, "right")
            else:
                self.sheet.write(cells.get(column.kind, ""), left + _PAD, baseline, pen)

    def _close(self, height: float) -> None:
        if self.layout.rules == "grid":
            self._band(self.y - 0.25, 0.5, _RULE)
            for x in self.edges:
                self.sheet.fill(x - 0.25, self.y, 0.5, height, _RULE)
        self.y += height
        if self.layout.rules != "none":
            self._band(self.y - 0.25, 0.5, _RULE)

    def _band(self, y: float, height: float, colour: Colour) -> None:
        self.sheet.fill(self.edges[0], y, self.edges[-1] - self.edges[0], height, colour)
