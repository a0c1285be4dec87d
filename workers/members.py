"""Which workers, sweepers and producers are alive, and that they all use one store."""

import os
import socket
import threading
from collections import Counter
from typing import Any

from verifield.model.errors import SetupError
from workers.broker import PREFIX
from workers.loops import repeat

SWEEPER = "sweeper"
ALIVE_SECONDS = 20
_KEY = f"{PREFIX}members"


class Members:
    def __init__(self, redis: Any, store_uri: str) -> None:
        self._redis, self._store = redis, store_uri

    def report(self, role: str) -> None:
        self._redis.zadd(_KEY, {self._name(role): self._redis.time()[0] + ALIVE_SECONDS})

    def keep_reporting(self, role: str) -> None:
        """For as long as this process lives."""

        def report() -> float:
            self.report(role)
            return ALIVE_SECONDS / 4

        threading.Thread(target=repeat, args=(report, threading.Event()), daemon=True).start()

    def runs_here(self, role: str) -> bool:
        return any(
            found == role and where.partition("@")[2] == socket.gethostname() for found, where, _ in self._alive()
        )

    def leave(self, role: str) -> None:
        self._redis.zrem(_KEY, self._name(role))

    def count(self) -> Counter[str]:
        """By role. Raises if they use another store, where they would find none of this one's files."""
        alive = self._alive()
        if other := next((store for _, _, store in alive if store != self._store), None):
            remedy = "Use that store, or give this one a Redis database of its own"
            raise SetupError("other_store", f"The fleet on this Redis uses the store {other}. {remedy}.")
        return Counter(role for role, _, _ in alive)

    def _alive(self) -> list[list[str]]:
        self._redis.zremrangebyscore(_KEY, "-inf", self._redis.time()[0])
        return [name.split(" ", 2) for name in self._redis.zrange(_KEY, 0, -1)]

    def _name(self, role: str) -> str:
        return f"{role} {os.getpid()}@{socket.gethostname()} {self._store}"
