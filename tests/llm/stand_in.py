"""A stand-in for OpenRouter's chat API: a real HTTP server on loopback. It proves plumbing, never accuracy.

with StandIn(reads({"p1b17": "$643.24"})) as server:
    server.script(error(429, retry_after=0), FAILURES["empty"])   # the next two requests get these
    run(server.settings())                                         # or `server.environ`, for another process
    server.requests, server.peak_concurrency
"""

import base64
import json
import threading
import time
import uuid
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from verifield.settings import Settings

KEY = "sk-or-v1-stand-in"
MODEL = "minimax/minimax-m3-20260531"
COST = 0.0007
PROMPT_TOKENS, COMPLETION_TOKENS = 2000, 80
ECHO = "ECHO-OF-THE-DOCUMENT"
"""Stands in errors for the input that real servers quote."""


@dataclass
class Request:
    at: float
    """When it arrived, by `time.monotonic`."""
    path: str
    headers: dict[str, str]
    """With lower-case names."""
    body: dict

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def parts(self):
        content = self.body["messages"][-1]["content"]
        return [{"type": "text", "text": content}] if isinstance(content, str) else content

    @property
    def text(self):
        return self.parts[0]["text"]

    @property
    def images(self):
        """Encoded: the page, then the sheet of crops."""
        return [base64.b64decode(part["image_url"]["url"].split(";base64,")[1]) for part in self.parts[1:]]

    @property
    def blocks(self):
        """What a vision question asks about: dicts with `id`, `box` (0 to 1000) and perhaps `label`."""
        return json.loads(self.text)["blocks"] if self.parts[1:] else []


@dataclass(frozen=True)
class Reply:
    """Vary one with `dataclasses.replace`."""

    body: dict | bytes
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0
    """Seconds of silence before the status line."""
    padding: float = 0
    """Seconds of whitespace between the headers and the body."""
    hang_up: bool = False
    """Close the connection halfway through the body."""


def completion(content, finish_reason="stop", cost=COST, choice=None, **message):
    """A successful reply. Content that is a dict or a list is sent as its JSON."""
    content = json.dumps(content) if isinstance(content, dict | list) else content
    message = {"role": "assistant", "content": content, "refusal": None, "reasoning": None, **message}
    usage = {
        "prompt_tokens": PROMPT_TOKENS,
        "completion_tokens": COMPLETION_TOKENS,
        "total_tokens": PROMPT_TOKENS + COMPLETION_TOKENS,
        "prompt_tokens_details": {"cached_tokens": 0},
        "completion_tokens_details": {"reasoning_tokens": 0},
        "cost": cost,
    }
    choices = [{"index": 0, "finish_reason": finish_reason, "message": message, **(choice or {})}]
    return Reply({"id": "gen-1", "object": "chat.completion", "model": MODEL, "choices": choices, "usage": usage})


def error(code, message="Provider returned error", status=None, retry_after=None, availability=None, **metadata):
    """OpenRouter's error body. With `status=200`, the code is only inside it."""
    body = {"code": code, "message": f"{message} {ECHO}"}
    body |= {name: value for name, value in (("metadata", metadata), ("availability", availability)) if value}
    return Reply({"error": body}, status or code, {} if retry_after is None else {"Retry-After": str(retry_after)})


def reads(texts, confidence=0.95):
    """A vision model. `texts` maps a block's id or label to its text, or is a function of the block; None is unread."""
    text_of = texts if callable(texts) else lambda block: texts.get(block["id"], texts.get(block.get("label")))
    return lambda request: {
        "readings": [{"id": block["id"], "text": text_of(block), "confidence": confidence} for block in request.blocks]
    }


