"""Puts the total, and all that leads to it or follows from it, into `data`."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import product

from verifield.layout.text import Run
from verifield.structure.builder import Builder
from verifield.structure.invoice.figures import LARGEST_TAX_SHARE, Figure
from verifield.structure.invoice.items import Items, find_items
from verifield.structure.invoice.lines import Printed
from verifield.structure.invoice.roles import TOTALS, Role
from verifield.structure.invoice.sheet import Sheet
from verifield.structure.invoice.taxes import TaxRow
from verifield.structure.invoice.totals import Candidate, adjustment_choices, step, tax_choices
from verifield.structure.invoice.words import HALVES_OF_A_TAX, TILL
from verifield.structure.pointers import Path

_NO_MONEY = ("quantity", "discountPercent", "taxRate", "rate")


def add_amounts(builder: Builder, sheet: Sheet, total: Candidate) -> Items:
    _set(builder, ("total",), total.best.printed)
    ascents = sorted(total.ascents, key=lambda each: not each.base.printed.is_sure)
    taxed = [each for each in ascents if any(row.amount.value for row in each.taxes)]
    taxed.sort(key=lambda each: len(each.adjustments))
    adjusted = next((each for each in ascents if each.adjustments and (each.taxes or not taxed)), None)
    unrounded = next((each.base for each in ascents if each.is_repeat and each.is_rounded), None)
    net = next((each.base for each in taxed if not each.adjustments), None)
    subtotal = adjusted.base if adjusted else None
    if not subtotal and (labelled := _last(total.before, Role.SUBTOTAL)):
        subtotal = labelled if net is None or labelled.line <= net.line else None
    if not net and (labelled := _last(total.before, Role.NET)):
        net = labelled if subtotal is None or labelled.value != subtotal.value or not adjusted else None
    if net and net is subtotal and net.role is not Role.SUBTOTAL:
        subtotal = None
    if unrounded and unrounded.role not in TOTALS:
        unrounded = None
    choices = [taxed[0].taxes] if taxed else _likely_taxes(sheet, total, net)
    taxes = choices[0]

    bases = [each for each in (subtotal, net) if each]
    known = [*bases, *total.figures, *total.settlement.payments, *filter(None, [unrounded, total.rounding])]
    skip = sheet.tax_tables.used | {each.printed for each in known}
    steps = _steps(total, max(bases[:1], key=lambda each: each.line, default=None))
    adjustments = adjusted.adjustments if adjusted else () if bases and ascents else steps
    end = max(each.line for each in total.figures)
    targets = {bases[0].value} if subtotal else set()
    rounded = {total.value - (total.rounding.value if total.rounding else 0), total.value}
    for rows, chosen in product(choices, [adjustments] if bases and ascents and subtotal else [steps, ()]):
        extra, tax = sum(step(each, total.value) for each in chosen), _whole(rows)
        wanted = {
            value - extra - part for value in rounded | ({unrounded.value} if unrounded else set()) for part in (0, tax)
        }
        items = find_items(sheet.lines, sheet.figures, skip | {each.printed for each in chosen}, end, wanted | targets)
        if items.adds_up:
            taxes, adjustments = rows, adjusted.adjustments if adjusted else chosen
            break
    for key, figure in (
        ("subtotal", subtotal),
        ("net", net),
        ("totalBeforeRounding", unrounded),
        ("rounding", total.rounding),
    ):
        if figure:
            _set(builder, (key,), figure.printed)
    _add_entries(builder, "adjustments", [(each, step(each, total.value)) for each in adjustments])
    _add_taxes(builder, sheet, taxes, total)
    _add_settlement(builder, total)
    for index, item in enumerate(items.all):
        if item.description:
            builder.set(("lineItems", index, "description"), item.description.text, item.description)
        for key, part in item.parts.items():
            _set(builder, ("lineItems", index, key), part)
        _set(builder, ("lineItems", index, "amount"), item.amount, item.value)
    return items


def _whole(taxes: Sequence[TaxRow]) -> Decimal:
    return sum((row.amount.value for row in taxes), Decimal(0))


def _likely_taxes(sheet: Sheet, total: Candidate, net: Figure | None) -> list[tuple[TaxRow, ...]]:
    """Where no tax leads from a base to the total: it is included, or follows the items, or a figure is wrong."""
    # The tax above a total that doesn't lead to this one is of a part, such as one passenger's fare.
    leading_up = {total.value, *(ascent.base.value for ascent in total.ascents)}
    parts = (i for i, each in enumerate(total.before) if each.role is Role.TOTAL and each.value not in leading_up)
    choices = tax_choices(total, sheet.tax_tables, 0 if net else max(parts, default=0))
    if net:
        choices.sort(key=lambda rows: abs(total.value - net.value - _whole(rows)))
    else:
        # `GST taxable amount` reads like a tax too, and no sum is there to tell.
        most = LARGEST_TAX_SHARE * abs(total.value)
        choices = [rows for rows in choices if sum(abs(row.amount.value) for row in rows) <= most]
        choices.sort(key=lambda rows: not _is_all_the_tax(sheet, total, rows))
    several = [rows for rows in choices[1:] if len(rows) > 1 and not net]
    return [*choices[:1], *several[:1]] or [()]


def _is_all_the_tax(sheet: Sheet, total: Candidate, rows: Sequence[TaxRow]) -> bool:
    """Whether the rows come to as much as a table that covers the total, or else as all the rates that are named."""
    if table := sheet.tax_tables.rows:
        covered = sum(row.base.value + row.amount.value for row in table if row.base)
        return covered == total.value and _whole(rows) == _whole(table)
    rates = {
        (each.rate.value, *HALVES_OF_A_TAX.findall(each.label.text.upper())): each.value
        for each in total.nearby
        if each.role is Role.TAX and each.rate and each.label
    }
    # The same amount at another rate is likelier to be one tax, with its rate misread.
    distinct = {(value, *key[1:]) for key, value in rates.items()}
    return len(distinct) == len(rates) > 1 and _whole(rows) == sum(rates.values())


def _last(figures: list[Figure], role: Role) -> Figure | None:
    return next((each for each in reversed(figures) if each.role is role and each.is_plain), None)


def _steps(total: Candidate, base: Figure | None) -> tuple[Figure, ...]:
    """The discounts and charges between the base, or else the last item, and the total."""
    between: list[Figure] = []
    for figure in reversed(total.before):
        if figure is base or (figure.role is None and not base):
            break
        if figure.role in (Role.DISCOUNT, Role.CHARGE) and figure.strange_words <= 1:
            between.insert(0, figure)
    return next(adjustment_choices(between))


def _set(builder: Builder, path: Path, printed: Printed, value: Decimal | None = None) -> None:
    value = printed.value if value is None else value
    builder.set(path, f"{value.normalize():f}" if path[-1] in _NO_MONEY else value, printed.run, printed.number.doubt)


def _add_entries(builder: Builder, key: str, entries: Sequence[tuple[Figure, Decimal]]) -> None:
    for index, (figure, value) in enumerate(entries):
        if figure.label and (name := figure.label.text.rstrip(": ")):
            builder.set((key, index, "description"), name, figure.label.span(0, len(name)))
        _set(builder, (key, index, "amount"), figure.printed, value)


def _add_sum(builder: Builder, key: str, parts: Sequence[tuple[Printed, Decimal]]) -> None:
    if len(parts) == 1:
        _set(builder, (key,), *parts[0])
    elif parts:
        runs: list[Run] = [printed.run for printed, _ in parts]
        builder.set((key,), sum((value for _, value in parts), Decimal(0)), runs, origin="computed")


def _add_taxes(builder: Builder, sheet: Sheet, taxes: Sequence[TaxRow], total: Candidate) -> None:
    def value(amount: Printed) -> Decimal:
        """Included tax is often put in brackets."""
        return amount.number.magnitude.copy_sign(total.value) if amount.number.sign == "brackets" else amount.value

    _add_sum(builder, "tax", [(row.amount, value(row.amount)) for row in taxes])
    for index, row in enumerate(sheet.tax_tables.rows or [row for row in taxes if row.rate or len(taxes) > 1]):
        for key, printed in (("rate", row.rate), ("base", row.base), ("amount", row.amount), ("gross", row.gross)):
            if printed:
                _set(builder, ("taxes", index, key), printed, value(printed) if key == "amount" else None)


def _add_settlement(builder: Builder, total: Candidate) -> None:
    settlement = total.settlement
    payments = [(each, abs(each.value).copy_sign(total.value)) for each in settlement.payments]
    _add_entries(builder, "payments", payments)
    _add_sum(builder, "amountPaid", [(figure.printed, value) for figure, value in payments])
    if excess := settlement.change:
        labels = (each.label.text for each in (excess, *settlement.payments) if each.label)
        if builder.data["kind"] == "receipt" or (excess.role is not Role.SURPLUS and any(map(TILL.find, labels))):
            _set(builder, ("change",), excess.printed, abs(excess.value))
        else:
            _set(builder, ("amountDue",), excess.printed, abs(excess.value).copy_sign(-total.value))
    for key, figure in (("previousBalance", settlement.previous), ("amountDue", settlement.due)):
        if figure:
            _set(builder, (key,), figure.printed)
