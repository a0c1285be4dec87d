"""A document while it is assembled: its pages, and the steps that settle its doubtful blocks."""

from collections.abc import Mapping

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
        self._evidence: dict[str, Evidence] = {}
        self._lines: Spool[Line] = Spool()
        self._asked: set[str] = set()
        self._laid_out: tuple[list[str], Layout] | None = None

    @property
    def has_ocr(self) -> bool:
        return bool(self._evidence)

    def add(self, page: Page, lines: Mapping[str, ReadLine]) -> None:
        self.pages.append(page)
        self._evidence |= rate(page, lines, self._settings, self._lines)

    def arrange(self, with_llm: bool) -> tuple[Layout, Structured]:
        """Finds the data, and lets its sums correct, confirm and blame blocks."""
        with_llm = with_llm and self._settings.llm_enabled
        if not with_llm or self._options.json_schema is None:
            structured = self._weigh_sums(self._settings.without_llm())
            # Where a misread number explains the failure, another arrangement can't mend it.
            is_misread = any(evidence.block.suggestion for evidence in self._evidence.values())
            has_failed = any(check.outcome == "failed" for check in structured.checks) and not is_misread
            if not (with_llm and (has_failed or structured.doubts)):
                return self._layout(), structured
            del structured
        structured = self._weigh_sums(self._settings)
        return self._layout(), structured

    def _weigh_sums(self, settings: Settings) -> Structured:
        """Each arrangement is dropped before the next is made, since two of a long document wouldn't fit in memory."""

        def find_data() -> Structured:
            return structure(self.pages, self._layout(), self._options, settings, self._consultation)

        lift_blame(self._evidence)
        structured = find_data()
        for _ in range(CORRECTION_PASSES):
            if self._consultation.pending or not Witness(structured.sums, self._evidence).correct():
                break
            del structured
            structured = find_data()
        if Witness(structured.sums, self._evidence).confirm() and structured.warnings:
            del structured
            structured = find_data()  # a reader warns when it leaves out what is doubtful
        Witness(structured.sums, self._evidence).blame()
        return structured

    def verify(self) -> bool:
        """Asks the vision model about each doubtful block once, a page at a time. Returns whether there were any."""
        replies = []
        for page in self.pages:
            ours = (self._evidence.get(block.id) for block in page.text_blocks if block.id not in self._asked)
            if doubtful := [evidence.block for evidence in ours if evidence and evidence.is_doubtful]:
                self._asked.update(block.id for block in doubtful)
                reply = self._consultation.ask(word_question(page, doubtful, self._settings.llm_model))
                replies.append((doubtful, match(reply, page, doubtful) if isinstance(reply, Answer) else None))
        if replies and not self._consultation.pending:
            elsewhere = sure_texts(self.pages)
            lift_blame(self._evidence)
            for doubtful, answers in replies:
                for block in doubtful if answers is not None else []:
                    referee(self._evidence[block.id], (answers or {}).get(block.id), elsewhere)
        return bool(replies)

    def _layout(self) -> Layout:
        """Analysed again only once a text has changed."""
        texts = [block.text for page in self.pages for block in page.text_blocks]
        if self._laid_out is None or self._laid_out[0] != texts:
            self._laid_out = None
            self._laid_out = texts, analyse(self.pages)
        return self._laid_out[1]
