import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.llm.asking import ask_at
from tests.llm.stand_in import FAILURES, StandIn, error
from verifield.llm.gate import FAILURES_TO_SHUT, LocalGate
from verifield.model.errors import Outage, SetupError


def test_threads_share_the_limit_on_calls_in_flight():
    three_at_once = threading.Barrier(3)
    with StandIn(lambda request: [three_at_once.wait(60)]) as server, ThreadPoolExecutor(9) as pool:
        gate = LocalGate(server.settings(llm_concurrency=3))
        answers = list(pool.map(lambda _: ask_at(server, gate), range(9)))
    assert (len(answers), len(server.requests), server.peak_concurrency) == (9, 9, 3)


def test_one_callers_429_holds_back_the_others(server):
    gate = LocalGate(server.settings())
    server.script(error(429, retry_after=900))
    for _ in range(2):
        with pytest.raises(Outage) as raised:
            ask_at(server, gate)
        assert raised.value.retry_after == pytest.approx(900, abs=60)
    assert len(server.requests) == 1


def test_a_short_pause_is_waited_out(server):
    gate, started = LocalGate(server.settings()), time.monotonic()
    gate.back_off(0.1)
    ask_at(server, gate)
    assert server.requests[0].at - started >= 0.1


def test_waiting_for_a_place_counts_towards_the_deadline(server):
    gate = LocalGate(server.settings(llm_concurrency=1))
    with gate.enter(1), pytest.raises(Outage, match="busy"):
        ask_at(server, gate, llm_deadline=0.05)
    assert not server.requests


@pytest.mark.parametrize(("name", "kind"), [("down_503", Outage), ("bad_key", SetupError)])
def test_a_dead_model_is_left_alone_for_a_while(server, monkeypatch, name, kind):
    gate = LocalGate(server.settings())
    server.script(*[FAILURES[name]] * FAILURES_TO_SHUT)
    for _ in range(FAILURES_TO_SHUT + 3):
        with pytest.raises(kind):
            ask_at(server, gate)
    assert len(server.requests) == FAILURES_TO_SHUT
    monkeypatch.setattr("verifield.llm.gate.SHUT_SECONDS", 0)
    assert ask_at(server, gate).finish_reason == "stop"


def test_throttling_and_scattered_failures_do_not_shut_the_gate(server):
    gate = LocalGate(server.settings(llm_attempts=100))
    for script in [[FAILURES["throttled"]] * 25, [error(500)] * 12, [error(500)] * 12]:
        server.script(*script)
        assert ask_at(server, gate).finish_reason == "stop"
