"""One HTTP POST under a total deadline, through a client that all threads of a process share.

httpx's timeouts start again with every byte, so a server that pads its reply never trips them. Only its asynchronous
client can be cut off at any point, so that one runs here, on a thread of its own.
"""

import asyncio
import os
import ssl
import threading
from typing import NamedTuple

import httpx

from verifield.llm.errors import ModelOutage, ModelRefusal, ModelSetupError

MAX_REPLY_BYTES = 8_000_000
CONNECT_SECONDS = 10
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


class HttpReply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


class _Session:
    def __init__(self) -> None:
        self.client = httpx.AsyncClient(
            follow_redirects=False,
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=None),  # The gate does the limiting.
            headers={"Content-Type": "application/json", "Accept-Encoding": "identity", "User-Agent": "verifield"},
            # A page meant for a model on this machine never goes to the environment's proxy.
            mounts={str(httpx.URL(scheme="all", host=host)): None for host in LOOPBACK_HOSTS},
        )
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, name="verifield-llm", daemon=True).start()


_sessions: dict[int, _Session] = {}
"""By process id. A forked child leaves its parent's alone, since closing it would disturb the parent's sockets."""
_locks: dict[int, threading.Lock] = {}


def post(url: httpx.URL, key: str | None, body: bytes, seconds: float) -> HttpReply:
    session = _session()
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    exchange = asyncio.wait_for(_exchange(session.client, url, headers, body), seconds)
    future = asyncio.run_coroutine_threadsafe(exchange, session.loop)
    try:
        return future.result()
    except TimeoutError:
        message = f"The model at {url.host} didn't answer in time. Try again later, or raise llm_deadline."
        raise ModelOutage("model_timeout", message) from None
    except (httpx.HTTPError, OSError) as error:
        if _is_untrusted_certificate(error):
            message = f"The certificate of {url.host} isn't trusted. Check llm_url, or name your CA in SSL_CERT_FILE."
            raise ModelSetupError("model_certificate", message) from None
        message = f"The connection to {url.host} failed ({type(error).__name__}). Check llm_url and the network."
        raise ModelOutage("model_unreachable", message) from None
    finally:
        future.cancel()


def _session() -> _Session:
    pid = os.getpid()
    with _locks.setdefault(pid, threading.Lock()):
        if pid not in _sessions:
            try:
                _sessions[pid] = _Session()
            except (OSError, ValueError, ImportError, httpx.InvalidURL):
                message = "The environment's proxy or certificates can't be used. Check *_PROXY and SSL_CERT_FILE."
                raise ModelSetupError("model_network_setup", message) from None
        return _sessions[pid]


async def _exchange(client: httpx.AsyncClient, url: httpx.URL, headers: dict[str, str], body: bytes) -> HttpReply:
    async with client.stream("POST", url, headers=headers, content=body) as response:
        received = bytearray()
        async for chunk in response.aiter_bytes():
            received += chunk
            if len(received) > MAX_REPLY_BYTES:
                message = f"The model's reply ran past {MAX_REPLY_BYTES:,} bytes. Check llm_url and llm_model."
                raise ModelRefusal("model_reply_too_large", message)
        return HttpReply(response.status_code, response.headers, bytes(received))


def _is_untrusted_certificate(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
