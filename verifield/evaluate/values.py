"""Compares a result's `data` with the labelled values."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from verifield.evaluate.truth import Truth
from verifield.trust.meaning import compact

_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")


def value_verdicts(data: Any, truth: Truth) -> Iterator[tuple[str, bool]]:
    """Each labelled value or row by name, and whether it is right. A row too many counts as a wrong one."""
    found = data if isinstance(data, dict) else {}
    accounts = found.get("accounts")
    found = (accounts[0] if isinstance(accounts, list) and accounts and isinstance(accounts[0], dict) else {}) | found
    for name, wanted in (truth.data or {}).items():
        if isinstance(wanted, list):
            yield from ((name, verdict) for verdict in _row_verdicts(wanted, found.get(name)))
        else:
            yield name, _same(wanted, found.get(name))
    if truth.row_count is not None:
        yield "rowCount", len(found.get("transactions") or []) == truth.row_count


def _row_verdicts(wanted: list[Any], found: Any) -> Iterator[bool]:
    spare = list(reversed(found)) if isinstance(found, list) else []
    missed = 0
    for row in wanted:
        at = next((at for at in reversed(range(len(spare))) if _same(row, spare[at])), None)
        yield at is not None
        if at is None:
            missed += 1
        else:
            del spare[at]
    yield from [False] * (len(spare) - missed)


def _same(wanted: Any, found: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(_same(value, found.get(name)) for name, value in wanted.items())
    if isinstance(wanted, list):
        return all(_row_verdicts(wanted, found))
    if wanted is None or found is None:
        return wanted is found
    texts = str(wanted), str(found)
    if all(map(_DECIMAL.fullmatch, texts)) and any("." in text for text in texts):  # an account number keeps its zeros
        return Decimal(texts[0]) == Decimal(texts[1])
    return compact(texts[0]) == compact(texts[1])
