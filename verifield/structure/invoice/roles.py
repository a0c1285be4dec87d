"""What a label says about the amount beside it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from verifield.layout.tokens import DATE
from verifield.structure.invoice.words import AFTER, AMOUNTS, CARD_BALANCE, COMPOUND_TAX
from verifield.values import currency_code


class Role(Enum):
    GRAND = auto()
    """Says that it is the final total, or that it holds the tax."""
    TOTAL = auto()
    DUE = auto()
    SUBTOTAL = auto()
    NET = auto()
    TAX = auto()
    DISCOUNT = auto()
    CHARGE = auto()
    ROUNDING = auto()
    PAID = auto()
    CHANGE = auto()
    SURPLUS = auto()
    """In the customer's favour: what is left of their payments, or an older credit that is used up."""
    PREVIOUS = auto()
    CARRIED = auto()
    ASIDE = auto()
    """Looks like money, and is no part of the bill: a count, a weight, the savings."""


TOTALS = (Role.GRAND, Role.TOTAL)
LEVELS = (*TOTALS, Role.DUE, Role.SUBTOTAL, Role.NET)
"""Sums of what came before, as opposed to the steps between them."""

_WORD = re.compile(r"[^\W\d_]{3,}")
_LOST_SPACE = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_DECISIVE = {
    "aside": Role.ASIDE,
    "saved": Role.ASIDE,
    "carried": Role.CARRIED,
    "previous": Role.PREVIOUS,
    "change": Role.CHANGE,
}
_COUNTS_AS = {"deduction": "discount", "gift": "paid"}


class Meaning(NamedTuple):
    role: Role
    strange_words: int
    """How many words of the label are no label words. `Colgate Total` and `Total spare parts` aren't the total."""
    words: frozenset[str]
    """The kinds of its words."""


@lru_cache(maxsize=1024)
def meaning_of(label: str) -> Meaning | None:
    label = COMPOUND_TAX.sub("tax", _LOST_SPACE.sub(" ", label))
    found = AMOUNTS.find(label)
    kinds = [each.kind for each in found if each.kind != "filler" and not currency_code(label[each.start : each.end])]
    role = _role([_COUNTS_AS.get(kind, kind) for kind in kinds])
    if role is None:
        return None
    if role in LEVELS and (_is_for_paying_late(label) or CARD_BALANCE.search(label)):
        role = Role.ASIDE
    others = (word for word in _WORD.finditer(label) if not any(f.start < word.end() <= f.end for f in found))
    return Meaning(role, sum(not currency_code(word[0].upper()) for word in others), frozenset(kinds))


def _is_for_paying_late(label: str) -> bool:
    """`Amount due after 1 June` holds a fee that isn't owed yet."""
    return any(DATE.match(label, late.end()) or late["deadline"] for late in AFTER.finditer(label))


def _role(kinds: list[str]) -> Role | None:
    has = set(kinds)
    is_sum = bool(has & {"total", "grand", "subtotal"})
    if decisive := next((role for kind, role in _DECISIVE.items() if kind in has), None):
        return decisive
    if "surplus" in has:
        return Role.SURPLUS
    if "unrounded" in has:
        return Role.TOTAL
    if "rounded" in has or "rounding" in has:
        is_result = kinds[-1] in ("total", "grand") or ("rounded" in has and len(has) > 1) or "with" in has
        return Role.GRAND if is_result else Role.ROUNDING
    if kinds and kinds[0] in ("discount", "charge") and not has & {"subtotal", "grand"}:
        return Role.DISCOUNT if "discount" in has else Role.CHARGE
    if "tax" in has:
        return _role_with_tax(kinds)
    if has & {"discount", "charge"}:
        if has & {"with", "without"}:
            return Role.TOTAL if "with" in has and "subtotal" not in has else Role.SUBTOTAL
        return Role.DISCOUNT if "discount" in has else Role.CHARGE
    if "net" in has and "due" not in has:
        return Role.NET
    if "subtotal" in has:
        return Role.SUBTOTAL
    if "due" in has:
        return Role.DUE
    if "paid" in has and "grand" not in has:
        return Role.PAID
    if "grand" in has:
        return Role.GRAND
    if is_sum:
        return Role.NET if "without" in has else Role.TOTAL
    return Role.TOTAL if "loosely_net" in has or has == {"amount"} else None


def _role_with_tax(kinds: list[str]) -> Role:
    has = set(kinds)
    is_of_tax = kinds[0] == "tax" and not (has & {"with", "without"} and kinds[-1] in ("total", "grand", "amount"))
    if "without" in has or ("net" in has and kinds[0] != "tax") or kinds[0] == "loosely_net":
        return Role.NET
    if "with" in has and not is_of_tax:
        return Role.SUBTOTAL if "subtotal" in has else Role.DUE if "due" in has and "total" not in has else Role.GRAND
    return Role.SUBTOTAL if "subtotal" in has and kinds[0] != "tax" else Role.TAX
