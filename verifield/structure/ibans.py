"""Warns of IBANs whose check digits don't fit."""

import re
from collections.abc import Iterator

from verifield.model.page import Notice
from verifield.structure.context import Context
from verifield.values import find_ibans

_MAY_BE_IBAN = re.compile(r"[A-Z]{2} ?\d\d").search


def iban_warnings(context: Context, cited: set[str]) -> Iterator[Notice]:
    """Of the IBANs in blocks that `data` cites. Specimens often have made-up ones, so this only warns."""
    seen = set()
    for row in context.rows():
        for iban in find_ibans(row.text) if _MAY_BE_IBAN(row.text) else ():
            run = row.span(iban.start, iban.end)
            if not iban.is_valid and iban.number not in seen and not cited.isdisjoint(run.block_ids):
                seen.add(iban.number)
                yield Notice(
                    code="iban_check_digits", detail="An IBAN's check digits don't fit.", bounding_box=run.bounding_box
                )
