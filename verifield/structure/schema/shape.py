"""What a JSON Schema asks for, as a plain tree of objects, lists and typed values."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from verifield.structure.schema.source import Json, expand, matches, refusal

Kind = Literal["object", "list", "text", "decimal", "number", "integer", "date", "date-time", "boolean", "choice"]
"""`decimal` is a number written as a string, which keeps its places."""
NUMERIC = ("decimal", "number", "integer")
MAX_VALUES = 500

_DECIMAL_FORMATS = ("decimal", "money", "amount")


@dataclass(frozen=True, slots=True)
class Shape:
    kind: Kind
    about: str = ""
    nullable: bool = False
    properties: dict[str, "Shape"] = field(default_factory=dict)
    required: frozenset[str] = frozenset()
    item: "Shape | None" = None
    choices: tuple[Any, ...] = ()
    pattern: str | None = None

    @property
    def is_value(self) -> bool:
        return self.kind not in ("object", "list")

    def values(self) -> Iterator["Shape"]:
        if self.is_value:
            yield self
        for part in [self.item] if self.item else self.properties.values():
            yield from part.values()


def shape_of(schema: Json) -> Shape:
    """Raises UsageError for a schema that no data could be arranged to."""
    expanded = expand(schema)
    if not _merged(expanded).keys() & {"properties", "items", "prefixItems"}:
        example = '{"type": "object", "properties": {"total": {"type": "number"}}}'
        raise refusal(f"names no values. It must be a JSON Schema of an object or a list, such as {example}.")
    shape = _shape(expanded, "")
    if sum(1 for _ in shape.values()) > MAX_VALUES:
        raise refusal(f"asks for more than {MAX_VALUES} different values. Split it.")
    return shape


def _shape(source: Any, place: str) -> Shape:
    schema = _merged(source)
    types = _types(schema)
    shape = Shape("text", " ".join(str(schema.get("description", "")).split()), nullable="null" in types)
    if "enum" in schema:
        if any(isinstance(choice, dict | list) for choice in schema["enum"]):
            raise refusal(f"lists objects or lists as the choices for {place}. Choices must be text or numbers.")
        return replace(shape, kind="choice", choices=tuple(choice for choice in schema["enum"] if choice is not None))
    if "properties" in schema or types - {"null"} == {"object"}:
        named = {name: part for name, part in schema.get("properties", {}).items() if part is not False}
        if not named:
            remedy = "Name them, or ask for a list of objects that each have a name and a value"
            raise refusal(f"has no properties for the object at {place or 'its top'}. {remedy}.")
        if unknown := set(schema.get("required", ())) - named.keys():
            raise refusal(f"requires {place}/{min(unknown)}, which `properties` lacks or spells with other characters.")
        properties = {name: _shape(part, f"{place}/{name}") for name, part in named.items()}
        return replace(shape, kind="object", properties=properties, required=frozenset(schema.get("required", ())))
    if "array" in types or "items" in schema or "prefixItems" in schema:
        items = schema.get("prefixItems") or schema.get("items", {})
        item = _shape({"anyOf": items} if isinstance(items, list) else items, f"{place}/*")
        return replace(shape, kind="list", item=item)
    return replace(shape, kind=_value_kind(schema, types), pattern=schema.get("pattern"))


def _value_kind(schema: Json, types: set[str]) -> Kind:
    form, pattern = schema.get("format"), schema.get("pattern")
    if types and "string" not in types:
        return "number" if "number" in types else "integer" if "integer" in types else "boolean"
    if form in ("date", "date-time"):
        return "date" if form == "date" else "date-time"
    if form in _DECIMAL_FORMATS or "number" in types:
        return "decimal"
    if pattern and not any(matches(pattern, other) for other in ("A1", "1,234.50", "1 2")):
        if matches(pattern, "1234.50"):
            return "decimal"
        if matches(pattern, "2026-01-31") and not matches(pattern, "1-2"):
            return "date"
    return "text"


def _types(schema: Json) -> set[str]:
    stated = schema.get("type", [])
    return {stated} if isinstance(stated, str) else set(stated)


def _merged(source: Any) -> Json:
    """One schema that asks for all that any branch does. Which branch the data then fits is for validation to say."""
    if not isinstance(source, dict):
        return {}
    schema = {key: value for key, value in source.items() if key not in ("allOf", "anyOf", "oneOf", "const")}
    if "const" in source:
        schema["enum"] = [source["const"]]
    if None in schema.get("enum", ()):
        schema["type"] = [*_types(schema), "null"]
    parts = [schema, *map(_merged, source.get("allOf", ()))]
    required = {name for part in parts for name in part.get("required", ())}
    branches = [_merged(branch) for key in ("anyOf", "oneOf") for branch in source.get(key, ())]
    if real := [branch for branch in branches if _types(branch) != {"null"}]:
        required |= set.intersection(*(set(branch.get("required", ())) for branch in real))
    conditional = [_merged(source[key]) for key in ("then", "else") if key in source]
    parts += branches + [{"properties": part["properties"]} for part in conditional if "properties" in part]

    merged = {key: value for part in reversed(parts) for key, value in part.items()}
    merged["type"] = sorted(set[str]().union(*map(_types, parts)))
    merged["required"] = required
    if "enum" in merged and all("enum" in branch for branch in real):
        merged["enum"] = [choice for part in parts for choice in part.get("enum", ())]
    elif "enum" not in schema:
        merged.pop("enum", None)
    if "properties" in merged:
        versions: dict[str, list[Any]] = {}
        for name, part in (entry for each in parts for entry in each.get("properties", {}).items()):
            versions.setdefault(name, []).append(part)
        merged["properties"] = {name: _either(each) for name, each in versions.items()}
    return merged


def _either(versions: list[Any]) -> Any:
    return versions[0] if len(versions) == 1 else {"anyOf": versions}
