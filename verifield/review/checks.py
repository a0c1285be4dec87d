"""Checks `data` again once people have edited it."""

from verifield.structure.checks import check_faults
from verifield.structure.outcome import Structured
from verifield.structure.pointers import pointer
from verifield.structure.schema.source import Json, errors


def replace_findings(structured: Structured, before: Structured, after: Structured) -> None:
    redone = {check.name for check in before.checks + after.checks}
    structured.checks = after.checks + [check for check in structured.checks if check.name not in redone]
    structured.sums = after.sums
    structured.warnings = [
        warning for warning in structured.warnings if warning not in before.warnings
    ] + after.warnings
    structured.doubts = [doubt for doubt in structured.doubts if doubt not in before.doubts] + after.doubts
    structured.citations = after.citations


def recheck_schema(structured: Structured, schema: Json) -> None:
    cited = (structured.citations.get(pointer(list(error.absolute_path))) for error in errors(schema, structured.data))
    faults = [citation.block_ids if citation else [] for citation in cited]
    check = check_faults(
        "schema", faults, "The data fits the schema.", "{count} values are missing or break the schema."
    )
    structured.checks = [check, *(other for other in structured.checks if other.name != check.name)]
