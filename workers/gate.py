"""One set of limits on model calls for the whole fleet: rate, calls in flight, backing off, and the day's spending."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from verifield.llm.errors import Throttled
from verifield.llm.gate import FAILURES_TO_SHUT, SHUT_SECONDS
from verifield.model.errors import Outage, VerifieldError
from verifield.settings import Settings
from workers.broker import PREFIX
from workers.messages import now

TURN_MISSED = "gate_full"
"""The code for a call that merely stood in line too long."""
MOST_WAIT = 10.0
MARGIN = 1.03
"""Calls are spaced this much wider than the limit needs, since they don't all take equally long to arrive."""

_PAUSE, _PACE, _CALLS, _FAILURES = (f"{PREFIX}gate:{name}" for name in ("pause", "pace", "calls", "failures"))

# A place lasts as long as its task's lease, so a killed worker's places come free with its work.
# Gives 0 for a place, -1 to a task that has lost its lease, or else the milliseconds to wait.
_ENTER = """
local pause, pace, calls, leases = unpack(KEYS)
local token, most, spacing = ARGV[1], tonumber(ARGV[2]), ARGV[3]
if not redis.call('ZSCORE', leases, token) then return -1 end
local wait = math.max(redis.call('PTTL', pause), redis.call('PTTL', pace))
if wait >= 0 then return wait + 1 end
for _, other in ipairs(redis.call('SMEMBERS', calls)) do
  if other == token or not redis.call('ZSCORE', leases, other) then redis.call('SREM', calls, other) end
end
if redis.call('SCARD', calls) >= most then return 50 end
redis.call('SADD', calls, token)
redis.call('SET', pace, 1, 'PX', spacing)
return 0
"""
_BACK_OFF = "if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end"


def spent_today(redis: Any) -> float:
    return float(redis.get(_spending_key()) or 0)


def paused_for(redis: Any) -> float:
    return max(0, int(redis.pttl(_PAUSE))) / 1000


class RedisGate:
    """For the task whose lease has this token. Waiting for an outage to end is the ledger's job."""

    attempts = 1

    def __init__(self, redis: Any, settings: Settings, token: str) -> None:
        self._redis, self._settings, self._token = redis, settings, token

    def refuse_while_shut(self) -> None:
        cap = self._settings.llm_daily_cap_usd
        if cap is not None and spent_today(self._redis) >= cap:
            raise Outage("spending_cap", "The day's spending cap is reached. Raise llm_daily_cap_usd, or retry later.")
        if (pause := paused_for(self._redis)) > 1:
            raise Outage("model_busy", "The model is down, or is limiting requests. Retry later.", pause)

    @contextmanager
    def enter(self, timeout: float) -> Iterator[None]:
        self._take_place(time.monotonic() + min(MOST_WAIT, timeout / 4))
        failed = False
        try:
            yield
        except Outage as error:
            failed = not isinstance(error, Throttled)
            raise
        finally:
            with suppress(VerifieldError):
                self._redis.srem(_CALLS, self._token)
                if not failed:
                    self._redis.delete(_FAILURES)
                elif self._redis.incr(_FAILURES) >= FAILURES_TO_SHUT:
                    self.back_off(SHUT_SECONDS)

    def back_off(self, seconds: float) -> None:
        self._redis.eval(_BACK_OFF, 1, _PAUSE, int(seconds * 1000) + 1)

    def spend(self, cost_usd: float) -> None:
        self._redis.incrbyfloat(key := _spending_key(), cost_usd)
        self._redis.expire(key, 2 * 86_400)

    def _take_place(self, deadline: float) -> None:
        spacing = int(MARGIN * 60_000 / self._settings.llm_calls_per_minute) + 1
        request = (_PAUSE, _PACE, _CALLS, f"{PREFIX}leases", self._token, self._settings.llm_concurrency, spacing)
        while True:
            self.refuse_while_shut()
            if (wait := self._redis.eval(_ENTER, 4, *request) / 1000) == 0:
                return
            if wait < 0 or time.monotonic() + wait > deadline:
                raise Outage(TURN_MISSED, "Other calls used up the fleet's limits.", max(0, wait))
            time.sleep(wait + random.random() / 200)


def _spending_key() -> str:
    return f"{PREFIX}gate:spent:{now():%Y-%m-%d}"
