"""Checks what a caller asks of a document, before any work starts."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, PydanticUserError

from verifield.model.errors import UsageError
from verifield.model.job import DocumentType, Options

Schema = dict[str, Any] | type[BaseModel] | Path | str
"""A JSON Schema, the path of one, or a Pydantic model."""

LARGEST_TEXT = 4 * 1024 * 1024


def make_options(
    type: DocumentType = "auto",
    schema: Schema | None = None,
    locale: str | None = None,
    password_secret: str | None = None,
) -> Options:
    """A schema takes the place of the type."""
    if type not in get_args(DocumentType):
        raise UsageError("bad_option", f"The type must be one of {', '.join(get_args(DocumentType))}.")
    if locale:
        from verifield.values.locales import check_locale

        locale = check_locale(locale)
    checked = None if schema is None else _checked(schema)
    return Options(type=type, json_schema=checked, locale=locale or None, password_secret=password_secret)


def _checked(given: Schema) -> dict[str, Any]:
    from verifield.structure.schema.shape import shape_of

    schema: Any = given
    if isinstance(given, Path | str):
        schema = _read(Path(given))
    elif isinstance(given, type) and issubclass(given, BaseModel):
        try:
            schema = given.model_json_schema()
        except PydanticUserError as error:
            raise UsageError("bad_schema", f"{given.__name__} has no JSON Schema. {error.message}") from None
    if not isinstance(schema, dict):
        raise UsageError(
            "bad_schema", "The schema must be a JSON object, the path of one, or a Pydantic model's class."
        )
    # Schemas written for a chat API's `response_format` come inside these two.
    for wrapper in ("json_schema", "schema"):
        if isinstance(schema.get(wrapper), dict) and "properties" not in schema:
            schema = schema[wrapper]
    shape_of(schema)
    return dict(schema)


def _read(path: Path) -> Any:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(LARGEST_TEXT + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "that is no file's name"
        raise UsageError("bad_schema", f"Can't read the schema file {str(path)[:200]}: {cause}.") from None
    return parse_schema(content, f"The schema file {path}")


def parse_schema(content: bytes, name: str = "The schema") -> dict[str, Any]:
    if len(content) > LARGEST_TEXT:
        raise UsageError("bad_schema", f"{name} has more than {LARGEST_TEXT:,} bytes. Is it the right one?")
    try:
        if isinstance(schema := json.loads(content, object_pairs_hook=_without_twins), dict):
            return schema
        problem = "must be a JSON object"
    except json.JSONDecodeError as error:
        problem = f"isn't JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        problem += ". JSON has only straight double quotes, no comments, and no comma before a closing bracket"
    except UnicodeError:
        problem = "isn't Unicode. Save it as UTF-8"
    except (ValueError, RecursionError):
        problem = "is nested too deeply, or holds a number that is too long"
    raise UsageError("bad_schema", f"{name} {problem}.")


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        ((name, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise UsageError("bad_schema", f"The schema has {name!r} twice in one object. Keep one of them.")
    return members
