"""Connections to Redis: our own, and Celery's."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import kombu.exceptions
import redis
from celery import Celery
from redis.backoff import NoBackoff
from redis.retry import Retry

from verifield.model.errors import Outage, SetupError

PREFIX = "verifield:"
_SOCKET = {"socket_timeout": 10, "socket_connect_timeout": 5, "socket_keepalive": True}


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except redis.AuthenticationError:
        raise SetupError("redis_password", "Redis refuses the password. Check VERIFIELD_REDIS_URL.") from None
    except (redis.OutOfMemoryError, redis.ReadOnlyError):
        raise Outage("redis_full", "Redis takes no writes: it is full, or a replica. Give it more memory.") from None
    except (redis.ConnectionError, redis.TimeoutError, kombu.exceptions.OperationalError):
        message = "Redis can't be reached. Start `verifield up`, or check VERIFIELD_REDIS_URL."
        raise Outage("redis_unreachable", message) from None


class _Explained(redis.Redis):
    def execute_command(self, *args: Any, **options: Any) -> Any:
        with explained():
            return super().execute_command(*args, **options)  # type: ignore[no-untyped-call]


def connect(url: str, as_text: bool = True) -> Any:
    """A client that raises `Outage` or `SetupError`. It is untyped, as redis-py types each reply as maybe awaitable."""
    return _Explained.from_url(url, decode_responses=as_text, protocol=2, retry=Retry(NoBackoff(), 1), **_SOCKET)


def celery_app(url: str) -> Celery:
    class Pinned(Celery):
        """Ignores a CELERY_BROKER_URL that is meant for another program."""

        def _connection(self, _url: str, *args: Any, **options: Any) -> Any:
            return super()._connection(url, *args, **options)  # type: ignore[misc]

    app = Pinned("verifield", set_as_current=False)
    app.conf.update(
        broker_url=url,
        broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss:") else None,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"visibility_timeout": 900, **_SOCKET},
        task_acks_late=True,
        task_ignore_result=True,
        task_publish_retry=False,  # the sweeper makes up for whatever isn't sent
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_proc_alive_timeout=120,
        worker_send_task_events=True,
        worker_redirect_stdouts=False,
    )
    return app
