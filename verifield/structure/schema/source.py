"""Checks a caller's JSON Schema, and validates data against it with no fetch and no pattern that could hang."""

import json
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match
from pydantic_core import SchemaError, SchemaValidator, core_schema
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from verifield.model.errors import UsageError

Json = dict[str, Any]

MAX_BYTES = 256 * 1024
MAX_DEPTH = 32
MAX_PARTS = 4000
"""Subschemas, with each `$ref` counted as all that it stands for."""
MAX_EXPANDED_BYTES = 4 * MAX_BYTES
MAX_PATTERNS = 50
"""Each may compile to 10 MB."""
MAX_LIST = 2000
"""Checking a schema compares every pair in some lists."""

_HOLD_ONE = {
    "items",
    "additionalItems",
    "additionalProperties",
    "contains",
    "propertyNames",
    "not",
    "if",
    "then",
    "else",
}
_HOLD_MANY = {"allOf", "anyOf", "oneOf", "prefixItems"}
_HOLD_NAMED = {"properties", "dependentSchemas", "dependencies"}
_UNSUPPORTED = ("$dynamicRef", "$recursiveRef", "patternProperties", "extends", "disallow")
# Data only ever has properties that the schema names, and the last two take exponential time.
_DROPPED = {"$ref", "$schema", "$id", "id", "$defs", "definitions", "unevaluatedProperties", "unevaluatedItems"}
_PYDANTIC_DECIMAL = "^(?!^[-+.]*$)"


def refusal(problem: str) -> UsageError:
    return UsageError("bad_schema", f"The schema {problem}")


def expand(schema: Json) -> Json:
    """The same schema with no `$ref` left. Raises UsageError for one that is wrong or over a limit."""
    try:
        encoded = json.dumps(schema, allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError, RecursionError):
        raise refusal("isn't plain JSON. Use only objects, lists, text, finite numbers, booleans and null.") from None
    if len(encoded) > MAX_BYTES:
        raise refusal(f"has {len(encoded):,} bytes, over the limit of {MAX_BYTES:,}. Leave out what you don't need.")
    return _expanded(encoded)


@lru_cache(maxsize=16)
def _expanded(encoded: bytes) -> Json:
    schema = json.loads(encoded)
    _check_extent(schema)
    _check_form(schema)
    resolver = Registry[Any]().resolver_with_root(Resource.from_contents(schema, DRAFT202012))
    expanded: Json = _Expander().expand(schema, resolver, ())
    _check_form(expanded | {key: schema[key] for key in schema.keys() & {"$schema"}})
    return expanded


def errors(schema: Json, data: Any) -> Iterator[ValidationError]:
    own = {"pattern": _pattern, "multipleOf": _multiple_of, "uniqueItems": _unique_items}
    validator = validators.extend(_draft(schema), own)  # type: ignore[no-untyped-call]
    yield from validator(expand(schema), registry=Registry()).iter_errors(data)


def matches(pattern: str, text: str) -> bool:
    return _compiled(pattern).isinstance_python(text)


