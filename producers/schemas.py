"""python -m producers.schemas FOLDER: writes the JSON Schemas of the inbox message and the event."""

import json
import sys
from pathlib import Path

from producers.admission import InboxMessage
from workers.messages import Event


def schemas() -> dict[str, str]:
    """By file name."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    found = {
        "inbox.json": InboxMessage.model_json_schema(),
        "event.json": Event.model_json_schema(mode="serialization"),
    }
    return {name: json.dumps(dialect | schema, indent=2) + "\n" for name, schema in found.items()}


if __name__ == "__main__":
    for name, text in schemas().items():
        Path(sys.argv[1], name).write_text(text)
