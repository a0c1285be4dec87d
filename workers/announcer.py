"""Announces endings. An event stays in the store until the stream, and then the webhook, has taken it."""

import base64
import hashlib
import hmac
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import structlog
from pydantic import SecretStr

from verifield.settings.fleet import signing_key
from verifield.store import keys
from workers import metrics
from workers.broker import PREFIX
from workers.fleet import Fleet

EVENTS = f"{PREFIX}events"
DEAD_LETTERS = f"{PREFIX}dead-letters"
AT_ONCE = 8
MOST_DELAY = 300

log = structlog.get_logger()


def signature(secret: SecretStr, event_id: str, timestamp: str, body: bytes) -> str:
    """As the Standard Webhooks specification has it, so that its libraries can check it."""
    mac = hmac.digest(signing_key(secret), f"{event_id}.{timestamp}.".encode() + body, hashlib.sha256)
    return f"v1,{base64.b64encode(mac).decode()}"


class Announcer:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet, self._store, self._settings = fleet, fleet.store, fleet.settings
        self._http = httpx.Client(timeout=10)
        self._refused: dict[str, tuple[int, float]] = {}
        """For each event that the webhook didn't take: how often, and when to try again."""

    def to_stream(self) -> None:
        with ThreadPoolExecutor(AT_ONCE) as threads:
            list(threads.map(self._stream, self._store.keys(keys.OUTBOX)))

    def to_webhook(self) -> None:
        waiting = list(self._store.keys(keys.WEBHOOKS))
        self._refused = {key: self._refused[key] for key in waiting if key in self._refused}
        due = [key for key in waiting if self._refused.get(key, (0, 0))[1] <= time.monotonic()]
        with ThreadPoolExecutor(AT_ONCE) as threads:
            list(threads.map(self._post, due))

    def _stream(self, key: str) -> None:
        if event := self._store.get(key):
            self._fleet.redis.xadd(EVENTS, {"event": event}, maxlen=self._settings.events_kept)
            if self._settings.webhook_url:
                self._store.put(keys.WEBHOOKS + Path(key).name, event)
            self._store.delete(key)

    def _post(self, key: str) -> None:
        url, secret = self._settings.webhook_url, self._settings.webhook_secret
        if not (url and secret and (event := self._store.get(key))):
            return
        event_id, timestamp = Path(key).name, str(int(time.time()))
        headers = {
            "content-type": "application/json",
            "webhook-id": event_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": signature(secret, event_id, timestamp, event),
        }
        try:
            with self._http.stream("POST", url.get_secret_value(), content=event, headers=headers) as reply:
                problem = None if reply.is_success else str(reply.status_code)
        except httpx.HTTPError as error:
            problem = type(error).__name__
        if problem is None:
            self._store.delete(key)
            return
        tries = self._refused.get(key, (0, 0))[0]
        self._refused[key] = tries + 1, time.monotonic() + min(MOST_DELAY, 2**tries)
        log.warning("webhook_failed", event_id=event_id, code=problem)
        metrics.count(self._fleet.redis, "webhook_failures")
