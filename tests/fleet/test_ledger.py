"""The ledger's Lua on a real Redis, under any order of claims, crashes, delays and cancellations."""

from collections import Counter
from datetime import timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifield.model.job import Failure, Job, Outcome, Stage
from workers import broker
from workers.ledger import Ledger, rank
from workers.messages import Manifest, now
from workers.pools import Pool

ACTIONS = ["claim"] * 5 + ["finish"] * 5 + ["fail", "defer", "crash", "expire", "ripen", "readmit", "replay", "cancel"]


@pytest.fixture(scope="module")
def redis(redis_server):
    return broker.connect(redis_server.url)


def manifest(**fields):
    return Manifest(job=Job(document_id="d", name="n"), **fields)


class Simulation:
    """Jobs whose pages and questions overlap. Every lease is overdue at once, so a reap takes them all."""

    def __init__(self, redis, lengths):
        redis.flushall()
        self.redis, self.ledger, self.tokens = redis, Ledger(redis, lease_seconds=0), map(str, count())
        self.jobs = {(job := manifest()).ticket: (job, pages) for pages in lengths}
        self.held, self.stale, self.closed = [], [], set()
        self.crashes, self.finished = Counter(), Counter()
        for job, _ in self.jobs.values():
            self.ledger.admit(job)

    def claim(self, choice):
        pools = list(Pool)[choice % 4 :] + list(Pool)[: choice % 4]
        claim = next(filter(None, (self.ledger.claim(pool, next(self.tokens)) for pool in pools)), None)
        if claim:
            ticket, work = claim.manifest.ticket, claim.work
            assert ticket not in self.closed and not self.finished[claim.item]
            assert claim.attempt == 1 + self.crashes[claim.item]
            assert all(claim.item != other.item for other in self.held)
            assert not work.subject or all(work.subject != other.work.subject for other in self.held)
            assert all(self.ledger.claim(pool, claim.token) is None for pool in Pool), "a doubled message took work"
            if work.stage is Stage.ASSEMBLE:
                self.check_nothing_is_outstanding(ticket)
            self.held.append(claim)
        return claim

    def check_nothing_is_outstanding(self, ticket):
        outcomes = self.ledger.outcomes(ticket)
        done = Counter(outcome.work.stage for outcome in outcomes)
        assert done[Stage.OPEN] == 1
        assert done[Stage.PREPARE] == sum(outcome.page_count for outcome in outcomes)
        assert done[Stage.READ] == sum(bool(outcome.to_read) for outcome in outcomes)
        assert done[Stage.ASK] == sum(len(outcome.questions) for outcome in outcomes)

    def finish(self, choice, failure=None):
        if claim := self.take(choice):
            ticket, work = claim.manifest.ticket, claim.work
            fields = {
                Stage.OPEN: {"page_count": self.jobs[ticket][1]},
                Stage.PREPARE: {"to_read": f"page{work.page % 2}"},
                Stage.ASSEMBLE: {"result_key": "r"} if work.round else {"questions": ["q1", "q2"]},
            }
            outcome = (
                Outcome(work=work, failure=failure) if failure else Outcome(work=work, **fields.get(work.stage, {}))
            )
            assert self.ledger.finish(claim, outcome) == (ticket not in self.closed)
            self.finished[claim.item] += 1
            if outcome.result_key:
                self.close(ticket)

    def fail(self, choice):
        self.finish(choice, Failure(code="c", message="m"))

    def defer(self, choice):
        if claim := self.take(choice):
            self.ledger.put_back(claim, delay=1e-6 * (choice % 2))

    def crash(self, choice):
        if claim := self.take(choice):
            self.ledger.abandon(claim.token, "crashed")
            self.crashes[claim.item] += 1

    def expire(self, _):
        assert self.ledger.reap() == len(self.held)
        while claim := self.take(0):
            self.crashes[claim.item] += 1

    def ripen(self, _):
        self.ledger.ripen()

    def readmit(self, _):
        for ticket in self.jobs.keys() - self.closed:
            self.ledger.admit(self.jobs[ticket][0])

    def replay(self, choice):
        if self.stale:
            claim = self.stale[choice % len(self.stale)]
            assert not self.ledger.finish(claim, Outcome(work=claim.work))
            self.ledger.put_back(claim, 0)

    def cancel(self, choice):
        self.close(list(self.jobs)[choice % len(self.jobs)])

    def close(self, ticket):
        self.ledger.close(ticket)
        self.closed.add(ticket)

    def take(self, choice):
        if self.held:
            self.stale.append(self.held.pop(choice % len(self.held)))
            return self.stale[-1]
        return None


@settings(max_examples=60)
@given(
    st.lists(st.integers(1, 3), min_size=2, max_size=3),
    st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 11)), min_size=30, max_size=80),
)
def test_every_job_ends_with_each_piece_done_once_and_nothing_left(redis, lengths, actions):
    simulation = Simulation(redis, lengths)
    for action, choice in actions:
        getattr(simulation, action)(choice)
    simulation.expire(0)
    while simulation.ripen(0) or simulation.claim(0):
        simulation.finish(0)

    assert simulation.closed == set(simulation.jobs)
    assert set(simulation.finished.values()) <= {1}
    assert redis.keys() == []


def test_a_renewed_lease_is_not_reaped(redis):
    redis.flushall()
    ledger = Ledger(redis, lease_seconds=0)
    ledger.admit(manifest())
    ledger.claim(Pool.PREPARE, "token")
    Ledger(redis, lease_seconds=600).renew(["token", "unknown"])
    assert ledger.reap() == 0
    assert ledger.backlogs()[Pool.PREPARE].running == 1


def test_cancelling_the_twin_that_was_next_passes_its_turn_on(redis):
    simulation = Simulation(redis, [1, 1, 1])
    while claim := simulation.ledger.claim(Pool.PREPARE, "t"):
        simulation.held.append(claim)
        simulation.finish(0)
    first, second, third = simulation.jobs
    assert simulation.claim(1).manifest.ticket == first
    assert simulation.ledger.claim(Pool.OCR, "t") is None
    simulation.finish(0)
    simulation.close(second)
    assert simulation.ledger.claim(Pool.OCR, "t").manifest.ticket == third


def test_the_order_of_work():
    earlier, later = manifest(submitted_at=now() - timedelta(seconds=60)), manifest()
    assert rank(later, 1, 1) < rank(earlier, 2000, 1), "a short document overtakes a huge one"
    assert rank(later, 1, 1) < rank(earlier, 20, 1), "and a batch of long ones"
    assert rank(earlier, 20, 20) < rank(later, 20, 1), "documents of one size finish in turn"
    waited = manifest(submitted_at=now() - timedelta(minutes=10))
    assert rank(waited, 2000, 1) < rank(later, 1, 1) < rank(waited, 2000, 200), "neither starves the other"
    assert rank(manifest(priority="high"), 5000, 5000) < rank(waited, 1, 1) < rank(manifest(priority="low"), 1, 1)
