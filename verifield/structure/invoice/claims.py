"""Leaves out the optional values that the page doesn't bear out, so that they are neither asserted nor in the way."""

import re
from collections.abc import Iterable

from verifield.model.page import Notice, Status
from verifield.structure.context import Context
from verifield.structure.invoice.items import Items
from verifield.structure.invoice.lines import Line
from verifield.structure.invoice.roles import meaning_of
from verifield.structure.invoice.sheet import Sheet
from verifield.structure.invoice.sums import Arithmetic, Relation
from verifield.structure.outcome import Structured

_PAYMENT = ("/payments", "/amountPaid", "/change")
_GOES_WITH = {"/payments": _PAYMENT, "/amountPaid": _PAYMENT, "/change": _PAYMENT}
_PRICING = ("quantity", "unitPrice", "discount", "discountPercent", "tax", "taxRate")
_REQUIRED = ("/total", "/date", "/kind")
_FACTORS = ("/quantity", "/discount", "/discountPercent", "/taxRate", "/rate")
_ROUNDS = 4


def withhold(sheet: Sheet, context: Context, structured: Structured, items: Items | None) -> None:
    """A sum that fails on clearly printed figures stays, and fails its check."""
    claims = _Claims(context, structured)
    is_receipt = structured.data["kind"] == "receipt"
    is_scanned_receipt = is_receipt and any(page.ocr_engine for page in context.pages)
    is_unclear = is_scanned_receipt and any(map(_has_unreadable_figure, sheet.lines))
    is_repeated = bool(sheet.candidates) and len(sheet.candidates[0].figures) > 1
    # These are factors, for which no sum can vouch.
    claims.drop([each for each in structured.citations if each.endswith(_FACTORS) and claims.is_doubtful(each)])
    for _ in range(_ROUNDS):
        relations = list(Arithmetic(context, structured).relations())
        is_confirmed = is_repeated or any(
            each.sum.holds and {"/total", "/totalBeforeRounding"} & {*each.pointers} for each in relations
        )
        weak: list[str] = []
        for relation in (each for each in relations if not each.sum.holds):
            doubtful = [pointer for pointer in relation.pointers if claims.is_doubtful(pointer)]
            found = _weak(relation, doubtful, items, is_scanned_receipt, is_unclear) if is_confirmed else []
            if _rounding_lacks_its_sign(relation):
                found = ["/rounding"]
            if found:
                structured.sums.append(relation.sum)
            weak += found
        vouched = {pointer for each in relations if each.sum.holds for pointer in each.pointers}
        claims.settle(vouched)
        if not weak:
            break
        claims.drop(weak)
    twins = [structured.citations[pointer] for pointer in vouched & structured.citations.keys()]
    keep = {*_REQUIRED, *vouched, *(() if is_receipt else ("/invoiceNumber",))}
    sure_blocks = {block_id for citation in twins for block_id in citation.block_ids}
    claims.drop(
        pointer
        for pointer, citation in list(structured.citations.items())
        if pointer not in keep
        and claims.is_doubtful(pointer)
        and (citation.reasons or not sure_blocks.issuperset(citation.block_ids))
    )
    claims.report()


def _rounding_lacks_its_sign(relation: Relation) -> bool:
    """Some tills print none, and it isn't for the arithmetic to supply one."""
    terms = dict(zip(relation.pointers, relation.sum.terms, strict=True))
    return "/rounding" in terms and relation.sum.gap == 2 * terms["/rounding"].value > 0


def _has_unreadable_figure(line: Line) -> bool:
    meaning = None if line.amounts or len(line.runs) < 2 else meaning_of(line.runs[0].text)
    return bool(
        meaning
        and not meaning.strange_words
        and meaning.words.isdisjoint({"aside", "saved"})
        and re.search(r"\d\d", line.runs[-1].text)
    )


def _weak(relation: Relation, doubtful: list[str], items: Items | None, is_till: bool, is_unclear: bool) -> list[str]:
    """What to leave out of a failing sum. Nothing, if its failure is the document's own."""
    check, optional = relation.sum.check, [pointer for pointer in relation.pointers if pointer != "/total"]
    if check == "lines_add_up":
        is_clear_table = items and items.is_headed and not is_till and not doubtful
        return [] if is_clear_table else ["/lineItems"]
    if check == "quantity_times_price":
        return optional[:1] if doubtful or is_till else []
    if check == "tax_by_rate" and is_till and not doubtful:
        return ["/taxes"]
    return [pointer for pointer in doubtful if pointer != "/total"] or (optional if is_unclear else [])


class _Claims:
    def __init__(self, context: Context, structured: Structured) -> None:
        self._blocks, self._structured = context.blocks, structured
        self._dropped: dict[str, None] = {}

    def is_doubtful(self, pointer: str) -> bool:
        citation = self._structured.citations[pointer]
        return bool(citation.reasons) or any(self._blocks[i].status is Status.NEEDS_REVIEW for i in citation.block_ids)

    def settle(self, vouched: set[str]) -> None:
        """A sum that holds answers a doubt of how its figures are read, unless it would hold either way."""
        citations = self._structured.citations
        places = {repr(citations[pointer].bounding_box) for pointer in vouched}
        for pointer, citation in citations.items():
            if citation.reasons and repr(citation.bounding_box) in places:
                either_way = ("ambiguous", "loose_sign") if pointer == "/total" else ("ambiguous",)
                citation.reasons = [reason for reason in citation.reasons if reason in either_way]

    def drop(self, pointers: Iterable[str]) -> None:
        gone: set[str] = set()
        for pointer in pointers:
            _, top, *rest = pointer.split("/")
            if rest[1:] == ["amount"]:
                pointer, rest = f"/{top}", []  # A list that lacks an amount would mislead.
            if top == "lineItems" and rest[1:] not in ([], ["quantity"], ["description"]):
                gone.update(f"/lineItems/{rest[0]}/{key}" for key in _PRICING)
            gone.update(_GOES_WITH.get(pointer, (pointer,)))
        citations, data = self._structured.citations, self._structured.data
        if "/taxes" in gone and "/tax" in citations and citations["/tax"].origin == "computed":
            gone.add("/tax")
        for pointer in [each for each in citations if each in gone or "/" + each.split("/")[1] in gone]:
            _, top, *rest = pointer.split("/")
            del citations[pointer]
            self._dropped[top + (f".{rest[-1]}" if rest and f"/{top}" not in gone else "")] = None
            if f"/{top}" in gone:
                data[top] = [] if isinstance(data[top], list) else None
            else:
                del (data[top][int(rest[0])] if rest[1:] else data[top])[rest[-1]]

    def report(self) -> None:
        if self._dropped:
            detail = f"Left out as doubtfully read or not confirmed by the sums: {', '.join(self._dropped)}."
            self._structured.warnings.append(Notice(code="values_left_out", detail=detail))
