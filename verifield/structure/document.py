"""Chooses how a document is structured."""

from dataclasses import replace

from verifield.layout.analyse import Layout
from verifield.model.job import Options
from verifield.model.page import Page
from verifield.model.question import Consultation
from verifield.settings import Settings
from verifield.structure.context import Context
from verifield.structure.ibans import iban_warnings
from verifield.structure.invoice import reader as invoices
from verifield.structure.outcome import Structured
from verifield.structure.page_numbers import check_pages
from verifield.structure.statement import reader as statements
from verifield.structure.statement.survey import Survey, survey

STATEMENT = "bank-statement"
_RECOGNISED, _CERTAIN = 0.5, 0.9


def structure(
    pages: list[Page], layout: Layout, options: Options, settings: Settings, consultation: Consultation
) -> Structured:
    if options.type == "none" and options.json_schema is None:
        return Structured()
    context = Context.of(pages, layout, options.locale)
    if options.json_schema is not None:
        from verifield.structure.schema.arrange import arrange  # jsonschema is slow to load

        structured = arrange(context, options.json_schema, settings, consultation)
    else:
        structured = _by_type(context, options, settings, consultation)
    structured.checks.append(check_pages(context))
    own = (citation for pointer, citation in structured.citations.items() if not pointer.endswith("/description"))
    structured.warnings += iban_warnings(context, {block_id for citation in own for block_id in citation.block_ids})
    return structured


def _by_type(context: Context, options: Options, settings: Settings, consultation: Consultation) -> Structured:
    found = survey(context)
    document_type = _recognize(context, found) if options.type == "auto" else options.type
    if document_type is None:
        return Structured()
    structured = (
        statements.read(context, found) if document_type == STATEMENT else invoices.read(context, document_type)
    )
    if _is_bundle(context, found, document_type):
        structured.doubts.append("The file bundles different documents. Split it, and submit each by itself.")
    elif settings.llm_enabled and _falls_short(structured):
        from verifield.structure.schema.built_in import rearrange

        return rearrange(context, structured, settings, consultation)
    return structured


def _falls_short(structured: Structured) -> bool:
    """Rows that lead from the opening to the closing balance are rightly arranged, whatever other check fails."""
    outcomes = {check.name: check.outcome for check in structured.checks}
    return bool(structured.doubts) or ("failed" in outcomes.values() and outcomes.get("opening_to_closing") != "passed")


def _recognize(context: Context, found: Survey) -> str | None:
    scores = {STATEMENT: found.score} | ({} if found.score >= _CERTAIN else invoices.recognize(context))
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _RECOGNISED else None


def _is_bundle(context: Context, found: Survey, document_type: str) -> bool:
    """Whether a page of an invoice stands among a statement's, or a statement's among an invoice's."""
    if len(context.pages) < 2:
        return False
    rows = {posting.entry.lines[0].page_number for ledger in found.ledgers for posting in ledger.postings}
    if document_type != STATEMENT:
        parts = (_alone(context, index) for index, page in enumerate(context.pages) if page.page_number in rows)
        return found.score >= _RECOGNISED and any(
            survey(part).score > max(_RECOGNISED, *invoices.recognize(part).values()) for part in parts
        )
    proven = (ledger for ledger in found.ledgers if ledger.signs.is_proven)
    own = {posting.entry.lines[0].page_number for ledger in proven for posting in ledger.postings}
    priced = {line.page_number for line in found.lines if line.amounts} - own
    parts = (_alone(context, index) for index, page in enumerate(context.pages) if page.page_number in priced)
    return any((score := max(invoices.recognize(p).values())) >= _RECOGNISED and score > survey(p).score for p in parts)


def _alone(context: Context, index: int) -> Context:
    layout = Layout([context.layout.pages[index]])
    return replace(context, pages=[context.pages[index]], layout=layout)
