"""The fleet's counters. They are kept in Redis, so one address serves them however many workers come and go."""

from collections.abc import Mapping
from typing import Any

from verifield.model.job import Stage, Usage
from verifield.model.page import Status
from verifield.model.result import Result
from workers.broker import PREFIX, explained
from workers.messages import Event

COUNTERS = f"{PREFIX}counters"
FAILURES = f"{PREFIX}failures"
FAILURES_KEPT = 20
BUCKETS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, float("inf"))


def count_work(redis: Any, stage: Stage, verdict: str, seconds: float, usage: Usage) -> None:
    amounts: dict[str, float] = {f"work {stage} {verdict}": 1, "cost": usage.cost_usd}
    if verdict == "done":
        amounts |= {f"seconds {stage}": seconds, f"within {stage} {min(b for b in BUCKETS if seconds <= b)}": 1}
    _add(redis, amounts)


def count_ending(redis: Any, event: Event, result: Result | None) -> None:
    blocks = result.blocks().values() if result else []
    flagged = sum(block.status is Status.NEEDS_REVIEW for block in blocks)
    amounts = {"pages": event.pages, "blocks": len(blocks), "flagged": flagged, "unanswered": bool(event.unanswered)}
    _add(redis, amounts | {f"jobs {event.status}": 1})
    if event.error or event.unanswered:
        redis.lpush(FAILURES, event.to_bytes())
        redis.ltrim(FAILURES, 0, FAILURES_KEPT - 1)


def withdraw_ending(redis: Any, event: Event) -> None:
    """Its job runs again or is gone, so `status` no longer shows it. Prometheus's counters never fall."""
    _add(redis, {f"withdrawn {event.status}": 1})
    redis.lrem(FAILURES, 0, event.to_bytes())


def count(redis: Any, name: str, amount: int = 1) -> None:
    _add(redis, {name: amount})


def counters(redis: Any) -> dict[str, float]:
    return {name: float(value) for name, value in redis.hgetall(COUNTERS).items()}


def _add(redis: Any, amounts: Mapping[str, float]) -> None:
    with explained(), redis.pipeline(transaction=False) as batch:
        for name, amount in amounts.items():
            if amount:
                batch.hincrbyfloat(COUNTERS, name, float(amount))
        batch.execute()
