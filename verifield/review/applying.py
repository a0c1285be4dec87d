"""Brings people's decisions into a document, after the machine's last round, so that its questions stay the same."""

from dataclasses import replace

from verifield.assemble.draft import Draft
from verifield.layout.analyse import Layout
from verifield.model.data import Check
from verifield.model.job import Options
from verifield.model.page import Status
from verifield.model.question import Consultation
from verifield.model.result import DocumentStatus, Result
from verifield.model.review import AddRow, DataAction, Decision, Dismiss, Reject, Remove, SetValue, Undo, Waive
from verifield.review import checks
from verifield.review.anchors import Blocks
from verifield.review.edits import Editor
from verifield.review.queue import dismissible
from verifield.review.recall import Recall
from verifield.review.texts import settle_texts
from verifield.structure.context import Context
from verifield.structure.kinds import kind_of_type
from verifield.structure.outcome import Structured
from verifield.trust.witness import Witness, lift_blame


def failure_of(check: Check) -> list[str | None]:
    """A waiver covers this failure, and no other that the check may find later."""
    return [check.detail, check.gap]


class Review:
    def __init__(self, result: Result, options: Options, consultation: Consultation) -> None:
        self._result, self._options = result, options
        self.recall = Recall(consultation)
        """The draft must put its questions to this."""
        self._by_llm: Structured | None = None
        """The machine's arrangement, if an LLM had a part in it."""
        result.decisions = [decision.afresh() for decision in result.decisions]
        undone = {decision.action.decision for decision in result.decisions if isinstance(decision.action, Undo)}
        for decision in result.decisions:
            decision.state = "undone" if decision.number in undone else "applied"
        self._standing = [decision for decision in result.decisions if decision.state == "applied"]

    def rewrite(self, draft: Draft, structured: Structured) -> bool:
        """Brings in people's texts. If there are any, the machine's arrangement must give way to `arrange_again`."""
        lift_blame(draft.evidence)
        if rewritten := settle_texts(self._standing, Blocks(draft.pages)):
            draft.forget(rewritten)
            self.recall.rewritten = rewritten
            self._by_llm = structured if self.recall.earlier or self._options.json_schema else None
        return bool(rewritten)

    def arrange_again(self, draft: Draft) -> tuple[Layout, Structured]:
        layout, structured = draft.arrange(with_llm=self._by_llm is not None)
        if self._by_llm:
            self.recall.flag_side_effects(self._by_llm, structured)
        lift_blame(draft.evidence)
        return layout, structured

    def decide(self, draft: Draft, layout: Layout, structured: Structured) -> None:
        """Brings in people's edits and waivers."""
        if any(isinstance(decision.action, DataAction) for decision in self._standing):
            self._edit(draft, layout, structured)
        waived = {name for decision in self._standing if (name := _waive(decision, structured))}
        Witness([each for each in structured.sums if each.check not in waived], draft.evidence).blame()

    def sign_off(self) -> None:
        """What people said of the concluded result as a whole."""
        result, reasons = self._result, dismissible(self._result)
        for decision in self._standing:
            for citation in map(result.citations.__getitem__, decision.pointers):
                citation.status = Status.worst([citation.status, Status.REVIEWED])
            if isinstance(action := decision.action, Dismiss):
                decision.state = "applied" if action.reason in reasons else "moot"
                result.reasons = [reason for reason in result.reasons if reason != action.reason]
        if any(isinstance(decision.action, Reject) for decision in self._standing):
            result.status = DocumentStatus.REJECTED
        elif not result.reasons:
            result.status = DocumentStatus.ACCEPTED

    def _edit(self, draft: Draft, layout: Layout, structured: Structured) -> None:
        schema, context = self._options.json_schema, Context.of(draft.pages, layout, self._options.locale)
        kind = None if schema else kind_of_type(structured.document_type)
        changes_data = any(isinstance(decision.action, SetValue | AddRow | Remove) for decision in self._standing)
        before = None
        if kind and changes_data:
            structured.sums = []  # they are found anew, and a long statement has no room for both
            before = replace(kind.findings(context, structured), data=None, citations={}, sums=[])
        editor = Editor(structured, Blocks(draft.pages), schema)
        editor.apply(self._standing)
        if changes_data:
            if kind and before:
                checks.replace_findings(structured, before, kind.findings(context, structured))
            if schema:
                checks.recheck_schema(structured, schema)
            # A sum of typed values says nothing of how their blocks were read.
            draft.forget(editor.assigned)
            Witness(structured.sums, draft.evidence).confirm()
        for decision in self._standing:
            for place in decision.pointers:
                structured.citations[place].reasons = []


def _waive(decision: Decision, structured: Structured) -> str | None:
    """The name of the check, if the decision waives one."""
    if not isinstance(action := decision.action, Waive):
        return None
    for check in structured.checks:
        if check.name == action.check and check.outcome == "failed" and failure_of(check) == decision.seen:
            check.outcome, decision.block_ids = "waived", check.block_ids
            return check.name
    decision.state = "moot"
    return None
