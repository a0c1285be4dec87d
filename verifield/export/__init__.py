"""A result as files: one module for each format, loaded when it is asked for."""

import io
from dataclasses import dataclass
from importlib import import_module
from typing import BinaryIO

from verifield.model.errors import BadInput, UsageError
from verifield.model.result import Result
from verifield.store import Store


@dataclass(frozen=True, slots=True)
class Format:
    module: str
    """It has `export(result, store, file)`."""
    media_type: str
    shows_failure: bool = True
    """False where a file made from a failed result would pass for the whole document."""


FORMATS = {
    "json": Format("as_json", "application/json"),
    "csv": Format("as_csv", "text/csv; charset=utf-8"),
    "xlsx": Format("as_xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "md": Format("as_markdown", "text/markdown; charset=utf-8"),
    "pdf": Format("as_pdf", "application/pdf", shows_failure=False),
    "html": Format("as_html", "text/html; charset=utf-8"),
}
"""By name, which is also the file's extension."""


def parse_formats(listed: str) -> list[str]:
    names = list(dict.fromkeys(name.lstrip(".") for name in listed.lower().replace(",", " ").split()))
    if not names or not set(names) <= set(FORMATS):
        raise UsageError("bad_option", f"--format takes a list of these, with commas between: {', '.join(FORMATS)}.")
    return names


def can_export(result: Result, format: str) -> bool:
    return FORMATS[format].shows_failure or result.error is None


def export(result: Result, format: str, store: Store) -> bytes:
    """All in memory. For a long document, use `write_export`."""
    write_export(result, format, store, file := io.BytesIO())
    return file.getvalue()


def write_export(result: Result, format: str, store: Store, file: BinaryIO) -> None:
    """The store supplies page images and the source, for the formats that show them."""
    if not can_export(result, format):
        raise BadInput("no_export", f"A document that failed has no {format} export. Its JSON says what went wrong.")
    import_module(f"{__name__}.{FORMATS[format].module}").export(result, store, file)
