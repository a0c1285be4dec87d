"""What a built-in document type offers to whoever arranges its data."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import BaseModel

from verifield.structure.context import Context
from verifield.structure.outcome import Structured


@dataclass(frozen=True, slots=True)
class Kind:
    """Each type's package has one, as `checks.KIND`, which `kinds.py` lists."""

    model: type[BaseModel]
    """The form of its `data`; `model.model_json_schema()` is its JSON Schema."""
    check: Callable[[Context, Structured], None]
    """Adds sums, checks, warnings and doubts, from nothing but the page, `data` and its citations.

    So data that an LLM arranged passes the very checks that the rules' data does. It changes no value,
    and a citation only through `Structured.give_reasons`.
    """

    def findings(self, context: Context, structured: Structured) -> Structured:
        """All that follows from the data as it stands, and nothing that its reader saw for itself."""
        found = Structured(structured.document_type, structured.data, dict(structured.citations))
        if structured.data is not None:
            self.check(context, found)
        return found
