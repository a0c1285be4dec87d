"""Line items: the column of amounts that adds up, and each line's quantity and price."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate, permutations, product

from verifield.layout.text import Run
from verifield.structure.invoice.figures import Figure
from verifield.structure.invoice.lines import Line, Printed, column_headings, has_words
from verifield.structure.invoice.roles import LEVELS, Role, meaning_of
from verifield.structure.invoice.taxes import CENT, tax_on

Headings = dict[str, list[Run]]
_MOST_NUMBERS = 7
_LOTS = (10, 100, 1000)


@dataclass(slots=True)
class Item:
    amount: Printed
    value: Decimal
    description: Run | None = None
    parts: dict[str, Printed] = field(default_factory=dict)
    """By their keys in `data`."""


@dataclass(slots=True)
class Items:
    all: list[Item]
    adds_up: bool
    is_headed: bool


def price_tolerance(quantity: Decimal, price: Decimal) -> Decimal:
    """The amount is rounded, and so may a weight or volume be."""
    is_measured = quantity != quantity.to_integral_value()
    return CENT + (abs(price).scaleb(int(quantity.as_tuple().exponent)) / 2 if is_measured else 0)


def line_values(parts: dict[str, Decimal]) -> Iterator[Decimal]:
    """What quantity times price may come to: with a discount on the line or on each unit, with or without its tax."""
    quantity, off = parts.get("quantity", Decimal(1)), abs(parts.get("discount", Decimal(0)))
    for discount in (off, off * abs(quantity)):
        net = (abs(quantity * parts["unitPrice"]) - discount) * (
            1 - abs(parts.get("discountPercent", Decimal(0))) / 100
        )
        yield net + abs(parts.get("tax", Decimal(0)))
        if "taxRate" in parts:
            yield net + tax_on(net, parts["taxRate"])
            yield net - tax_on(net, parts["taxRate"], included=True)


def find_items(lines: list[Line], figures: list[Figure], skip: set[Printed], end: int, targets: set[Decimal]) -> Items:
    """`skip` are amounts known to be no items, `end` is the total's line, and the items should add up to a target."""
    start, headings = next(((x.index + 1, found) for x in lines[:end] if (found := column_headings(x))), (0, {}))
    labelled = {figure.printed: figure for figure in figures}
    rows = [[a for a in line.amounts if a.ends_run] for line in lines[start:end]]
    rows = [row for row in rows if row and row[-1] not in skip and not _is_sum(labelled.get(row[-1]), lines)]
    rows = [row for row in rows if row[-1].value or not _is_idle(labelled.get(row[-1]))]
    anchors = [max((row[-1] for row in rows), key=lambda each: each.run.right), *rows[0][::-1]] if rows else []
    columns = [[a for row in rows for a in row if a.run.overlap_x(anchor.run) > 0] for anchor in anchors]
    columns.insert(bool(headings), [row[-1] for row in rows])
    for column, is_signed in product(columns, (True, False)):
        items = [Item(a, a.value if is_signed else _as_discount(a, labelled.get(a))) for a in column]
        if chosen := _adding_up(items, targets, from_first=bool(headings)):
            return Items(_detailed(chosen, lines, headings, start), True, bool(headings))
    first_sum = min((each.line for each in skip if rows and each.line > rows[0][0].line), default=end)
    items = [Item(a, a.value) for a in columns[0] if a.line < first_sum]
    return Items(_detailed(items, lines, headings, start), False, bool(headings))


def _is_sum(figure: Figure | None, lines: list[Line]) -> bool:
    if figure is None or figure.role not in (*LEVELS, Role.CARRIED, Role.ASIDE, Role.TAX, Role.PREVIOUS):
        return False
    others = [each for each in lines[figure.line].numbers if not each.is_percent]
    return figure.is_plain or (figure.role in (Role.SUBTOTAL, Role.CARRIED) and len(others) == 1)


def _is_idle(figure: Figure | None) -> bool:
    """A till's `Discount 0.00`."""
    return figure is not None and (figure.role is not None or figure.label is None)


def _as_discount(amount: Printed, figure: Figure | None) -> Decimal:
    return -abs(amount.value) if figure and figure.role is Role.DISCOUNT else amount.value


def _adding_up(items: list[Item], targets: set[Decimal], *, from_first: bool) -> list[Item]:
    """The first unbroken series whose sum is a target."""
    starts = {Decimal(0): 0}
    for count, running in enumerate(accumulate(item.value for item in items), 1):
        if found := [starts[running - target] for target in targets if target and running - target in starts]:
            while count < len(items) and not items[count].value:
                count += 1
            return items[min(found) : count]
        if not from_first:
            starts.setdefault(running, count)
    return []


