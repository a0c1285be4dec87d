"""Questions for a vision model or an LLM, and their replies. Both are stored, so none is sent twice."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field

from verifield.model.base import Record, digest
from verifield.model.geometry import Point, Polygon
from verifield.model.job import Failure, Usage


class Crop(Record):
    label: str
    polygon: Polygon


class Picture(Record):
    """A page to show, and the parts of it to enlarge on one sheet."""

    image_key: str
    width: float
    height: float
    text_angle: float = 0.0
    crops: list[Crop] = Field(default_factory=list)

    @property
    def quarter_turns(self) -> int:
        """How often the page is turned anticlockwise before the model sees it."""
        return round(self.text_angle / 90) % 4

    def as_shown(self, point: Point) -> Point:
        """Where a point lies on the turned page, as shares of its width and height."""
        x, y = point[0] / self.width, point[1] / self.height
        for _ in range(self.quarter_turns):
            x, y = y, 1 - x
        return x, y


class Question(Record):
    kind: Literal["vision", "llm"]
    model: str
    instructions: str
    text: str
    """The part that may hold a document's text, which is data."""
    reply_schema: dict[str, Any]
    max_tokens: int
    picture: Picture | None = None

    @property
    def id(self) -> str:
        return digest(self)


class Answer(Record):
    model: str
    """The model that really answered."""
    content: str
    """The reply as it came. Whoever asked judges it."""
    finish_reason: str | None = None
    usage: Usage = Field(default_factory=Usage)


class Consultation:
    """Gives `assemble` the replies that exist, and collects the questions that have none yet."""

    def __init__(self, look_up: Callable[[str], Answer | Failure | None]) -> None:
        self._look_up = look_up
        self.pending: dict[str, Question] = {}
        self.replies: dict[str, Answer | Failure] = {}

    def ask(self, question: Question) -> Answer | Failure | None:
        """The answer, or why none will come in this run, or None if assembly will run again once it is asked."""
        question_id = question.id
        reply = self.replies.get(question_id) or self._look_up(question_id)
        if reply is None:
            self.pending[question_id] = question
        else:
            self.replies[question_id] = reply
        return reply

    def failures(self) -> list[Failure]:
        """Why questions went unanswered, each cause once."""
        return list({reply.code: reply for reply in self.replies.values() if isinstance(reply, Failure)}.values())
