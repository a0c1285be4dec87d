"""Assembly itself. It is pure: the same pages and answers always give the same result."""

from collections.abc import Iterable

from verifield.assemble.blocks import PageSource, build_page
from verifield.assemble.verdict import conclude
from verifield.layout.analyse import analyse
from verifield.model.job import Options
from verifield.model.page import Status
from verifield.model.question import Answer, Consultation
from verifield.model.result import Result
from verifield.settings import Settings
from verifield.structure.document import structure
from verifield.verify.matching import match
from verifield.verify.questions import word_question
from verifield.verify.referee import referee


def assemble(
    result: Result, sources: Iterable[PageSource], options: Options, settings: Settings, consultation: Consultation
) -> None:
    """Fills in the result, or stops at the first round of questions that the consultation can't answer yet."""
    for source in sources:
        page, evidence, warnings = build_page(*source)
        result.pages.append(page)
        result.warnings += warnings
        doubtful = []
        for block in page.text_blocks:
            block.confidence = evidence[block.id].score if block.id in evidence else 1.0
            if block.confidence < settings.high_confidence:
                block.status, block.reasons = Status.NEEDS_REVIEW, ["low_confidence"]
                doubtful.append(block)
        if doubtful and settings.llm_enabled and not result.error:
            answer = consultation.ask(word_question(page, doubtful, settings.llm_model))
            if isinstance(answer, Answer):
                readings = match(answer, page, doubtful)
                for block in doubtful:
                    referee(block, readings.get(block.id))
    if consultation.pending:
        return
    layout = analyse(result.pages)
    structured = structure(result.pages, layout, options, settings, consultation)
    if not consultation.pending:
        conclude(result, layout, structured, settings, consultation.failures())
