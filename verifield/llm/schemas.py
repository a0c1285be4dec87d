"""The parts of a reply's JSON Schema, written out: strict servers take no defaults, and some take no `$ref`."""

from typing import Any

TEXT, NUMBER, FLAG = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
TEXTS = {"type": "array", "items": TEXT}


def object_of(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def objects_of(**properties: Any) -> dict[str, Any]:
    return {"type": "array", "items": object_of(**properties)}