FAILURES = {
    "bad_key": error(401, "No auth credentials found"),
    "no_credit": error(402, "Insufficient credits"),
    "key_budget": error(403, "Key limit exceeded (total limit)"),
    "region": error(403, "This model is not available in your region"),
    "unknown_model": error(400, "acme/none is not a valid model ID"),
    "retired_model": error(404, "No endpoints found for acme/old"),
    "no_private_provider": error(404, "No endpoints found matching your data policy"),
    "text_only_model": error(404, "No endpoints found that support image input"),
    "moderation": error(403, "Your input was flagged", reasons=["other"], flagged_input=ECHO),
    "content_policy": error(400, error_type="content_policy_violation"),
    "refusal": error(400, error_type="refusal"),
    "context_length": error(400, error_type="context_length_exceeded"),
    "invalid_image": error(400, error_type="invalid_image"),
    "image_too_large": error(400, error_type="image_too_large"),
    "precondition": error(412),
    "oversized": error(413),
    "unprocessable": error(422),
    "filtered": completion(None, "content_filter"),
    "in_flight_budget": error(402, retry_after=0, limit_source="openrouter_in_flight_budget"),
    "throttled": error(429, "Rate limit exceeded", retry_after=0),
    **{f"down_{status}": error(status) for status in (408, 500, 502, 503, 504, 524, 529)},
    "gateway_page": Reply(b"<html><h1>502 Bad Gateway</h1></html>", 502),
    "error_under_200": error(502, status=200),
    "error_in_choice": completion('{"readings": [', "error", choice=error(502).body),
    "not_json": Reply(b"  \n<html>Sign in to this network</html>"),
    "empty": completion(""),
    "null_content": completion(None, None),
    "only_reasoning": completion("Let me look.</mm:think>"),
    "reasoning_used_the_tokens": completion(None, "length", reasoning="Let me look at"),
    "cut_short": completion('{"readings": [{"id": "p1b1", "text": "12', "length"),
    "hang_up": Reply(completion("{}").body, hang_up=True),
    "silence": Reply(completion("{}").body, delay=3600),
    "endless_padding": Reply(completion("{}").body, padding=3600),
}


class StandIn:
    """`respond` takes a `Request`, on the request's own thread, and gives a `Reply` or a completion's content.

    `rejects` names fields that get a 422, as from `transformers serve`. With `key=None` any key, or none, will do.
    """

    def __init__(self, respond=None, key=KEY, base="/api/v1", rejects=()):
        self.respond = respond or reads({})
        self.key = key
        self.rejects = set(rejects)
        self.requests = []
        self.in_flight = self.peak_concurrency = 0
        self._script = deque()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        # The client remembers what each URL rejects, and ports get reused.
        self._base = f"/{uuid.uuid4().hex[:8]}{base}"
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{self._base}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def environ(self):
        return {"VERIFIELD_LLM_URL": self.url, "VERIFIELD_LLM_API_KEY": self.key or ""}

    def settings(self, **flags):
        return Settings.load(**{"llm_url": self.url, "llm_api_key": self.key, **flags})

    def script(self, *replies):
        """The next requests get these replies, one each. After them `respond` is back in charge."""
        self._script.extend(replies)

    def forget_script(self):
        self._script.clear()

    def _reply_to(self, request):
        if request.path.split("?")[0] != f"{self._base}/chat/completions":
            return error(404, "Not Found")
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return FAILURES["bad_key"]
        if unexpected := self.rejects & set(request.body):
            return Reply({"detail": f"Unexpected keys in the request: {unexpected}"}, 422)
        try:
            reply = self._script.popleft()
        except IndexError:
            reply = self.respond(request)
        return reply if isinstance(reply, Reply) else completion(reply)

    def _serve(self, handler, request):
        with self._lock:
            self.requests.append(request)
            self.in_flight += 1
            self.peak_concurrency = max(self.peak_concurrency, self.in_flight)
        try:
            reply = self._reply_to(request)
            self._closing.wait(reply.delay)
            handler.begin(reply)
            padded_until = time.monotonic() + reply.padding
            while time.monotonic() < padded_until and not self._closing.wait(0.01):
                handler.chunk(b" \n")
        finally:
            # Before the last byte, or the caller's next request could be counted beside this one.
            with self._lock:
                self.in_flight -= 1
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        if reply.hang_up:
            handler.chunk(body[: len(body) // 2])
            handler.close_connection = True
        else:
            handler.chunk(body)
            handler.wfile.write(b"0\r\n\r\n")


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        at, length = time.monotonic(), int(self.headers["Content-Length"])
        raw = self.rfile.read(length)
        if len(raw) < length or self.server.stand_in._closing.is_set():
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.stand_in._serve(self, Request(at, self.path, headers, json.loads(raw)))

    def begin(self, reply):
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Transfer-Encoding": "chunked",
            **reply.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()

    def chunk(self, data):
        if data:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass
