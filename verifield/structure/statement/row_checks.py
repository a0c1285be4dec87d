"""Checks of what no sum can see: the rows' dates and references."""

import datetime
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from verifield.model.data import Check
from verifield.structure.checks import check_faults
from verifield.structure.context import Context
from verifield.structure.outcome import Structured

_GRACE = {"card": 31, "account": 5}
"""By how many days a transaction may precede the period in which it is booked."""
_MOSTLY = 0.8
_REFERENCE = re.compile(r"(?<![\w.,/-])\d{10,}$")
_FEWEST_REPEATS = 3


def check_dates(context: Context, structured: Structured, sections: Sequence[object]) -> Check:
    """Also puts a doubt on a scanned date that breaks the order of its section. `sections` has one for each row."""
    accounts, faults, has_run = structured.data.get("accounts") or [], [], False
    rows: dict[int, list[tuple[int, dict[str, Any]]]] = defaultdict(list)
    for index, row in enumerate(structured.data.get("transactions") or []):
        if row.get("date"):
            rows[row.get("account") or 0].append((index, row))
    for number, account in enumerate(accounts):
        start, end = account.get("periodStart"), account.get("periodEnd")
        for _, section in groupby(rows[number], key=lambda pair: sections[pair[0]]):
            _doubt_disorder(context, structured, list(section), start or end)
        if not (start and end):
            continue
        has_run = True
        grace = _GRACE["card" if account.get("kind") == "card" else "account"]
        length = _days_after(end, start, 0)
        for index, row in rows[number]:
            citation = structured.citations.get(f"/transactions/{index}/date")
            if not -grace <= _days_after(row["date"], start, (365 - length) // 2) <= length:
                faults.append(citation.block_ids if citation else [])
    if not has_run:
        return Check(name="dates_in_period", outcome="not_run", detail="No period is printed.")
    passed, failed = "Every transaction's date is within the period.", "Dates outside the period: {count}."
    return check_faults("dates_in_period", faults, passed, failed)


def _days_after(day: str, start: str, lead: int) -> int:
    """Where either has no year, a day up to `lead` days before the start is taken to be before it."""
    if "-" in (day[0], start[0]):
        days = (datetime.date.fromisoformat(f"2000{day[-6:]}") - datetime.date.fromisoformat(f"2000{start[-6:]}")).days
        return (days + lead) % 366 - lead
    return (datetime.date.fromisoformat(day) - datetime.date.fromisoformat(start)).days


def _doubt_disorder(
    context: Context, structured: Structured, rows: list[tuple[int, dict[str, Any]]], start: str | None
) -> None:
    # Checks are listed by their numbers.
    if len(rows) < 3 or all(row.get("reference") and not row.get("description") for _, row in rows):
        return
    days = [_days_after(row["date"], start or rows[0][1]["date"], 183) for _, row in rows]
    kept = max((_longest_rise([way * day for day in days]) for way in (1, -1)), key=len)
    if len(kept) == len(rows):
        return
    # Rows in sections, or sorted by another date, are in order only in stretches.
    is_sorted = len(kept) >= min(_MOSTLY * len(rows), len(rows) - 1)
    for place, (index, row) in enumerate(rows):
        around = days[max(place - 2, 0) : place] + days[place + 1 : place + 3]
        is_spike = len(around) == 4 and around == sorted(around) and not around[1] <= days[place] <= around[2]
        other = row.get("postingDate") or row.get("valueDate")
        is_explained = other is not None and row.get("postingDate") and 0 <= _days_after(other, row["date"], 183) <= 7
        citation = structured.citations.get(pointer := f"/transactions/{index}/date")
        is_odd = (place not in kept if is_sorted else is_spike) and not is_explained and other != row["date"]
        readings = context.blocks[citation.block_ids[0]].readings if citation and citation.block_ids else []
        if citation and is_odd and readings and readings[-1].by == "ocr":
            structured.give_reasons(pointer, [*citation.reasons, "out_of_order"])


def _longest_rise(values: Sequence[int]) -> set[int]:
    """The indexes of a longest subsequence that never falls."""
    tails: list[int] = []
    ends: list[int] = []
    before: list[int] = []
    for index, value in enumerate(values):
        length = bisect_right(tails, value)
        before.append(ends[length - 1] if length else -1)
        tails[length : length + 1], ends[length : length + 1] = [value], [index]
    kept, index = set(), ends[-1]
    while index >= 0:
        kept.add(index)
        index = before[index]
    return kept


def check_references(structured: Structured) -> Check:
    """The same reference, date and amount twice is a page or a row that was put in twice.

    A running balance that moves on shows that both were booked. Rows that are alike and adjacent are common too.
    """
    seen: dict[tuple[object, ...], int] = {}
    faults: list[list[str]] = []
    inferred: list[list[str]] = []
    has_run = False
    for index, row in enumerate(structured.data.get("transactions") or []):
        ending = _REFERENCE.search(row.get("description") or "")
        reference = row.get("reference") or (ending and ending[0])
        if not reference or not reference.strip("0"):
            continue
        has_run = True
        key = (row.get("account"), reference, row.get("date"), row.get("amount"), row.get("balance"))
        if index - seen.get(key, index) > 1:
            cited = (structured.citations.get(f"/transactions/{index}/{name}") for name in ("reference", "description"))
            citation = next(filter(None, cited), None)
            (faults if row.get("reference") else inferred).append(citation.block_ids if citation else [])
        seen[key] = index
    if not has_run:
        return Check(name="repeated_references", outcome="not_run", detail="No references are printed.")
    # A number that ends a description may be the payee's, and the same for two purchases.
    faults += inferred if len(inferred) >= _FEWEST_REPEATS else []
    passed, failed = "No transaction is listed twice.", "Transactions that repeat another's reference: {count}."
    return check_faults("repeated_references", faults, passed, failed)
