"""A document while it is assembled: its pages, and the steps that settle its doubtful blocks."""

from collections.abc import Collection, Mapping

from verifield.layout.analyse import Layout, analyse
from verifield.model.job import Options
from verifield.model.page import Page
from verifield.model.question import Answer, Consultation
from verifield.model.reading import ReadLine
from verifield.settings import Settings
from verifield.spool import Spool
from verifield.structure.document import structure
from verifield.structure.outcome import Structured
from verifield.trust.evidence import Evidence, Line
from verifield.trust.rating import rate
from verifield.trust.referee import referee, sure_texts
from verifield.trust.witness import Witness, lift_blame
from verifield.verify.matching import match
from verifield.verify.questions import word_question

CORRECTION_PASSES = 2


class Draft:
    def __init__(self, options: Options, settings: Settings, consultation: Consultation) -> None:
        self.pages: list[Page] = []
        self._options, self._settings, self._consultation = options, settings, consultation
        self.evidence: dict[str, Evidence] = {}
        """For the blocks that OCR read, and that no person has settled."""
        self._lines: Spool[Line] = Spool()
        self._asked: set[str] = set()
        self._laid_out: tuple[list[str], Layout] | None = None
        self._by_rules: Structured | None = None

    def add(self, page: Page, lines: Mapping[str, ReadLine]) -> None:
        self.pages.append(page)
        self.evidence |= rate(page, lines, self._settings, self._lines)

    def forget(self, block_ids: Collection[str]) -> None:
        """A person has settled these blocks, so no sum may change or blame them."""
        self.evidence = {id_: each for id_, each in self.evidence.items() if id_ not in block_ids}
        self._laid_out = self._by_rules = None

    def weigh_sums(self) -> None:
        """Arranges by the rules alone. That serves the next `arrange` too, unless a block changes before it."""
        self._by_rules = self._arranged(self._settings.without_llm())

    def arrange(self, with_llm: bool) -> tuple[Layout, Structured]:
        """Finds the data, and lets its sums correct, confirm and blame blocks."""
        with_llm = with_llm and self._settings.llm_enabled
        if not with_llm or self._options.json_schema is None:
            structured, self._by_rules = self._by_rules or self._arranged(self._settings.without_llm()), None
            # Where a misread number explains the failure, another arrangement can't mend it.
            is_misread = any(evidence.block.suggestion for evidence in self.evidence.values())
            has_failed = any(check.outcome == "failed" for check in structured.checks) and not is_misread
            if not (with_llm and (has_failed or structured.doubts)):
                return self._layout(), structured
            del structured
        structured = self._arranged(self._settings)
        return self._layout(), structured

    def _arranged(self, settings: Settings) -> Structured:
        """Each arrangement is dropped before the next is made, since two of a long document wouldn't fit in memory."""

        def find_data() -> Structured:
            return structure(self.pages, self._layout(), self._options, settings, self._consultation)

        lift_blame(self.evidence)
        structured = find_data()
        for _ in range(CORRECTION_PASSES):
            if self._consultation.pending or not Witness(structured.sums, self.evidence).correct():
                break
            del structured
            structured = find_data()
        if Witness(structured.sums, self.evidence).confirm() and structured.warnings:
            del structured
            structured = find_data()  # a reader warns when it leaves out what is doubtful
        Witness(structured.sums, self.evidence).blame()
        return structured

    def verify(self) -> bool:
        """Asks the vision model about each doubtful block once, a page at a time. Returns whether there were any."""
        replies = []
        for page in self.pages:
            ours = (self.evidence.get(block.id) for block in page.text_blocks if block.id not in self._asked)
            if doubtful := [evidence.block for evidence in ours if evidence and evidence.is_doubtful]:
                self._asked.update(block.id for block in doubtful)
                reply = self._consultation.ask(word_question(page, doubtful, self._settings.llm_model))
                replies.append((doubtful, match(reply, page, doubtful) if isinstance(reply, Answer) else None))
        if replies and not self._consultation.pending:
            self._by_rules = None
            elsewhere = sure_texts(self.pages)
            lift_blame(self.evidence)
            for doubtful, answers in replies:
                for block in doubtful if answers is not None else []:
                    referee(self.evidence[block.id], (answers or {}).get(block.id), elsewhere)
        return bool(replies)

    def _layout(self) -> Layout:
        """Analysed again only once a text has changed."""
        texts = [block.text for page in self.pages for block in page.text_blocks]
        if self._laid_out is None or self._laid_out[0] != texts:
            self._laid_out = None
            self._laid_out = texts, analyse(self.pages)
        return self._laid_out[1]
