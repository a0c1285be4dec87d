"""The arithmetic of a bill, from nothing but `data` and its citations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from verifield.structure.context import Context
from verifield.structure.invoice.items import line_values, price_tolerance
from verifield.structure.invoice.taxes import tax_on, tax_tolerance
from verifield.structure.outcome import Structured, Sum, Term, sum_of
from verifield.structure.pointers import pointer, value_at
from verifield.structure.terms import cited_term

Side = dict[str, Term]
"""Terms by the pointers of their values."""
_CASH_STEP = Decimal("0.05")


@dataclass(frozen=True, slots=True)
class Relation:
    sum: Sum
    pointers: tuple[str, ...]


def _equal(check: str, left: Side, right: Side, tolerance: Decimal = Decimal(0)) -> Relation:
    terms = [*left.values(), *(-each for each in right.values())]
    return Relation(Sum(check, tuple(terms), tolerance), (*left, *right))


def _closest(relations: Iterable[Relation]) -> Relation:
    """Bills differ in whether tax and rounding are already inside a figure. The first way that holds counts."""
    return min(relations, key=lambda each: 0 if each.sum.holds else abs(each.sum.gap))


def _amount(side: Side) -> Decimal:
    return sum_of(side.values())


class Arithmetic:
    def __init__(self, context: Context, structured: Structured) -> None:
        self._context, self._data, self._citations = context, structured.data, structured.citations

    def relations(self) -> Iterator[Relation]:
        yield from self._prices()
        yield from self._taxes()
        if self._one("total"):
            yield from self._totals()
            yield from self._payment()

    def _one(self, *path: str | int) -> Side:
        """Empty for a value that is missing, or isn't printed."""
        value = value_at(self._data, place := pointer(path))
        found = None if value is None else cited_term(self._context, self._citations.get(place), value)
        return {place: found} if found else {}

    def _each(self, name: str, key: str = "amount") -> Side:
        return {
            p: t for index in range(len(self._data.get(name) or ())) for p, t in self._one(name, index, key).items()
        }

    def _prices(self) -> Iterator[Relation]:
        for index, item in enumerate(self._data.get("lineItems") or ()):
            amount, price = self._one("lineItems", index, "amount"), self._one("lineItems", index, "unitPrice")
            if not (amount and price and item.get("quantity")):
                continue
            parts = {key: Decimal(value) for key, value in item.items() if value and key != "description"}
            tolerance = price_tolerance(parts["quantity"], parts["unitPrice"])
            values = (value.copy_sign(parts["amount"]) for value in line_values(parts))
            products = ({p: replace(t, value=value) for p, t in price.items()} for value in values)
            yield _closest(_equal("quantity_times_price", each, amount, tolerance) for each in products)

    def _taxes(self) -> Iterator[Relation]:
        for index, row in enumerate(self._data.get("taxes") or ()):
            base, amount, gross = (self._one("taxes", index, key) for key in ("base", "amount", "gross"))
            if base and amount and gross:
                yield _equal("tax_by_rate", base | amount, gross)
            if amount and (base or gross) and Decimal(row.get("rate") or 0):
                due = tax_on(_amount(base or gross), Decimal(row["rate"]), included=not base)
                taxed = {p: replace(t, value=due) for p, t in (base or gross).items()}
                yield _equal("tax_by_rate", taxed, amount, tax_tolerance(due))
        tax, parts = self._one("tax"), self._each("taxes")
        if tax and parts and self._citations["/tax"] not in [self._citations[place] for place in parts]:
            yield _equal("tax_by_rate", parts, tax)

    def _totals(self) -> Iterator[Relation]:
        total, rounding, unrounded = self._one("total"), self._one("rounding"), self._one("totalBeforeRounding")
        lines, steps = self._each("lineItems"), self._each("adjustments")
        subtotal, net, tax = self._one("subtotal"), self._one("net"), self._one("tax") or self._each("taxes")
        gross = unrounded or total
        roundings: list[Side] = [{}] if unrounded else [rounding, {}]
        # Cash is rounded to five cents, whether or not the till says so.
        is_cash = self._data.get("kind") == "receipt" and not rounding and not _amount(total) % _CASH_STEP
        slack = _CASH_STEP / 2 if is_cash else Decimal(0)

        def to_total(check: str, base: Side, taxes: list[Side]) -> list[Relation]:
            exact = [_equal(check, base | taxed | rounded, gross) for taxed in taxes for rounded in roundings]
            return exact + [_equal(check, base | taxed, gross, slack) for taxed in taxes if not unrounded]

        if unrounded:
            yield _equal("net_plus_tax", unrounded | rounding, total, slack)
        if net:
            yield _closest(to_total("net_plus_tax", net, [tax]) + to_total("net_plus_tax", net | steps, [tax]))
        if subtotal and not (net and self._citations["/net"] == self._citations["/subtotal"]):
            to_net = [_equal("net_plus_tax", subtotal | steps, net)] if net else []
            yield _closest(to_net + to_total("net_plus_tax", subtotal | steps, [tax, {}]))
        if lines:
            ways = [_equal("lines_add_up", lines, subtotal)] if subtotal else []
            ways += [_equal("lines_add_up", lines | extra, net) for extra in (steps, {})] if net else []
            # Under a subtotal without tax, the lines may still be priced with it.
            yield _closest(ways + to_total("lines_add_up", lines | steps, [{}] if subtotal else [tax, {}]))
        bases = self._each("taxes", "base")
        if bases and not net:
            # Untaxed items have no row in a tax table, so only a sum that holds says anything.
            covered = _closest(to_total("net_plus_tax", bases | self._each("taxes"), [{}]))
            yield from [covered] if covered.sum.holds else []

    def _payment(self) -> Iterator[Relation]:
        paid, change, due = (
            self._one("amountPaid") or self._each("payments"),
            self._one("change"),
            self._one("amountDue"),
        )
        owed = self._one("total") | self._one("previousBalance")
        is_own_total = bool(due) and self._citations["/amountDue"] == self._citations["/total"]
        if not (paid or due) or (is_own_total and not paid):
            return
        if not (due or change) and abs(_amount(paid)) > abs(_amount(owed)) + _CASH_STEP:
            return  # No change is printed.
        roundings: list[Side] = [{}] if self._one("totalBeforeRounding") else [{}, self._one("rounding")]
        ways = [_equal("payment", owed | rounded | change, paid | due) for rounded in roundings]
        if self._data.get("kind") == "receipt" and not roundings[-1] and not _amount(paid | due) % _CASH_STEP:
            ways.append(_equal("payment", owed | change, paid | due, _CASH_STEP / 2))
        yield _closest(ways)
