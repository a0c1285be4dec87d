"""One table as CSV, which a spreadsheet opens without running or changing any text."""

import csv
import io
import re
from typing import BinaryIO

from verifield.export.rows import Sheet, Value
from verifield.export.sheets import flat_sheet
from verifield.model.result import Result
from verifield.store import Store

# Where Excel parts cells at semicolons, it ignores the quotes, so a cell may start after any separator.
_FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[^\S\t\r\n]{0,64}["\ufeff]{0,8}[-=+@＝＋－＠])')
# What Excel would strip of its zeros, round to 15 digits, or show as 1.2E+11.
_CHANGED_AS_A_NUMBER = re.compile(r"0\d+|\d{12,}|\d+[eE][-+]?\d+")


def export(result: Result, store: Store, file: BinaryIO) -> None:
    write([flat_sheet(result)], file)


def write(sheets: list[Sheet], file: BinaryIO) -> None:
    """Only the first sheet. Without the byte order mark, Excel would garble all that isn't ASCII."""
    sheet = sheets[0]
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace", newline="")
    writer = csv.writer(text)
    writer.writerow(map(_inert, sheet.columns))
    writer.writerows([_cell(row.get(column)) for column in sheet.columns] for row in sheet.rows)
    text.detach()


def _cell(value: Value | None) -> str:
    if value is None:
        return ""
    return _inert(value.content) if isinstance(value.content, str) else value.text


def _inert(text: str) -> str:
    text = text.replace("\0", "").strip()
    return f"'{text}" if _CHANGED_AS_A_NUMBER.fullmatch(text) else _FORMULA_START.sub("'", text)
