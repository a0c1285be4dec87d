"""The breakdown of tax by rate."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import permutations

from verifield.structure.invoice.lines import Line, Printed, column_headings
from verifield.structure.invoice.roles import Role, meaning_of
from verifield.structure.invoice.words import AMOUNTS

CENT = Decimal("0.01")
_HIGHEST_RATE = 30
_MOST_NUMBERS = 9
_LONGEST_GAP = 2
"""Lines with no amounts that may stand between a tax table's heading and its rows."""


@dataclass(frozen=True, slots=True)
class TaxRow:
    amount: Printed
    rate: Printed | None = None
    base: Printed | None = None
    gross: Printed | None = None


@dataclass(slots=True)
class TaxTables:
    rows: list[TaxRow]
    foot: TaxRow | None
    """The row that sums the others."""
    used: set[Printed]


def tax_on(amount: Decimal, rate: Decimal, *, included: bool = False) -> Decimal:
    return amount * rate / (100 + rate if included else 100)


def tax_tolerance(tax: Decimal) -> Decimal:
    """Tax may be rounded line by line, so it drifts from rate times base as the bill grows."""
    return min(2 * CENT + abs(tax) / 200, 10 * CENT).quantize(CENT)


def find_tax_tables(lines: list[Line]) -> TaxTables:
    """Rows that name a tax, or stand under a heading that does, and show what is taxed beside the tax."""
    tables = TaxTables([], None, set())
    since_heading, tax_so_far = _LONGEST_GAP + 1, Decimal(0)
    for line in lines:
        if not line.amounts:
            # The items' headings may have a second line, such as `(excl. VAT)  (incl. VAT)`.
            is_heading = _is_heading(line) and not (line.index and column_headings(lines[line.index - 1]))
            since_heading = 0 if is_heading else since_heading + 1 + _LONGEST_GAP * bool(column_headings(line))
            continue
        label = " ".join(run.text for run in line.between(None, line.amounts[0]))
        meaning = meaning_of(label)
        is_named = bool(meaning and meaning.role is Role.TAX and meaning.strange_words <= 2)
        is_headed = since_heading <= _LONGEST_GAP
        amounts = _before_next_label(line)
        row = _row(line, amounts, is_headed) if (is_named or is_headed) and len(amounts) > 1 else None
        if row is None:
            since_heading += 1 if len(amounts) > 1 else _LONGEST_GAP + 1
            continue
        tables.used.update(amounts)
        is_sum = len(tables.rows) > 1 and row.amount.value == tax_so_far
        if not row.rate and (is_sum or (meaning and "total" in meaning.words)):
            tables.foot, since_heading = row, _LONGEST_GAP + 1
        else:
            tables.rows.append(row)
            tax_so_far += row.amount.value
    return tables


def _is_heading(line: Line) -> bool:
    kinds = [found.kind for run in line.runs if len(run.words) <= 6 for found in AMOUNTS.find(run.text)]
    names_columns = len(kinds) >= 2 and (len(line.runs) > 1 or len(kinds) > 2)
    return "tax" in kinds and names_columns and not line.numbers and not column_headings(line)


def _before_next_label(line: Line) -> list[Printed]:
    """A tax table often has the totals at its side."""
    for count, (left, right) in enumerate(zip(line.amounts, line.amounts[1:], strict=False), 1):
        meanings = (meaning_of(run.text) for run in line.between(left, right))
        if any(meaning and meaning.words != {"tax"} for meaning in meanings):
            return line.amounts[:count]
    return line.amounts


def _row(line: Line, amounts: list[Printed], is_headed: bool) -> TaxRow | None:
    numbers = [each for each in line.numbers if each in amounts or not each.is_money]
    if len(numbers) > _MOST_NUMBERS:
        return None
    percents = [each for each in numbers if each.is_percent]
    # Beside several different amounts, a bare 0.00 is an empty column, such as the freight.
    has_one_amount = len({each.value for each in amounts if each.value}) <= 1
    rates = percents or [n for n in numbers if 0 < n.value <= _HIGHEST_RATE or (not n.value and has_one_amount)]
    pairs = [(a, b) for a, b in permutations(amounts[::-1], 2) if abs(b.value) < abs(a.value) or not a.value]
    for rate in rates:
        for included in (False, True):
            for taxed, tax in pairs:
                gap = abs(tax_on(taxed.value, rate.value, included=included) - tax.value)
                if rate not in (taxed, tax) and gap <= (tax_tolerance(tax.value) if rate.value else 0):
                    if included:
                        return TaxRow(tax, rate, gross=taxed)
                    return TaxRow(tax, rate, taxed, _gross(amounts, taxed, tax))
    for base, tax in pairs:
        gross = _gross(amounts, base, tax) if base.value else None
        is_exempt = is_headed and not tax.value and len(amounts) == 3 and gross is amounts[-1]
        if is_exempt or (tax.value and gross and (gross is amounts[-1] or len(amounts) == 3)):
            return TaxRow(tax, percents[0] if percents else None, base, gross)
    if is_headed and percents and len(amounts) == 3:
        tax, base, gross = sorted(amounts, key=lambda each: abs(each.value))
        return TaxRow(tax, percents[0], base, gross)
    most = tax_on(abs(amounts[-2].value), Decimal(100 if percents else _HIGHEST_RATE))
    if (is_headed or percents) and len(amounts) <= 3 and abs(amounts[-1].value) <= most:
        return TaxRow(amounts[-1], percents[0] if percents else None, amounts[-2])
    return None


def _gross(amounts: list[Printed], base: Printed, tax: Printed) -> Printed | None:
    others = (each for each in amounts[::-1] if each not in (base, tax))
    return next((each for each in others if each.value == base.value + tax.value), None)
