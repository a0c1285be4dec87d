"""Has an LLM arrange a document: one round of questions, at most one of repairs, then what is still wrong."""

from verifield.model.job import Failure
from verifield.model.page import Notice
from verifield.model.question import Answer, Consultation
from verifield.settings import Settings
from verifield.structure.context import Context
from verifield.structure.outcome import Structured
from verifield.structure.schema.claims import Reader
from verifield.structure.schema.draft import draft
from verifield.structure.schema.listing import Listing
from verifield.structure.schema.places import Places
from verifield.structure.schema.prompt import Reply, first_question, parse, repair_question
from verifield.structure.schema.report import report
from verifield.structure.schema.shape import Shape, shape_of
from verifield.structure.schema.source import Json

NO_MODEL = (
    "A schema needs an LLM, and none is set up. Set VERIFIELD_LLM_API_KEY or VERIFIELD_LLM_URL and run again, "
    "or leave the schema out: statements, invoices and receipts need none."
)


def arrange(context: Context, schema: Json, settings: Settings, consultation: Consultation) -> Structured:
    """Empty while questions are pending."""
    if not settings.llm_enabled:
        return Structured(warnings=[Notice(code="no_model", detail=NO_MODEL, needs_review=True)])
    if not any(block.text for block in context.blocks.values()):
        return Structured(doubts=["There is no text to arrange."])
    shape = shape_of(schema)
    reader = Reader(Places(context), shape)
    listing = Listing(reader.places, _infers_for_entries(shape))
    model, is_whole = settings.structure_model or settings.llm_model, len(listing.chunks) == 1
    questions = [first_question(shape, chunk, is_whole, model) for chunk in listing.chunks]
    answers = [consultation.ask(question) for question in questions]
    if None in answers:
        return Structured()
    unanswered = sum(isinstance(answer, Failure) for answer in answers)
    if unanswered == len(answers):
        return Structured(doubts=["The LLM gave no answer, so there is no data. Run the document again."])
    replies = [parse(answer) if isinstance(answer, Answer) else Reply() for answer in answers]
    best = draft(reader, listing, schema, replies)

    problems: dict[int, list[str]] = {}
    for problem in best.problems if not unanswered else ():
        problems.setdefault(problem.chunk, []).append(problem.text)
    repairs = {
        chunk: consultation.ask(repair_question(questions[chunk], replies[chunk], texts))
        for chunk, texts in sorted(problems.items())
    }
    if None in repairs.values():
        return Structured()
    mended = {n: new for n, a in repairs.items() if isinstance(a, Answer) and isinstance(new := parse(a), Reply)}
    if mended:
        second = draft(reader, listing, schema, [mended.get(n, reply) for n, reply in enumerate(replies)])
        best = min(second, best, key=lambda each: (not each.tree.claims, len(each.problems)))

    structured = report(best, reader)
    if unanswered:
        structured.doubts.append(f"The LLM didn't answer for {unanswered} of {len(answers)} parts. Run it again.")
    return structured


def _infers_for_entries(shape: Shape) -> bool:
    if shape.item and any(value.kind in ("choice", "boolean") for value in shape.item.values()):
        return True
    return any(map(_infers_for_entries, shape.properties.values()))
