"""Checks what a caller asks of a document, before any work starts."""

import json
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from verifield.model.errors import UsageError
from verifield.model.job import DocumentType, Options

Schema = dict[str, Any] | type[BaseModel] | Path | str
"""A JSON Schema, the path of one, or a Pydantic model."""


def make_options(
    type: DocumentType = "auto",
    schema: Schema | None = None,
    locale: str | None = None,
    password_secret: str | None = None,
) -> Options:
    if type not in get_args(DocumentType):
        raise UsageError("bad_option", f"The type must be one of {', '.join(get_args(DocumentType))}.")
    if isinstance(schema, Path | str):
        schema = json.loads(Path(schema).read_bytes())
    elif schema is not None and not isinstance(schema, dict):
        schema = schema.model_json_schema()
    return Options(type=type, json_schema=schema, locale=locale, password_secret=password_secret)
