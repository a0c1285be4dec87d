"""The result's JSON Schema. `python -m verifield.export.result_schema > docs/schemas/result.json` publishes it."""

import json

from pydantic.json_schema import GenerateJsonSchema

from verifield.model.result import Result


def result_schema() -> str:
    """It allows further keys, so that a reader of this version takes the results of later ones."""
    schema = Result.model_json_schema(mode="serialization")
    return json.dumps({"$schema": GenerateJsonSchema.schema_dialect, **schema}, indent=2)


if __name__ == "__main__":
    print(result_schema())
