"""Whether a typed value is of its kind, so that no check has to add up a word. Validators leave `format` unchecked."""

import re
from datetime import datetime

from verifield.structure.schema.shape import Shape

_DAY = "([0-9]{4}|-)-[0-9]{2}-[0-9]{2}"
_WORDS = {
    "text": "text",
    "decimal": 'a number as text, such as "-1234.50"',
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
    "date": 'a date such as "2026-10-02"',
    "date-time": 'a time such as "2026-10-02T09:30:00"',
}


def fits(shape: Shape, value: object) -> bool:
    match shape.kind, value:
        case (_, None) | ("text", str()) | ("boolean", bool()):
            return True
        case "choice", _:
            return value in shape.choices
        case ("integer", int()) | ("number", int() | float()):
            return not isinstance(value, bool)
        case "decimal", str(text):
            return bool(re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]{1,8})?", text))
        case "date", str(text):
            return _is_a_time(_DAY, text)
        case "date-time", str(text):
            return _is_a_time(f"{_DAY}T[0-9:]{{8}}", text)
    return False


def described(shape: Shape) -> str:
    return _WORDS.get(shape.kind) or f"one of {', '.join(map(repr, shape.choices))}"


def _is_a_time(pattern: str, text: str) -> bool:
    try:
        datetime.fromisoformat(text.replace("--", "2000-"))  # a leap year
    except ValueError:
        return False
    return bool(re.fullmatch(pattern, text))
