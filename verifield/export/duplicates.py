"""Finds the documents of a batch that would be booked twice: a second copy, scan or photo of the same paper."""

from collections.abc import Hashable
from dataclasses import dataclass

from verifield.model.result import Result

_OF_A_BILL = ("kind", "date", "total")
_OF_AN_ACCOUNT = ("accountNumber", "periodEnd", "openingBalance", "closingBalance")


@dataclass(frozen=True, slots=True)
class Likeness:
    """Little enough to keep for every document of a batch."""

    keys: list[Hashable]
    number: str | None = None
    """Two bills with equal keys are still different if each has a number, and those differ."""

    @staticmethod
    def of(result: Result) -> "Likeness":
        data = result.data
        if result.error or not isinstance(data, dict):
            return Likeness([])
        keys: list[Hashable] = [result.document_id]
        if result.document_type in ("invoice", "receipt") and all(bill := tuple(map(data.get, _OF_A_BILL))):
            return Likeness([*keys, bill], "".join(filter(str.isalnum, data.get("invoiceNumber") or "")).casefold())
        if result.document_type == "bank-statement":
            accounts = (tuple(map(account.get, _OF_AN_ACCOUNT)) for account in data["accounts"])
            keys += [account for account in accounts if account[0] and account[-1]]
        return Likeness(keys)


def originals(documents: dict[int, Likeness]) -> dict[int, int]:
    """By the place of each document that repeats an earlier one, that one's place."""
    found: dict[int, int] = {}
    first: dict[tuple[Hashable, str | None], int] = {}
    for place, document in sorted(documents.items()):
        # Each key is filed under its number, or "" for none, and also under None, which stands for any number.
        numbers = (document.number, "") if document.number else (None,)
        if earlier := [first[key, number] for key in document.keys for number in numbers if (key, number) in first]:
            found[place] = min(earlier)
        for key in document.keys:
            first.setdefault((key, document.number or ""), place)
            first.setdefault((key, None), place)
    return found
