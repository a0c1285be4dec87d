"""The last step: gives each value the status of its blocks, and decides whether the document is accepted."""

from collections.abc import Iterator

from verifield.assemble.tallies import tallies
from verifield.layout.analyse import Layout
from verifield.model.data import Citation
from verifield.model.geometry import BoundingBox, Box
from verifield.model.job import Failure
from verifield.model.layout import LabelledValue
from verifield.model.page import Notice, Status, TextBlock
from verifield.model.result import DocumentStatus, Result
from verifield.settings import Settings
from verifield.structure.outcome import Structured
from verifield.trust.reasons import explanation

BESIDE = 3
"""How far from a table, in its own heights, unread ink still belongs to it."""


def conclude(
    result: Result, layout: Layout, structured: Structured, settings: Settings, unanswered: list[Failure]
) -> None:
    result.fields, result.tables = layout.fields, layout.tables
    result.document_type, result.data = structured.document_type, structured.data
    result.citations, result.checks = structured.citations, structured.checks
    result.warnings += structured.warnings
    result.warnings += [Notice(code=failure.code, detail=failure.message) for failure in unanswered]

    blocks = result.blocks()
    for block in blocks.values():
        block.confidence, block.explanation = round(block.confidence, 4), explanation(block)
        is_high, is_medium = (block.confidence >= bar for bar in (settings.high_confidence, settings.medium_confidence))
        block.tier = "high" if is_high else "medium" if is_medium else "low"
    for field in result.fields:
        _stamp(field, blocks)
    for citation in result.citations.values():
        _stamp(citation, blocks)
        if citation.reasons:
            citation.status = Status.NEEDS_REVIEW

    result.reasons = list(dict.fromkeys(_doubts(result, structured, blocks)))
    if result.error:
        result.status = DocumentStatus.FAILED
    else:
        result.status = DocumentStatus.NEEDS_REVIEW if result.reasons else DocumentStatus.ACCEPTED


def _stamp(value: LabelledValue | Citation, blocks: dict[str, TextBlock]) -> None:
    cited = [blocks[block_id] for block_id in value.block_ids]
    value.confidence = min((block.confidence for block in cited), default=value.confidence)
    value.status = Status.worst(block.status for block in cited)


def _doubts(result: Result, structured: Structured, blocks: dict[str, TextBlock]) -> Iterator[str]:
    yield from (warning.detail for warning in result.warnings if warning.needs_review)
    yield from structured.doubts
    yield from tallies(result)
    if not blocks:
        yield "No text was found."
    areas: dict[int, list[BoundingBox]] = {}
    for area in structured.table_areas if result.data is not None else []:
        areas.setdefault(area.page_number, []).append(area)
    for page in result.pages:
        unread = [block for block in page.text_blocks if not block.text and block.status is Status.NEEDS_REVIEW]
        if any(_is_near(block, area) for block in unread for area in areas.get(page.page_number, [])):
            yield f"Ink in or beside a table on page {page.page_number} wasn't read."


def _is_near(block: TextBlock, area: BoundingBox) -> bool:
    reach = BESIDE * min(block.width, block.height)
    return (
        Box(block.x - reach, block.y - reach, block.width + 2 * reach, block.height + 2 * reach).shared_area(area) > 0
    )
