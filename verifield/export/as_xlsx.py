"""Tables as an Excel workbook, with typed cells and the doubtful ones marked."""

import datetime
import re
from decimal import Decimal
from itertools import chain, islice
from typing import Any, BinaryIO

import xlsxwriter

from verifield.export.rows import Sheet, Value
from verifield.export.sheets import workbook_sheets
from verifield.model.result import Result
from verifield.store import Store

MOST_ROWS = 1_048_575
"""Below a sheet's heading. Further rows go on to another sheet."""
_EXACT_DIGITS = 15
_FIRST_DATE = datetime.date(1900, 3, 1)
_LONGEST_NAME = 31
_DOUBTFUL = {"bg_color": "#FFEB9C", "font_color": "#7F3F00", "italic": True}
_HEADING = {"bold": True, "bg_color": "#E7EBF0", "bottom": 1}


def export(result: Result, store: Store, file: BinaryIO) -> None:
    write(workbook_sheets(result), file)


def write(sheets: list[Sheet], file: BinaryIO) -> None:
    """Holds one row in memory at a time."""
    book = _Book(xlsxwriter.Workbook(file, {"constant_memory": True}))
    for sheet in sheets:
        book.add(sheet)
    book.close()


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._heading = workbook.add_format(_HEADING)
        self._styles: dict[tuple[str, bool], Any] = {}
        self._names = {"history"}  # Excel keeps that one for itself.
        # A fixed time makes equal results give equal files.
        workbook.set_properties({"created": datetime.datetime(2000, 1, 1)})

    def add(self, sheet: Sheet) -> None:
        rows = iter(sheet.rows)
        first = list(islice(rows, 1))
        while True:
            worksheet, number = self._start(sheet), 0
            widths = [max(len(column) + 4, 12) for column in sheet.columns]
            for number, row in enumerate(islice(chain(first, rows), MOST_ROWS), 1):
                for index, column in enumerate(sheet.columns):
                    if column in row:
                        self._put(worksheet, number, index, row[column])
                        widths[index] = max(widths[index], _width(row[column]))
            for index, width in enumerate(widths):
                worksheet.set_column(index, index, min(width, 60))
            worksheet.autofilter(0, 0, number, len(sheet.columns) - 1)
            if not (first := list(islice(rows, 1))):
                return

    def close(self) -> None:
        self._workbook.close()

    def _start(self, sheet: Sheet) -> Any:
        worksheet = self._workbook.add_worksheet(self._free_name(sheet.name))
        worksheet.freeze_panes(1, 0)
        worksheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for index, column in enumerate(sheet.columns):
            _put_text(worksheet, 0, index, column, self._heading)
        return worksheet

    def _put(self, worksheet: Any, row: int, column: int, value: Value) -> None:
        content, doubtful = value.content, value.is_doubtful
        if isinstance(content, bool):
            worksheet.write_boolean(row, column, content, self._style("General", doubtful))
        elif isinstance(content, Decimal) and len(content.as_tuple().digits) <= _EXACT_DIGITS:
            places = len(value.text.partition(".")[2])
            worksheet.write_number(
                row, column, content, self._style(f"#,##0.{'0' * places}" if places else "0", doubtful)
            )
        elif isinstance(content, datetime.date) and content >= _FIRST_DATE:
            worksheet.write_datetime(row, column, content, self._style("yyyy-mm-dd", doubtful))
        elif value.text or doubtful:
            _put_text(worksheet, row, column, value.text, self._style("@", doubtful))

    def _style(self, number_format: str, doubtful: bool) -> Any:
        if (number_format, doubtful) not in self._styles:
            # The quote prefix keeps text as text even after someone edits the cell.
            style = {"quote_prefix": True} if number_format == "@" else {"num_format": number_format}
            self._styles[number_format, doubtful] = self._workbook.add_format(style | (_DOUBTFUL if doubtful else {}))
        return self._styles[number_format, doubtful]

    def _free_name(self, wanted: str) -> str:
        base = name = re.sub(r"[^\w .-]|[^\0-\uffff]", "_", wanted)[:_LONGEST_NAME] or "rows"
        count = 1
        while name.lower() in self._names:
            count += 1
            name = f"{base[: _LONGEST_NAME - 5]} {count}"
        self._names.add(name.lower())
        return name


def _width(value: Value) -> int:
    """A number needs room for its separators, or it shows as ####."""
    return len(value.text) + (6 if isinstance(value.content, Decimal) else 2)


def _put_text(worksheet: Any, row: int, column: int, text: str, style: Any) -> None:
    """XlsxWriter takes a text from `<r>` to `</r>` for its own XML, and would write it unescaped."""
    worksheet.write_string(row, column, f"{text} " if text.startswith("<r>") else text, style)