def _detailed(items: list[Item], lines: list[Line], headings: Headings, start: int) -> list[Item]:
    taken = {item.amount.line for item in items}

    def beside(item: Item, side: int) -> Line | None:
        index = item.amount.line + side
        return lines[index] if start <= index < len(lines) and index not in taken else None

    for item in items:
        line, above, below = lines[item.amount.line], beside(item, -1), beside(item, 1)
        item.description = _description(line, headings)
        own = [each for each in line.numbers if each is not item.amount][-_MOST_NUMBERS:]
        item.parts = _pricing(own, item, headings)
        if not item.parts and not any(each.is_money for each in own):
            if above and not item.description and (parts := _pricing(above.numbers[-_MOST_NUMBERS:], item, headings)):
                item.parts, item.description = parts, _description(above, headings)
            elif below and not _description(below, {}):
                item.parts = _pricing(below.numbers[-_MOST_NUMBERS:], item, headings)
        if not item.parts and headings and not (below and _may_explain(below)):
            item.parts = _by_headings(own, headings)
    # A description on a line of its own is on the same side of its figures throughout.
    nameless = [item for item in items if not item.description]
    sides = [[_own_line_description(beside(item, side), headings) for item in nameless] for side in (-1, 1)]
    if len(complete := [side for side in sides if all(side)]) == 1:
        for item, description in zip(nameless, complete[0], strict=True):
            item.description = description
    return items


def _may_explain(below: Line) -> bool:
    """Whether the line under an item may hold its discount, or the number of units that its price is for."""
    meanings = (meaning_of(run.text) for run in below.runs)
    if any(meaning and meaning.role in (*LEVELS, Role.TAX, Role.CARRIED) for meaning in meanings):
        return False
    return any(each.is_money or each.is_percent or each.value in _LOTS for each in below.numbers)


def _own_line_description(line: Line | None, headings: Headings) -> Run | None:
    if line is None or (line.amounts and len(line.runs) > 1) or ":" in line.text:
        return None
    meaning = meaning_of(line.runs[0].text)
    return None if meaning and not meaning.strange_words else _description(line, headings)


def _description(line: Line, headings: Headings) -> Run | None:
    columns = [each for each in line.amounts if len(line.runs) > 1 or len(line.amounts) > 1 or headings == {}]
    # An amount in the midst of words is part of the description.
    inner = {id(word.page_box) for run in line.runs if has_words(run.words[0].text) for word in run.words[1:-1]}
    columns = [each for each in columns if each.ends_run or id(each.run.words[0].page_box) not in inner]
    figures = {id(word.page_box) for each in columns for word in each.run.words}
    runs = [Run(words) for run in line.runs if (words := [w for w in run.words if id(w.page_box) not in figures])]
    worded = [run for run in runs if has_words(run.text) and sum(map(str.isalpha, run.text)) > (3 if figures else 2)]
    worded = [run for run in worded if not run.text.startswith("(") and not _heading(run, headings, "quantity")]
    return max(worded, key=lambda run: sum(map(str.isalpha, run.text)), default=None)


def _heading(run: Run, headings: Headings, kind: str) -> bool:
    """Whether the run stands under a heading of this kind, more than under any other."""
    overlaps = [(run.overlap_x(head), own) for own, heads in headings.items() for head in heads]
    best = max(overlaps, default=(0, ""))
    return best[0] > -run.height and best[1] == kind and kind in headings and run.width < 12 * run.height


def _pricing(numbers: list[Printed], item: Item, headings: Headings) -> dict[str, Printed]:
    """The numbers that multiply to the amount, with as few extras as it takes."""
    plain = [each for each in numbers if not each.is_percent and each.value]
    pairs = [(q, p) for q, p in permutations(plain, 2) if (p.is_money or p.number.decimal) and not q.number.currency]
    pairs.sort(
        key=lambda pair: (
            _heading(pair[0].run, headings, "quantity") + _heading(pair[1].run, headings, "price"),
            not pair[0].is_money,
            pair[0].value == pair[0].value.to_integral_value(),
            -abs(pair[0].run.x - pair[1].run.x),
        ),
        reverse=True,
    )
    taxed = [each for each in numbers if each.is_percent and not _heading(each.run, headings, "discount")]
    extras: list[dict[str, Printed]] = [{}]
    extras += [{"discountPercent": each} for each in numbers if not each.number.currency and 0 < abs(each.value) <= 100]
    extras += [{key: each} for each in plain if each.is_money for key in ("discount", "tax")]
    extras += [{"taxRate": each} for each in taxed]
    for extra, (quantity, price) in product(extras if item.value else [], pairs):
        is_too_much_tax = "tax" in extra and 2 * abs(extra["tax"].value) >= abs(item.value)
        if quantity in extra.values() or price in extra.values() or is_too_much_tax:
            continue
        parts = {"quantity": quantity, "unitPrice": price, **extra}
        values = line_values({key: each.value for key, each in parts.items()})
        if any(abs(value - abs(item.value)) <= price_tolerance(quantity.value, price.value) for value in values):
            rate = [r for r in taxed if r not in parts.values() and _heading(r.run, headings, "tax")]
            return {"taxRate": rate[0], **parts} if rate else parts
    return {}


def _by_headings(numbers: list[Printed], headings: Headings) -> dict[str, Printed]:
    """Figures that don't multiply out are still the line's, if the table leaves no doubt of what they are."""
    quantity = [each for each in numbers if not each.is_percent and _heading(each.run, headings, "quantity")]
    price = [each for each in numbers if each.is_money and _heading(each.run, headings, "price")]
    others = [each for each in numbers if each not in quantity + price and each.is_money and each.value]
    if len(quantity) == len(price) == 1 and not others and "discount" not in headings:
        return {"quantity": quantity[0], "unitPrice": price[0]}
    return {}
