"""The reasons for review that only sum up what is open elsewhere in a result, and go when that is settled."""

from collections.abc import Iterator

from verifield.model.page import Status
from verifield.model.result import Result


def tallies(result: Result) -> Iterator[str]:
    yield from _needing_review("decision", sum(decision.state == "unanchored" for decision in result.decisions))
    yield from (f"The check {check.name} failed." for check in result.checks if check.outcome == "failed")
    if result.data is None:
        blocks = (block for page in result.pages for block in page.text_blocks)
        yield from _needing_review("block", sum(block.status is Status.NEEDS_REVIEW for block in blocks))
    else:
        citations = result.citations.values()
        yield from _needing_review("value", sum(citation.status is Status.NEEDS_REVIEW for citation in citations))


def _needing_review(noun: str, count: int) -> list[str]:
    return [f"{count} {noun}{'s need' if count > 1 else ' needs'} review."] if count else []
