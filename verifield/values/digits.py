"""Reads a run of digits and separators as a quantity."""

import re
from decimal import Decimal
from typing import NamedTuple

from verifield.values.conventions import Conventions, Doubt
from verifield.values.marks import SPACES

APOSTROPHES = "'’‘´`"
OTHER_SEPARATORS = {"，": ",", "．": ".", "٫": ".", "٬": ",", "،": ",", "⹁": ",", "·": "."}
"""Those of Chinese, Japanese and Arabic print, and the raised point of older British print."""
_PLAIN_SEPARATORS = str.maketrans(dict.fromkeys(SPACES, " ") | dict.fromkeys(APOSTROPHES, "'") | OTHER_SEPARATORS)
_UNGROUPED = re.compile(r"(?P<whole>\d*)(?:(?P<mark>[.,])(?P<fraction>\d+))?", re.ASCII)
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[.,' ])\d{3}(?:(?P=group)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})"
    r"(?:(?P<mark>[.,])(?P<fraction>\d+))?",
    re.ASCII,
)
_LONGEST = 32
_LONGEST_UNGROUPED = 6


class Digits(NamedTuple):
    magnitude: Decimal
    decimal: str | None
    group: str | None
    places: int
    doubt: Doubt | None


def read_digits(run: str, conventions: Conventions) -> Digits | None:
    """None if no locale writes a number that way, as with `1.2.3` or `555.123.4567`."""
    if len(run) > _LONGEST:
        return None
    run = run.translate(_PLAIN_SEPARATORS)
    grouped = _GROUPED.fullmatch(run)
    ungrouped = _UNGROUPED.fullmatch(run)
    doubt: Doubt | None = None
    if grouped and ungrouped:
        if conventions.decimal is None:
            doubt = "ambiguous"
        elif conventions.decimal == ungrouped["mark"]:
            grouped = None
    match = grouped or ungrouped
    if match is None:
        return None
    whole, mark, fraction = match["whole"], match["mark"], match["fraction"] or ""
    group = (grouped["group"] or ",") if grouped else None
    if group:
        whole = whole.replace(group, "")
    if group == mark and group and len(fraction) != 2:
        return None
    if _contradicts(whole, mark, group, conventions):
        doubt = "contradicts"
    return Digits(Decimal(f"{whole or 0}.{fraction}"), mark, group, len(fraction), doubt)


def _contradicts(whole: str, mark: str | None, group: str | None, conventions: Conventions) -> bool:
    if mark and (mark == group or conventions.decimal not in (None, mark)):
        return True
    if group:
        # With no decimals to tell, a Swiss document's `1,234` is as likely a foreign decimal as a thousand.
        return group == conventions.decimal or (not mark and group in ".," and conventions.group not in (None, group))
    # This is how a reference number looks when it runs into the amount beside it.
    return bool(mark and conventions.group and len(whole) > _LONGEST_UNGROUPED)
