"""The fleet's state at a glance, for `verifield status` and for Prometheus."""

from collections.abc import Iterator
from itertools import accumulate
from typing import get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from verifield.model.base import Record
from verifield.model.errors import VerifieldError
from verifield.model.job import Stage
from workers import gate, metrics
from workers.announcer import DEAD_LETTERS
from workers.fleet import Fleet
from workers.members import SWEEPER
from workers.messages import EndStatus, Event
from workers.pools import Pool

_TOTALS = {
    "pages": ("pages", "Pages of ended jobs."),
    "blocks": ("blocks", "Text blocks of ended jobs."),
    "flagged": ("blocks_flagged", "Of those, the blocks that need review."),
    "unanswered": ("jobs_unanswered", "Jobs that ended with questions that no model answered."),
    "cost": ("cost_usd", "What model calls were billed."),
    "reaped": ("leases_expired", "Work taken back from workers that fell silent."),
    "webhook_failures": ("webhook_failures", "Posts that the webhook didn't take."),
    "dead_letters": ("dead_letters", "Messages and objects that producers refused."),
}


class Queue(Record):
    workers: int
    waiting: int
    running: int
    oldest_wait_seconds: float


class Overview(Record):
    queues: dict[Pool, Queue]
    sweepers: int
    open_jobs: int
    oldest_job_seconds: float
    ended_jobs: dict[str, int]
    """By their latest status, since Redis was last empty."""
    spent_today_usd: float
    model_paused_seconds: float
    dead_letters: int
    failures: list[Event]
    """The latest jobs that failed or left questions unanswered."""


def overview(fleet: Fleet) -> Overview:
    redis, alive = fleet.redis, fleet.members.count()
    counted, (open_jobs, oldest) = metrics.counters(redis), fleet.ledger.open_jobs()
    queues = {
        pool: Queue(workers=alive[pool], waiting=of.waiting, running=of.running, oldest_wait_seconds=of.oldest_wait)
        for pool, of in fleet.ledger.backlogs().items()
    }
    return Overview(
        queues=queues,
        sweepers=alive[SWEEPER],
        open_jobs=open_jobs,
        oldest_job_seconds=oldest,
        ended_jobs={
            status: max(0, int(counted.get(f"jobs {status}", 0) - counted.get(f"withdrawn {status}", 0)))
            for status in get_args(EndStatus)
        },
        spent_today_usd=gate.spent_today(redis),
        model_paused_seconds=gate.paused_for(redis),
        dead_letters=redis.llen(DEAD_LETTERS),
        failures=list(map(Event.model_validate_json, redis.lrange(metrics.FAILURES, 0, -1))),
    )


class FleetCollector(Collector):
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet

    def collect(self) -> Iterator[Metric]:
        try:
            found = [*self._gauges(overview(self._fleet)), *_counters(metrics.counters(self._fleet.redis))]
        except VerifieldError:
            found = []
        yield GaugeMetricFamily("verifield_redis_up", "Whether Redis answers.", float(bool(found)))
        yield from found

    def _gauges(self, state: Overview) -> Iterator[Metric]:
        for field, name, meaning in (
            ("workers", "workers", "Live workers."),
            ("waiting", "queue_depth", "Pieces of work that wait."),
            ("running", "queue_running", "Pieces of work that run."),
            ("oldest_wait_seconds", "queue_oldest_seconds", "The longest that any of them has waited."),
        ):
            family = GaugeMetricFamily(f"verifield_{name}", meaning, labels=["pool"])
            for pool, queue in state.queues.items():
                family.add_metric([pool], getattr(queue, field))
            yield family
        yield GaugeMetricFamily("verifield_jobs_open", "Jobs that haven't ended.", state.open_jobs)
        yield GaugeMetricFamily("verifield_spent_today_usd", "Billed for models this UTC day.", state.spent_today_usd)
        if (cap := self._fleet.settings.llm_daily_cap_usd) is not None:
            yield GaugeMetricFamily("verifield_daily_cap_usd", "The cap on that.", cap)


def _counters(counted: dict[str, float]) -> Iterator[Metric]:
    for field, (name, meaning) in _TOTALS.items():
        yield CounterMetricFamily(f"verifield_{name}", meaning, counted.get(field, 0))
    jobs = CounterMetricFamily("verifield_jobs", "Ended jobs.", labels=["status"])
    for status in get_args(EndStatus):
        jobs.add_metric([status], counted.get(f"jobs {status}", 0))
    work = CounterMetricFamily("verifield_work", "Pieces of work, by how they went.", labels=["stage", "outcome"])
    times = HistogramMetricFamily("verifield_stage_seconds", "Times of work that wasn't cached.", labels=["stage"])
    for stage in Stage:
        for verdict in ("done", "cached", "deferred", "failed"):
            work.add_metric([stage, verdict], counted.get(f"work {stage} {verdict}", 0))
        within = accumulate(counted.get(f"within {stage} {bound}", 0) for bound in metrics.BUCKETS)
        buckets = list(zip(map(floatToGoString, metrics.BUCKETS), within, strict=True))
        times.add_metric([stage], buckets, counted.get(f"seconds {stage}", 0))
    yield from (jobs, work, times)
