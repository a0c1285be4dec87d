"""The whole result, as JSON."""

from verifield.model.result import Result
from verifield.store import Store


def export(result: Result, store: Store) -> bytes:
    return result.to_bytes()
