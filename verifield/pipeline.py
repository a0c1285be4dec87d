"""The stages in order. `verifield extract` and the fleet both follow this, and run the work with `stages.perform`.

open ─▶ prepare each page ─▶ read it, if it needs OCR ─▶ assemble ─▶ result
                                                          │    ▲
                                                          ▼    │
                                                     ask each question
"""

from dataclasses import dataclass, field

from verifield.model.job import Outcome, Stage, Work


@dataclass(frozen=True)
class Next:
    now: list[Work] = field(default_factory=list)
    when_idle: Work | None = None
    """To start if, with `now` added, the job has no other work left. None once the job has ended."""


def next_work(finished: Outcome | None) -> Next:
    """What follows a piece of work, failed or not. For None, a new job's first work."""
    if finished is None:
        return Next([Work(stage=Stage.OPEN)])
    if finished.result_key:
        return Next()

    work = finished.work
    assemble = Work(stage=Stage.ASSEMBLE, round=work.round)
    match work.stage:
        case Stage.OPEN:
            return Next([Work(stage=Stage.PREPARE, page=n + 1) for n in range(finished.page_count)], assemble)
        case Stage.PREPARE if finished.to_read:
            return Next([Work(stage=Stage.READ, page=work.page, subject=finished.to_read)], assemble)
        case Stage.ASSEMBLE:
            following = work.round + 1
            questions = [Work(stage=Stage.ASK, subject=question, round=following) for question in finished.questions]
            return Next(questions, Work(stage=Stage.ASSEMBLE, round=following))
        case _:
            return Next(when_idle=assemble)
