"""The record of outstanding work. Celery's messages only wake a worker, which then claims its pool's first item here.

So a lost message costs a moment, a doubled one nothing, and the order of work can change after it was queued.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from verifield.model.job import Outcome, Stage, Usage, Work
from verifield.pipeline import next_work
from workers.broker import PREFIX
from workers.messages import Manifest, Priority
from workers.pools import POOL_OF, Pool

_SCRIPT = Path(__file__).with_suffix(".lua").read_text()

SECONDS_A_PAGE = 5
LARGE = 100
MOST_MESSAGES = 64
"""In one Celery queue. Each task that ends tops it up."""


def rank(manifest: Manifest, pages: int, position: int) -> float:
    """Lowest goes first: by priority, then by a due time that is later for a longer document.

    So a short document overtakes long ones, but only for a while, and documents of one size finish in turn. A huge
    document's pages fall due one by one, so it never holds up the rest for its whole length.
    """
    due = manifest.submitted_at.timestamp() + SECONDS_A_PAGE * max(min(pages, LARGE), position)
    return get_args(Priority).index(manifest.priority) * 1e10 + due


@dataclass(frozen=True)
class Claim:
    token: str
    manifest: Manifest
    work: Work
    attempt: int
    fault: str
    """How the last counted attempt ended."""
    pages: int
    fatal_pages: int
    stalled_for: float
    """How long this job has been waiting for the service behind this pool."""

    @property
    def item(self) -> str:
        return f"{self.manifest.ticket}/{self.work.id}"


@dataclass(frozen=True)
class Backlog:
    waiting: int
    running: int
    oldest_wait: float


class Ledger:
    def __init__(self, redis: Any, lease_seconds: float) -> None:
        self._redis, self._lease = redis, lease_seconds
        self._script = redis.register_script(_SCRIPT)

    def admit(self, manifest: Manifest) -> None:
        """Does nothing if the run is already here."""
        first = _entries(manifest, 0, next_work(None).now)
        self._do("admit", manifest.ticket, manifest.to_bytes(), manifest.submitted_at.timestamp(), first)

    def claim(self, pool: Pool, token: str) -> Claim | None:
        """The attempt is counted now, so that work which kills its process can't go round for ever."""
        if not (claimed := self._do("claim", pool.value, token, self._lease)):
            return None
        entry, fields, now = json.loads(claimed[0]), claimed[1], float(claimed[2])
        job = dict(zip(fields[::2], fields[1::2], strict=True))
        return Claim(
            token=token,
            manifest=Manifest.model_validate_json(job["manifest"]),
            work=Work.model_validate_json(entry["work"]),
            attempt=entry["attempts"],
            fault=entry.get("fault", ""),
            pages=int(job.get("pages", 0)),
            fatal_pages=int(job.get("fatal", 0)),
            stalled_for=now - float(job.get(f"stalled:{pool}", now)),
        )

    def renew(self, tokens: Sequence[str]) -> None:
        self._do("renew", self._lease, json.dumps(tokens))

    def finish(self, claim: Claim, outcome: Outcome) -> bool:
        """Records the outcome and adds what follows it. False if the lease was lost or the job closed."""
        following, pages = next_work(outcome), claim.pages or outcome.page_count
        now = _entries(claim.manifest, pages, following.now)
        when_idle = _entries(claim.manifest, pages, filter(None, [following.when_idle]))
        tally = {
            "pages": outcome.page_count,
            "done": int(claim.work.stage in (Stage.PREPARE, Stage.READ) and not outcome.to_read),
            "fatal": int(outcome.failure is not None and outcome.failure.code in ("crashed", "timed_out")),
        }
        return bool(self._do("finish", claim.token, claim.item, outcome.to_bytes(), now, when_idle, json.dumps(tally)))

    def put_back(
        self, claim: Claim, delay: float, *, fault: str = "", stalled: bool = False, spent: Usage | None = None
    ) -> None:
        """Uses up no attempt unless there is a `fault`. `stalled` starts the clock of the job's outage deadline."""
        bill = Outcome(work=claim.work, usage=spent).to_bytes() if spent else ""
        self._do("put_back", claim.token, claim.item, delay, fault, int(stalled), bill)

    def abandon(self, token: str, fault: str) -> None:
        """The task is over, so whatever it still holds goes to another."""
        self._do("put_back", token, "", 0, fault, 0, "")

    def reap(self) -> int:
        """Abandons the leases that have run out, and counts them."""
        return int(self._do("reap"))

    def ripen(self) -> None:
        """Makes ready the work whose delay is over."""
        self._do("ripen")

    def close(self, ticket: str) -> None:
        self._do("close", ticket)

    def shortfall(self) -> dict[Pool, int]:
        return dict(zip(Pool, self._do("shortfall", MOST_MESSAGES, *map(str, Pool)), strict=True))

    def outcomes(self, ticket: str) -> list[Outcome]:
        return list(map(Outcome.model_validate_json, self._redis.lrange(f"{PREFIX}outcomes:{ticket}", 0, -1)))

    def tickets(self) -> list[str]:
        return list(self._redis.zrange(f"{PREFIX}jobs", 0, -1))

    def missing(self, tickets: Sequence[str]) -> list[str]:
        scores = self._redis.zmscore(f"{PREFIX}jobs", tickets) if tickets else []
        return [ticket for ticket, score in zip(tickets, scores, strict=True) if score is None]

    def progress(self, ticket: str) -> tuple[int, int]:
        """The pages done, and all pages. Both are 0 until the file is opened."""
        done, pages = self._redis.hmget(f"{PREFIX}job:{ticket}", "done", "pages")
        return int(done or 0), int(pages or 0)

    def open_jobs(self) -> tuple[int, float]:
        """How many, and the age of the oldest."""
        return self._redis.zcard(f"{PREFIX}jobs"), self._oldest("jobs")

    def backlogs(self) -> dict[Pool, Backlog]:
        work_ids = (json.loads(held)["item"].split("/")[1] for held in self._redis.hvals(f"{PREFIX}held"))
        running = Counter(POOL_OF[Stage(work_id.split(".")[0])] for work_id in work_ids)
        return {
            pool: Backlog(self._redis.zcard(f"{PREFIX}waiting:{pool}"), running[pool], self._oldest(f"waiting:{pool}"))
            for pool in Pool
        }

    def _oldest(self, key: str) -> float:
        first = self._redis.zrange(PREFIX + key, 0, 0, withscores=True)
        return max(0.0, float(self._redis.time()[0] - first[0][1])) if first else 0.0

    def _do(self, *arguments: str | bytes | float) -> Any:
        return self._script(args=arguments)


def _entries(manifest: Manifest, pages: int, works: Iterable[Work]) -> str:
    entries = [
        {
            "id": work.id,
            "work": work.model_dump_json(),
            "pool": POOL_OF[work.stage],
            "subject": work.subject,
            "rank": repr(rank(manifest, pages, work.page or index)),  # Lua would round a number
            "attempts": 0,
        }
        for index, work in enumerate(works)
    ]
    return json.dumps(entries)
