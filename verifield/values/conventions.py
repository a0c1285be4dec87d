"""How one document writes its numbers and dates."""

from dataclasses import dataclass
from typing import Literal

Order = Literal["DMY", "MDY", "YMD"]
Doubt = Literal["ambiguous", "contradicts", "loose_sign", "glued"]
"""Why a value is only the likeliest reading.

ambiguous: nothing settles between two readings (`1,234`, `03/04/2026`).
contradicts: it isn't written the way the rest of the document is (`12,50` among `12.50`s).
loose_sign: its sign may belong to the words around it (`Refund - 12.00`, `12.00 DR SMITH`).
glued: it runs into letters, which may be misread digits (`1O2.50`) or a multiple (`$1.5M`).
"""


@dataclass(frozen=True, slots=True)
class Conventions:
    """None means unsettled."""

    decimal: str | None = None
    """The decimal mark: `.` or `,`."""
    group: str | None = None
    """The thousands separator: `,`, `.`, `'` or a space."""
    order: Order | None = None
    may_be_year_first: bool = False
    """Whether dates such as `26/01/03` are in doubt, whatever the order."""
    language: str | None = None
    """ISO 639, such as `de`."""
    currency: str | None = None
    """ISO 4217. A document that shows only `$`, and no country, has none."""
    sign_letters: str = "SH"
    """The lone letters that mean debit and credit after an amount. On receipts such letters are tax codes."""


UNSETTLED = Conventions()
