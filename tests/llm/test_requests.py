import multiprocessing
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.llm.asking import QUESTION, NotingGate, ask_at
from tests.llm.stand_in import COST, MODEL, Reply, StandIn, completion, error, reads
from tests.verify.pages import doubtful, picture_of, png, summary_page
from verifield.llm.ask import ask
from verifield.llm.completion import Completion
from verifield.llm.faults import Fault
from verifield.llm.gate import LocalGate
from verifield.llm.request import ChatRequest
from verifield.llm.transport import HttpReply
from verifield.model.errors import BadInput, SetupError, UsageError
from verifield.model.job import Usage
from verifield.model.question import Answer
from verifield.settings import Settings
from verifield.verify.matching import match
from verifield.verify.questions import word_question


def test_a_pages_doubtful_blocks_are_read_in_one_call():
    page = summary_page()
    blocks = doubtful(page)
    with StandIn(reads({"Average Balance:": "$643.24", "p1b4": "12.00"})) as server:
        settings = server.settings()
        question = word_question(page, blocks, settings.llm_model)
        answer = ask(question, png(picture_of(page)), settings, LocalGate(settings))
    readings = match(answer, page, blocks)

    assert {block_id: reading.text for block_id, reading in readings.items() if reading.text} == {
        "p1b2": "$643.24",
        "p1b4": "12.00",
    }
    assert answer.model == MODEL
    assert answer.usage == Usage(vision_calls=1, prompt_tokens=2000, completion_tokens=80, cost_usd=COST)
    [request] = server.requests
    assert [part["type"] for part in request.parts] == ["text", "image_url", "image_url"]
    assert "5043" not in request.text + request.instructions
    assert request.body["temperature"] == 0
    assert request.body["provider"] == {"data_collection": "deny"}
    assert request.body["reasoning"] == {"enabled": False}
    assert request.body["response_format"]["json_schema"]["schema"] == question.reply_schema


def test_a_text_question_is_an_llm_call(server):
    usage = ask_at(server).usage
    assert (usage.llm_calls, usage.vision_calls) == (1, 0)
    assert server.requests[0].body["messages"][1]["content"] == QUESTION.text


def test_a_broken_page_image_is_refused_before_any_call(server):
    page = summary_page()
    with pytest.raises(BadInput, match="decoded"):
        ask(word_question(page, doubtful(page), "m"), b"not a picture", server.settings(), NotingGate())
    assert not server.requests


def test_nothing_is_sent_until_a_model_is_set_up(monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "another-programs-key")
    monkeypatch.setattr("verifield.llm.transport.post", lambda *_: pytest.fail("sent"))
    with pytest.raises(SetupError, match="VERIFIELD_LLM_API_KEY"):
        ask(QUESTION, None, Settings.load(llm_url="https://openrouter.ai/api/v1/", llm_api_key=" "), NotingGate())


@pytest.mark.parametrize(
    ("url", "dialect", "private"),
    [
        ("https://openrouter.ai/api/v1", "auto", True),
        ("https://EU.OpenRouter.ai./api/v1", "openai", True),
        ("https://proxy.example/v1", "openrouter", True),
        ("http://localhost:1/api/v1", "auto", True),
        ("http://localhost:1/api/v1", "openai", False),
        ("http://localhost:1/v1", "auto", False),
        ("https://notopenrouter.ai/api/v1", "auto", False),
        ("https://openrouter.ai.example/api/v1", "auto", False),
    ],
)
def test_openrouters_fields_go_only_there(url, dialect, private):
    body = ChatRequest(QUESTION, None, Settings.load(llm_url=url, llm_dialect=dialect, llm_zero_retention=True)).body()
    assert body.get("provider") == ({"data_collection": "deny", "zdr": True} if private else None)
    assert ("reasoning" in body) is private


@pytest.mark.parametrize("flags", [{}, {"llm_url": "http://localhost:1/api/v1", "llm_dialect": "openrouter"}])
def test_openrouter_never_loses_the_privacy_field(flags):
    request = ChatRequest(QUESTION, None, Settings.load(**flags))
    raw = b"""{"detail": "Unexpected keys in the request: {'provider', 'reasoning'}"}"""
    while request.give_way(Fault.of(HttpReply(422, {}, raw), Completion.parse(raw))):
        pass
    assert request.body()["provider"] == {"data_collection": "deny"}


