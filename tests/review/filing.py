"""Documents whose OCR readings are spelled out, assembled by the real stage from a real store."""

import hashlib
import io
import json

from PIL import Image
from pydantic import TypeAdapter

from tests.layout.sheets import Sheet
from tests.ocr.spelling import frames_of
from verifield.assemble.stage import assemble_job
from verifield.model.base import digest
from verifield.model.job import Failure, Job, Options, Outcome, Stage, Work
from verifield.model.prepared import OcrNeed, OpenedDocument, PreparedPage
from verifield.model.question import Answer, Question
from verifield.model.reading import PageReading, ReadLine
from verifield.model.result import Result
from verifield.model.review import Action
from verifield.review.deciding import decide
from verifield.review.documents import Line
from verifield.review.queue import open_items
from verifield.store import keys, open_store
from verifield.store.uses import DocumentStore

SMUDGED = "[3 .5|5 .5]5.[5 .4|0 .3|6 .3][0 .6|8 .4]"
"""Read as 35.50, and unsure."""
ACTIONS = TypeAdapter(list[Action])


class Spelled(Sheet):
    """Texts are spellings for `frames_of`."""

    def __init__(self):
        super().__init__()
        self.frames = {}

    def put(self, x, y, text, height=10.0):
        frames = frames_of(text.replace("\\", "|"))
        block = super().put(x, y, frames.text, height)
        self.frames[block.id] = frames
        return block

    def lines(self, xs, *rows, pitch=14.0):
        return super().lines(xs, *(row.replace(SMUDGED, SMUDGED.replace("|", "\\")) for row in rows), pitch=pitch)

    def reading(self, degrees=0.0):
        lines = []
        for block in self.page(degrees).text_blocks:
            frames, signals = self.frames[block.id], {"pixels_high": 30, "contrast": 0.8}
            lines.append(ReadLine(block.text, block.polygon, block.words, frames.score, frames.pack(), [], signals))
        return PageReading(engine="native", model="spelled", fingerprint="spelled", lines=lines)


def note(*lines):
    return Spelled().lines((50, -300), "Example Bank", "Thank you for banking with us", *lines)


class Filed:
    """One file in the store. `model` takes a question and gives a reply or a Failure."""

    def __init__(self, settings, sheet, name="a.pdf", model=None, degrees=0.0, **options):
        self.settings, self.store, self.model, self.asked = settings, open_store(settings), model, []
        source = f"%PDF {name}".encode()
        self.job = Job(document_id=hashlib.sha256(source).hexdigest(), name=name, options=Options(**options))
        self.line = Line(self.job.document_id, self.job.options.key)
        self.store = DocumentStore(self.store, self.job.document_id)
        self.store.put(keys.source(self.job.document_id), source)
        self.read(sheet, degrees)

    def read(self, sheet=None, degrees=0.0):
        """Runs the job, with a new reading if there is a sheet."""
        store, so_far = self.store, self._outcomes(sheet.reading(degrees)) if sheet else self._so_far
        self._so_far = list(so_far)
        while True:
            outcome = assemble_job(Work(stage=Stage.ASSEMBLE), self.job, store, self.settings, so_far)
            if outcome.result_key:
                self.result = store.load(outcome.result_key, Result)
                return self.result
            so_far = [*so_far, *map(self._ask, outcome.questions)]

    def decide(self, *actions, by="ada", settings=None, revision=None):
        actions = ACTIONS.validate_python([{"why": "As printed."} | action for action in actions])
        where = self.line.document_id, self.line.options_key, revision or self.result.revision
        self.result = decide(self.store, settings or self.settings, *where, actions, by)
        return self.result

    def id_of(self, text, nth=0):
        return [block.id for block in self.result.blocks().values() if block.text == text][nth]

    def block(self, text):
        return self.result.blocks()[self.id_of(text)]

    def correct(self, text, to, **how):
        return self.decide({"kind": "correct", "blockId": self.id_of(text), "text": to}, **how)

    @property
    def items(self):
        return [(item.kind, item.text or item.subject) for item in open_items(str(self.line), self.result)]

    @property
    def states(self):
        return [decision.state for decision in self.result.decisions]

    def _outcomes(self, reading):
        store, document_id = self.store, self.job.document_id
        opened, prepared = keys.opened(document_id, "r"), keys.prepared(document_id, "r", 1)
        image, read = keys.image(digest(document_id), "png"), keys.reading(digest(reading))
        store.save(opened, OpenedDocument(media_type="application/pdf", page_count=1))
        store.save(prepared, PreparedPage(page_number=1, width=800, height=800, image_key=image, need=OcrNeed()))
        store.put(image, _blank_picture())
        store.save(read, reading)
        return [
            Outcome(work=Work(stage=Stage.OPEN), key=opened, page_count=1),
            Outcome(work=Work(stage=Stage.PREPARE, page=1), key=prepared, to_read="x"),
            Outcome(work=Work(stage=Stage.READ, page=1), key=read),
        ]

    def _ask(self, question_id):
        self.asked.append(question := self.store.load(keys.question(question_id), Question))
        work, reply = Work(stage=Stage.ASK, subject=question_id), self.model(question)
        if isinstance(reply, Failure):
            return Outcome(work=work, failure=reply)
        self.store.save(keys.answer(question_id), Answer(model="stand-in", content=json.dumps(reply)))
        return Outcome(work=work, key=keys.answer(question_id))


def sees(text):
    """A vision model that reads the same in every block."""

    def model(question):
        blocks = json.loads(question.text)["blocks"]
        return {"readings": [{"id": block["id"], "text": text, "confidence": 0.95} for block in blocks]}

    return model


def _blank_picture():
    Image.new("1", (8, 8), 1).save(file := io.BytesIO(), "PNG")
    return file.getvalue()
