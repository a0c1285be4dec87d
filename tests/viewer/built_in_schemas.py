"""Writes the viewer's copy of the built-in schemas: `python -m tests.viewer.built_in_schemas`."""

import json

from verifield.export.as_html import VIEWER
from verifield.structure.kinds import kind_of_type
from verifield.structure.schema.shape import shape_of

MODULE = VIEWER / "review" / "built-in.js"


def outline(shape, indent=""):
    if shape.item:
        return f"[{outline(shape.item, indent)}]"
    if not shape.properties:
        return json.dumps(shape.kind)
    members = [f"{name}: {outline(part, indent + '  ')}" for name, part in shape.properties.items()]
    if indent:
        return f"{{ {', '.join(members)} }}"
    return "{\n" + "".join(f"  {member},\n" for member in members) + "}"


def module():
    lines = ["// The members of the built-in types' data. Made by `python -m tests.viewer.built_in_schemas`."]
    for name, document_type in (("STATEMENT", "bank-statement"), ("INVOICE", "invoice")):
        shape = shape_of(kind_of_type(document_type).model.model_json_schema())
        lines.append(f"export const {name} = {outline(shape)};")
    return "\n\n".join(lines) + "\n"


if __name__ == "__main__":
    MODULE.write_text(module(), encoding="utf-8")
