"""The four pools. Each has the Celery queue of its name."""

from enum import StrEnum
from typing import TYPE_CHECKING

from verifield.model.job import Stage

if TYPE_CHECKING:
    from verifield.settings import Settings

HOLD_SECONDS = 300
"""How long a worker keeps trying to store what is already paid for."""


class Pool(StrEnum):
    PREPARE = "prepare"
    OCR = "ocr"
    VERIFY = "verify"
    ASSEMBLE = "assemble"

    @property
    def task(self) -> str:
        return f"verifield.{self}"

    def time_limit(self, settings: "Settings") -> float:
        """What `extract` allows the same work. A model call ends by its own deadline."""
        from verifield.local.executor import READ_PATIENCE

        remote = settings.modal_attempts * settings.modal_deadline if settings.ocr_engine == "modal" else 0
        return {
            Pool.PREPARE: settings.page_timeout,
            Pool.OCR: settings.page_timeout * READ_PATIENCE + remote,
            Pool.VERIFY: settings.llm_deadline + 2 * HOLD_SECONDS,
            Pool.ASSEMBLE: settings.page_timeout + settings.max_pages,
        }[self]


POOL_OF = {
    Stage.OPEN: Pool.PREPARE,
    Stage.PREPARE: Pool.PREPARE,
    Stage.READ: Pool.OCR,
    Stage.ASK: Pool.VERIFY,
    Stage.ASSEMBLE: Pool.ASSEMBLE,
}
