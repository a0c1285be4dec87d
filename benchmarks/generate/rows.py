"""Turns an account into the lines of its table, before they are given pages."""

from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from typing import Literal

from benchmarks.generate.account import Account, Payment
from benchmarks.generate.layout import Kind, Layout

Cells = dict[Kind, str]


@dataclass(frozen=True)
class Row:
    lines: list[Cells]
    style: Literal["payment", "total", "heading"] = "payment"
    balance: Decimal | None = None
    """What would be carried forward if the page ended here."""
    truth: dict[str, str] = field(default_factory=dict)


def table_rows(layout: Layout, account: Account) -> list[Row]:
    payments, words = account.payments, layout.locale.words
    following = [payment.day for payment in payments[1:]] + [None]
    ends_day = [payment.day != day for payment, day in zip(payments, following, strict=True)]
    order = -1 if layout.newest_first else 1
    rows, last_day = [], None
    for payment, is_day_end in zip(payments[::order], ends_day[::order], strict=True):
        dated = not layout.merged_dates or payment.day != last_day
        with_balance = layout.has("balance") and (is_day_end or not layout.day_end_balances)
        truth = {"date": payment.day.isoformat(), "amount": str(payment.amount)}
        if with_balance:
            truth["balance"] = str(payment.balance)
        rows.append(Row(_lines(layout, payment, dated, with_balance), balance=payment.balance, truth=truth))
        last_day = payment.day
    if layout.sections:
        rows = _in_sections(layout, layout.sections, account, rows)
    if layout.summary == "rows":
        ends = [
            balance_row(layout, words.opening, account.opening),
            balance_row(layout, words.closing, account.closing),
        ]
        first, last = ends[::order]
        rows = [first, *rows, last]
    return rows + (_by_type(layout, account) if layout.listed_twice else [])


def _in_sections(layout: Layout, headings: tuple[str, str], account: Account, rows: list[Row]) -> list[Row]:
    listed = []
    for heading, total in zip(headings, (account.credits, account.debits), strict=True):
        listed.append(Row([{"date": heading}], "heading"))
        listed += [row for row in rows if Decimal(row.truth["amount"]) * total > 0]
        listed.append(Row([{"description": f"Total {heading.lower()}", **_amount(layout, total)}], "total"))
    return listed


def balance_row(layout: Layout, label: str, balance: Decimal) -> Row:
    return Row([{"description": label, _last_money(layout): layout.money(balance, layout.balance_signs)}], "total")


def _last_money(layout: Layout) -> Kind:
    return next(c.kind for c in reversed(layout.columns) if c.kind in ("balance", "amount", "credit", "debit"))


def _lines(layout: Layout, payment: Payment, dated: bool, with_balance: bool) -> list[Cells]:
    lines: list[Cells] = [{"description": text} for text in payment.description]
    lines[0]["reference"] = payment.reference
    lines[0]["value_date"] = layout.day(payment.day + timedelta(int(payment.reference) % 3))
    if dated:
        lines[0]["date"] = layout.day(payment.day)
    lines[payment.amount_line].update(_amount(layout, payment.amount))
    if with_balance:
        lines[payment.amount_line]["balance"] = layout.money(payment.balance, layout.balance_signs)
    return lines


def _amount(layout: Layout, amount: Decimal) -> Cells:
    """The amount for every kind of column that could show it."""
    side: Kind = "debit" if amount < 0 else "credit"
    signed = layout.money(amount) if layout.has("side") else layout.money(amount, layout.signs)
    return {side: layout.money(amount), "amount": signed, "side": layout.sides[amount >= 0]}


def _by_type(layout: Layout, account: Account) -> list[Row]:
    rows = []
    titles = {column.kind: column.title for column in layout.columns}
    words = layout.locale.words
    for title, label, total in (
        (titles["credit"], words.credits, account.credits),
        (titles["debit"], words.debits, account.debits),
    ):
        rows.append(Row([{"date": title}], "heading"))
        rows += [Row(_lines(layout, p, True, False)) for p in account.payments if p.amount * total > 0]
        rows.append(Row([{"description": label, **_amount(layout, total)}], "total"))
    return rows
