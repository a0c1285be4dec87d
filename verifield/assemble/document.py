"""Assembly itself. It is pure: the same pages, answers and decisions always give the same result."""

from collections.abc import Iterable

from verifield.assemble.blocks import PageSource, build_page
from verifield.assemble.draft import Draft
from verifield.assemble.verdict import conclude
from verifield.model.base import seldom_collecting
from verifield.model.job import Options
from verifield.model.question import Consultation
from verifield.model.result import Result
from verifield.settings import Settings


@seldom_collecting()
def assemble(
    result: Result, sources: Iterable[PageSource], options: Options, settings: Settings, consultation: Consultation
) -> None:
    """Fills in the result, or stops at the first round of questions that the consultation can't answer yet."""
    settings = settings.without_llm() if result.error else settings  # no model is paid for a failed document
    review = None
    if result.decisions:
        from verifield.review.applying import Review

        review = Review(result, options, consultation)
    draft = Draft(options, settings, review.recall if review else consultation)
    for source in sources:
        page, lines, warnings = build_page(*source)
        draft.add(page, lines)
        result.warnings += warnings

    # Sums go first, since what they settle needs no model call.
    if settings.llm_enabled and draft.evidence:
        if options.json_schema is None:
            draft.weigh_sums()
        draft.verify()
        if consultation.pending:
            return
    layout, structured = draft.arrange(with_llm=True)
    # The recheck: cells that only now stand in a failed sum.
    if settings.llm_enabled and not consultation.pending and draft.verify() and not consultation.pending:
        del layout, structured
        layout, structured = draft.arrange(with_llm=True)

    if not consultation.pending:
        if review:
            if review.rewrite(draft, structured):
                del layout, structured
                layout, structured = review.arrange_again(draft)
            review.decide(draft, layout, structured)
        result.pages = draft.pages
        draft.evidence, structured.sums = {}, []  # the tables need their room
        conclude(result, layout, structured, settings, consultation.failures())
        if review:
            review.sign_off()
