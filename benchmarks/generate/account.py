"""Invents an account and payments that add up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from stdnum import iban

from benchmarks.generate.layout import Layout


@dataclass(frozen=True)
class Payment:
    amount: Decimal
    description: tuple[str, ...]
    reference: str
    amount_line: int
    day: date
    balance: Decimal = Decimal(0)


@dataclass(frozen=True)
class Account:
    number: str
    start: date
    end: date
    opening: Decimal
    payments: list[Payment]
    """Oldest first."""

    @property
    def closing(self) -> Decimal:
        return self.opening + self.debits + self.credits

    @property
    def debits(self) -> Decimal:
        return sum((payment.amount for payment in self.payments if payment.amount < 0), Decimal("0.00"))

    @property
    def credits(self) -> Decimal:
        return sum((payment.amount for payment in self.payments if payment.amount > 0), Decimal("0.00"))


def invent(layout: Layout, seed: int, rows: int) -> Account:
    """With the same seed, more rows add to the payments of fewer; only their dates move."""
    rng = Random(f"{layout.bank} {seed}")
    year, month = rng.randint(2023, 2026), rng.randint(1, 11)
    start = date(year, 12, 15) if layout.year_end else date(year, month, 1)
    end = date(year + 1, 1, 14) if layout.year_end else date(year, month + 1, 1) - timedelta(1)
    number = _number("XXXX XXXX XXXX ####" if layout.card else layout.locale.account, rng)
    size = rng.randint(20_000, 90_000) if layout.overdrawn else rng.randint(150_000, 900_000)
    opening = balance = _cents(size * layout.scale + rng.randint(0, 99)) * (-1 if layout.card else 1)

    drafts = _payments(layout, start, rng)
    calendar = Random(rng.random())
    days = sorted(start + timedelta(calendar.randint(0, (end - start).days)) for _ in range(rows))
    payments: list[Payment] = []
    for index, (day, draft) in enumerate(zip(days, drafts, strict=False)):
        balance += draft.amount
        is_repeat = 2 < index < 2 + layout.identical_rows
        payments.append(replace(draft, day=payments[-1].day if is_repeat else day, balance=balance))
    return Account(number, start, end, opening, payments)


def _payments(layout: Layout, start: date, rng: Random) -> Iterator[Payment]:
    words, drift, index = layout.locale.words, Decimal(0), 0
    income = words.income[2:] if layout.card else words.income  # nobody's salary goes to a card
    slack = Decimal(1500 * layout.scale)
    while True:
        # Income grows likelier as the money runs down, so balances fit their column however long the statement.
        incoming = rng.random() < (0.5 if drift < -slack else 0.15 if drift < 0 else 0.04)
        cents = round(10 ** (rng.uniform(3.7, 5.4) if incoming else rng.triangular(1.3, 5.2, 3.8)) * layout.scale)
        if layout.bare_cents and index % 9 == 4:
            cents = rng.randint(5, 99)
        elif cents > 2000 and rng.random() < 0.15:
            cents = round(cents, -3)
        details = [
            line.format(
                ref=rng.randrange(10**7, 10**8),
                date=layout.day(start, layout.locale.full_date),
                amount=layout.money(_cents(rng.randint(10, 499))),
            )
            for line in rng.sample(words.details, rng.randint(0, layout.detail_lines))
        ]
        amount_line = {"first": 0, "last": len(details), "any": rng.randint(0, len(details))}[layout.amount_line]
        description = (rng.choice(income if incoming else words.spending), *details)
        amount = _cents(cents if incoming else -cents)
        payment = Payment(amount, description, str(rng.randrange(10**9, 10**10)), amount_line, start)
        for _ in range(max(layout.identical_rows, 1) if index == 2 else 1):
            yield payment
            drift += amount
        index += 1


def _cents(count: int) -> Decimal:
    return Decimal(count).scaleb(-2)


def _number(pattern: str, rng: Random) -> str:
    number = "".join(str(rng.randint(1, 9)) if character == "#" else character for character in pattern)
    if number[0].isdigit() or number[0] == "X":
        return number
    country, rest = number[:2], number[2:]
    return str(iban.format(country + iban.calc_check_digits(f"{country}00{rest}") + rest))
