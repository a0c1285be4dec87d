import pickle
import socket
import time
import traceback
from dataclasses import replace
from email.utils import formatdate

import pytest

from tests.llm.asking import NotingGate, ask_at
from tests.llm.stand_in import COST, ECHO, FAILURES, KEY, Reply, StandIn, completion, error
from verifield.llm.errors import usage_of
from verifield.llm.transport import MAX_REPLY_BYTES
from verifield.model.errors import BadInput, Outage, SetupError

PASSING = [
    *(name for name in FAILURES if name.startswith("down_")),
    *("in_flight_budget", "throttled", "gateway_page", "error_under_200", "error_in_choice", "not_json"),
    *("empty", "null_content", "only_reasoning", "hang_up"),
]


def failure(kind, server, gate=None, **flags):
    with pytest.raises(kind) as raised:
        ask_at(server, gate, **flags)
    shown = "".join(traceback.format_exception(raised.value))
    assert ECHO not in shown
    assert KEY not in shown
    return raised.value


@pytest.mark.parametrize(
    ("name", "kind", "code"),
    [
        ("bad_key", SetupError, "model_key"),
        ("no_credit", SetupError, "model_credit"),
        ("key_budget", SetupError, "model_credit"),
        ("region", SetupError, "model_forbidden"),
        ("unknown_model", SetupError, "model_unknown"),
        ("retired_model", SetupError, "model_unknown"),
        ("no_private_provider", SetupError, "model_privacy"),
        ("text_only_model", SetupError, "model_no_images"),
        ("moderation", BadInput, "model_moderation"),
        ("content_policy", BadInput, "model_moderation"),
        ("refusal", BadInput, "model_moderation"),
        ("filtered", BadInput, "model_moderation"),
        ("context_length", BadInput, "model_too_large"),
        ("image_too_large", BadInput, "model_too_large"),
        ("oversized", BadInput, "model_too_large"),
        ("invalid_image", BadInput, "model_bad_image"),
        ("precondition", BadInput, "model_refused"),
    ],
)
@pytest.mark.parametrize("under_200", [False, True])
def test_a_lasting_failure_is_named_and_not_retried(server, name, kind, code, under_200):
    server.script(replace(FAILURES[name], status=200) if under_200 else FAILURES[name])
    assert failure(kind, server).code == code
    assert len(server.requests) == 1


@pytest.mark.parametrize("name", PASSING)
def test_a_passing_failure_is_retried_until_the_attempts_run_out(server, name):
    gate = NotingGate(attempts=3)
    server.script(*[FAILURES[name]] * 5)
    failure(Outage, server, gate)
    assert gate.entries == len(server.requests) == 3
    assert ask_at(server).content == '{"total": "p1b2"}'


def test_openais_spent_quota_is_no_throttle(server):
    server.script(Reply({"error": {"message": "Quota", "code": "insufficient_quota"}}, 429))
    assert failure(SetupError, server).code == "model_credit"


def test_a_flagged_documents_words_do_not_decide_the_cause(server):
    server.script(error(403, "Key limit exceeded", flagged_input="Key limit exceeded"))
    assert failure(BadInput, server).code == "model_moderation"


def test_availability_overrules_the_status(server):
    server.script(error(404, availability={"retryable": True, "retry_after": 500}))
    assert failure(Outage, server).retry_after == 500
    server.script(error(503, availability={"retryable": False}))
    failure(BadInput, server)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "headers",
    [
        lambda now: {"Retry-After": "900"},
        lambda now: {"Retry-After": formatdate(now + 900, usegmt=True)},
        lambda now: {"X-RateLimit-Reset": str(int(now + 900))},
        lambda now: {"X-RateLimit-Reset": str(int(now + 900) * 1000), "Retry-After": "soon"},
    ],
)
def test_a_wait_past_the_deadline_is_passed_on_instead_of_slept(server, headers):
    gate = NotingGate()
    server.script(replace(error(429), headers=headers(time.time())))
    outage = failure(Outage, server, gate)
    assert gate.pauses == [outage.retry_after] == [pytest.approx(900, abs=60)]
    assert len(server.requests) == 1


def test_retry_after_is_obeyed(server):
    server.script(error(429, retry_after=0.1))
    ask_at(server)
    assert server.requests[1].at - server.requests[0].at >= 0.1


def test_a_bare_429_pauses_everyone_and_a_bare_500_does_not(server):
    gate = NotingGate()
    server.script(error(500), error(429))
    ask_at(server, gate)
    assert gate.pauses == [1]


@pytest.mark.parametrize("name", ["silence", "endless_padding"])
def test_the_deadline_is_total(server, name):
    server.script(FAILURES[name])
    assert failure(Outage, server, llm_deadline=0.2).code == "model_timeout"


def test_a_server_that_is_not_there(server):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        assert failure(Outage, server, llm_url=url, llm_deadline=5).code in ("model_unreachable", "model_timeout")


def test_a_redirect_is_not_followed(server):
    with StandIn() as elsewhere:
        server.script(Reply(b"", 307, {"Location": f"{elsewhere.url}/chat/completions"}))
        assert failure(SetupError, server).code == "model_redirect"
    assert not elsewhere.requests


def test_a_huge_reply_is_refused(server):
    server.script(completion("x" * MAX_REPLY_BYTES))
    assert failure(BadInput, server).code == "model_reply_too_large"


@pytest.mark.parametrize(
    "reply",
    [FAILURES["cut_short"], FAILURES["reasoning_used_the_tokens"], completion('{"a": [1'), completion("<think>Hm")],
)
def test_a_reply_cut_short_gets_more_room_once(server, reply):
    server.script(reply, reply, reply)
    refusal = failure(BadInput, server)
    assert (refusal.code, refusal.usage.llm_calls) == ("model_cut_short", 2)
    assert ask_at(server, NotingGate(attempts=1)).finish_reason == "stop"
    assert server.requests[1].body["max_tokens"] > 4000 > server.requests[0].body["max_tokens"]


def test_failed_tries_are_paid_for_and_counted(server):
    gate = NotingGate()
    server.script(FAILURES["empty"], FAILURES["throttled"])
    usage = ask_at(server, gate).usage
    assert (usage.llm_calls, usage.prompt_tokens, usage.cost_usd) == (2, 4000, 2 * COST)
    assert gate.costs == [COST, COST]

    server.script(FAILURES["error_in_choice"], FAILURES["no_credit"])
    from_another_process = pickle.loads(pickle.dumps(failure(SetupError, server)))
    assert usage_of(from_another_process).cost_usd == COST
    assert usage_of(BadInput("other", "Not from a model.")).cost_usd == 0


def test_a_gates_refusal_ends_the_call_and_keeps_the_bill(server):
    class OneCallGate(NotingGate):
        def enter(self, timeout):
            place = super().enter(timeout)
            if self.entries > 1:
                raise Outage("daily_cap", "The day's budget is spent.", 60)
            return place

    gate = OneCallGate(attempts=5)
    server.script(FAILURES["empty"])
    outage = failure(Outage, server, gate)
    assert (outage.code, outage.retry_after, outage.usage.cost_usd, gate.entries) == ("daily_cap", 60, COST, 2)


def test_a_paid_answer_survives_a_gate_that_cannot_record_it(server):
    class ForgetfulGate(NotingGate):
        def spend(self, cost_usd):
            raise Outage("redis_down", "Redis is down.")

    assert ask_at(server, ForgetfulGate()).usage.cost_usd == COST
