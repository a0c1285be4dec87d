"""The built-in document types, by name."""

from verifield.structure.invoice.checks import KIND as INVOICE
from verifield.structure.kind import Kind
from verifield.structure.statement.checks import KIND as STATEMENT

_KINDS = {"bank-statement": STATEMENT, "invoice": INVOICE, "receipt": INVOICE}


def kind_of_type(document_type: str | None) -> Kind | None:
    return _KINDS.get(document_type or "")