@lru_cache(maxsize=MAX_PATTERNS)
def _compiled(pattern: str) -> SchemaValidator:
    """Rust's engine never backtracks, so its time grows only with the text's length."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
    except SchemaError:
        problem = "is malformed or huge, or it looks ahead, behind or back, which could take endless time"
        remedy = "Simplify it, and bound a long text with maxLength"
        raise refusal(f"has the pattern {pattern[:80]!r}, which {problem}. {remedy}.") from None


def _draft(schema: Json) -> Any:
    if not isinstance(schema.get("$schema", ""), str):
        raise refusal("is wrong at /$schema: that must be the address of a JSON Schema draft.")
    try:
        return validators.validator_for(schema, default=Draft202012Validator)
    except ValueError:
        return Draft202012Validator


def _check_form(schema: Json) -> None:
    draft = _draft(schema)
    if error := best_match(draft(draft.META_SCHEMA).iter_errors(schema)):
        place = "".join(f"/{step}" for step in error.absolute_path) or "its top"
        raise refusal(f"is wrong at {place}: {error.message[:200]}.")


def _check_extent(schema: Json) -> None:
    depth, level = 0, list[Any]([schema])
    while level := [each for each in level if isinstance(each, dict | list)]:
        if (depth := depth + 1) > 3 * MAX_DEPTH:
            raise _too_deep()
        if any(isinstance(each, list) and len(each) > MAX_LIST for each in level):
            raise refusal(f"has a list of more than {MAX_LIST:,} entries. Ask for a string, and look it up afterwards.")
        level = [child for each in level for child in (each.values() if isinstance(each, dict) else each)]


def _too_deep() -> UsageError:
    return refusal(f"is nested more than {MAX_DEPTH} deep. Flatten it.")


class _Expander:
    def __init__(self) -> None:
        self._parts = self._bytes = 0
        self._patterns: set[str] = set()

    def expand(self, schema: Any, resolver: Any, trail: tuple[int, ...]) -> Any:
        if isinstance(schema, list):
            return [self.expand(each, resolver, trail) for each in schema]
        if not isinstance(schema, dict):
            return schema
        self._check(schema, trail)
        trail = (*trail, id(schema))
        own = {key: value for key, value in schema.items() if key not in _DROPPED}
        for key, value in own.items():
            if key in _HOLD_ONE or key in _HOLD_MANY:
                own[key] = self.expand(value, resolver, trail)
            elif key in _HOLD_NAMED and isinstance(value, dict):
                own[key] = {name: self.expand(each, resolver, trail) for name, each in value.items()}
            else:
                self._bytes += len(json.dumps(value, ensure_ascii=False).encode())
        if self._bytes > MAX_EXPANDED_BYTES:
            raise refusal(f"has more than {MAX_EXPANDED_BYTES:,} bytes once its $refs are filled in. Split it.")
        if isinstance(pattern := own.get("pattern"), str):
            self._vet(own, pattern)
        if "$ref" in schema:
            target = _look_up(schema["$ref"], resolver)
            own["allOf"] = [self.expand(target.contents, target.resolver, trail), *own.get("allOf", [])]
        is_nullable = own.pop("nullable", None) is True  # OpenAPI's way of saying so
        return {"anyOf": [own, {"type": "null"}]} if is_nullable else own

    def _check(self, schema: Json, trail: tuple[int, ...]) -> None:
        self._parts += 1
        if id(schema) in trail:
            raise refusal("refers to itself without end. Spell out as many levels as your documents have.")
        if len(trail) >= MAX_DEPTH:
            raise _too_deep()
        if self._parts > MAX_PARTS:
            raise refusal(f"has more than {MAX_PARTS:,} parts once its $refs are filled in. Split it.")
        if keyword := next(filter(schema.__contains__, _UNSUPPORTED), None):
            raise refusal(f"uses {keyword}, which Verifield doesn't support. Name each value under `properties`.")

    def _vet(self, schema: Json, pattern: str) -> None:
        if pattern.startswith(_PYDANTIC_DECIMAL):
            del schema["pattern"]
            schema["format"] = "decimal"
            return
        self._patterns.add(pattern)
        if len(self._patterns) > MAX_PATTERNS:
            raise refusal(f"has more than {MAX_PATTERNS} different patterns. Leave some out.")
        _compiled(pattern)


def _look_up(reference: Any, resolver: Any) -> Any:
    try:
        target = resolver.lookup(reference)
    except (Unresolvable, ValueError, TypeError, AttributeError):
        target = None
    if target is None or not isinstance(target.contents, dict | bool):
        remedy = "Nothing is ever fetched, so copy that part into `$defs` and refer to it as #/$defs/NAME"
        raise refusal(f"refers to {str(reference)[:200]!r}, which isn't in it. {remedy}.")
    return target


def _pattern(validator: Any, pattern: str, value: Any, schema: Json) -> Iterator[ValidationError]:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError("pattern")


def _multiple_of(validator: Any, step: float, value: Any, schema: Json) -> Iterator[ValidationError]:
    """In Decimal, since 19.99 is no multiple of 0.01 in floats."""
    if validator.is_type(value, "number"):
        times = Decimal(str(value)) / Decimal(str(step))
        if times != times.to_integral_value():
            yield ValidationError("multipleOf")


def _unique_items(validator: Any, unique: bool, value: Any, schema: Json) -> Iterator[ValidationError]:
    """The library compares every pair of objects."""
    if unique and isinstance(value, list) and len({json.dumps(item, sort_keys=True) for item in value}) < len(value):
        yield ValidationError("uniqueItems")