def test_a_providers_error_through_a_loopback_proxy_keeps_the_privacy_field(server):
    server.script(error(400, "Unknown error, provider is unhappy", provider_name="Acme"))
    ask_at(server)
    assert all("provider" in request.body for request in server.requests)


@pytest.mark.parametrize("rejects", [{"provider"}, {"response_format"}, {"provider", "reasoning", "response_format"}])
def test_a_server_that_rejects_fields_still_answers_and_is_not_asked_twice(rejects):
    with StandIn(key=None, rejects=rejects) as server:
        assert ask_at(server, NotingGate(attempts=1)).usage.llm_calls == 1
        server.requests.clear()
        ask_at(server)
    [request] = server.requests
    assert request.body["temperature"] == 0
    assert '{"type":"object"}' in request.instructions
    assert "authorization" not in request.headers


@pytest.mark.parametrize(
    ("complaint", "field"),
    [
        (error(400, "Reasoning is mandatory for this endpoint and cannot be disabled."), "reasoning"),
        (error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."), "max_tokens"),
        (error(400, "'temperature' does not support 0 with this model."), "temperature"),
        (error(400, "No response_format here; try temperature."), "response_format"),
        (error(500, "Failed to parse grammar"), "response_format"),
        (error(404, "No endpoints found that can handle the requested parameters."), "response_format"),
        (Reply(b"Bad request", 400), "response_format"),
    ],
)
def test_only_the_field_at_fault_is_left_out(server, complaint, field):
    server.script(complaint)
    ask_at(server, NotingGate(attempts=1))
    first, second = (set(request.body) for request in server.requests)
    assert first - second == {field}
    assert second & {"max_tokens", "max_completion_tokens"}


def test_a_refusal_teaches_nothing(server):
    server.script(error(400), error(400))
    with pytest.raises(BadInput):
        ask_at(server)
    ask_at(server)
    assert "response_format" in server.requests[-1].body


def test_a_url_and_key_as_people_paste_them(server):
    ask_at(server, llm_url=f" {server.url}/chat/completions/?api-version=1 ", llm_api_key=f"Bearer {server.key}\n")
    assert server.requests[0].path.endswith("/api/v1/chat/completions?api-version=1")
    assert Settings.load(llm_url="http://openrouter.ai/").llm_url == "https://openrouter.ai/api/v1"


@pytest.mark.parametrize(
    "flags",
    [{"llm_url": "localhost:8000"}, {"llm_url": "http://me:hush@localhost/v1"}, {"llm_api_key": "hush\nhush…"}],
)
def test_an_unusable_url_or_key_is_named_but_not_shown(flags):
    with pytest.raises(UsageError, match=next(iter(flags))) as raised:
        Settings.load(**flags)
    assert "hush" not in str(raised.value)


def test_a_local_models_pages_bypass_the_environments_proxy(server, monkeypatch):
    with StandIn() as proxy:
        monkeypatch.setenv("http_proxy", "http://" + proxy.url.split("/")[2])
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setattr("verifield.llm.transport._sessions", {})
        ask_at(server)
    assert not proxy.requests


def test_a_padded_reply_is_read(server):
    server.script(replace(completion("{}"), padding=0.03))
    assert ask_at(server).content == "{}"


@pytest.mark.parametrize("usage", [None, {"cost": None}, {"cost": float("nan"), "prompt_tokens": -1}, "lots"])
@pytest.mark.parametrize("content", ["fine\ud800", [{"type": "thinking"}, {"type": "text", "text": "fine?"}]])
def test_odd_completions_give_an_answer_that_can_be_stored(server, usage, content):
    server.script(Reply({"choices": [{"message": {"content": content}, "finish_reason": "eos"}], "usage": usage}))
    answer = Answer.model_validate_json(ask_at(server).to_bytes())
    assert answer == Answer(model=QUESTION.model, content="fine?", finish_reason="eos", usage=Usage(llm_calls=1))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_makes_its_own_client(server):
    ask_at(server)
    child = multiprocessing.get_context("fork").Process(target=ask_at, args=(server,), daemon=True)
    child.start()
    child.join(60)
    ask_at(server)
    assert (child.exitcode, len(server.requests)) == (0, 3)


def test_assembly_loads_nothing_heavy():
    script = (
        "import sys, verifield.llm.gate, verifield.verify.matching;print(*{'httpx', 'cv2', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
