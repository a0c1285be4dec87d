"""A result as files: one module for each format, loaded when it is asked for."""

from importlib import import_module

from verifield.model.errors import UsageError
from verifield.model.result import Result
from verifield.store import Store

# The format's name, which is also its file extension, and its module.
FORMATS = {"json": "as_json"}


def parse_formats(listed: str) -> list[str]:
    names = list(dict.fromkeys(name.strip().lower() for name in listed.split(",") if name.strip()))
    if not names or not set(names) <= set(FORMATS):
        raise UsageError("bad_option", f"--format takes a list of these, with commas between: {', '.join(FORMATS)}.")
    return names


def export(result: Result, format: str, store: Store) -> bytes:
    """The store supplies page images and the source, for the formats that show them."""
    content: bytes = import_module(f"{__name__}.{FORMATS[format]}").export(result, store)
    return content
