"""The service that makes up for whatever is lost, announces endings, enforces retention and serves the metrics.

One is enough. Several do no harm, but may announce an ending twice.
"""

import threading
import time
from contextlib import suppress
from datetime import timedelta
from itertools import takewhile

import structlog
from prometheus_client import CollectorRegistry, start_http_server

from verifield.model.errors import Outage, VerifieldError
from verifield.store import keys
from workers import metrics, records
from workers.announcer import Announcer
from workers.broker import PREFIX
from workers.fleet import NUDGE, Fleet
from workers.loops import repeat
from workers.members import SWEEPER
from workers.messages import now
from workers.overview import FleetCollector
from workers.tasks import renewal_seconds

TICK = 0.5
REBUILT = f"{PREFIX}rebuilt"
"""Expires with each lease period, and vanishes with Redis's data. Either way the store is compared with the ledger."""

log = structlog.get_logger()


class Sweeper:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet, self._settings = fleet, fleet.settings
        self._announcer = Announcer(fleet)
        self._in_touch_since = time.monotonic()

    def run(self, stop: threading.Event) -> None:
        with suppress(Outage):
            self._fleet.members.count()
        self._serve_metrics()
        for step in (self.rebuild, self.announce, self.call_webhook, self.enforce_retention):
            threading.Thread(target=repeat, args=(step, stop), daemon=True).start()
        log.info("sweeper_ready")
        repeat(self.sweep, stop)
        with suppress(VerifieldError):
            self._fleet.members.leave(SWEEPER)

    def sweep(self) -> float:
        fleet, in_touch_since = self._fleet, self._in_touch_since
        self._in_touch_since = float("inf")  # unless this step gets through
        fleet.members.report(SWEEPER)
        # No worker could renew a lease while Redis was away, so each first gets its chance.
        if time.monotonic() - in_touch_since > 2 * renewal_seconds(self._settings) and (reaped := fleet.ledger.reap()):
            log.warning("leases_expired", count=reaped)
            metrics.count(fleet.redis, "reaped", reaped)
        fleet.ledger.ripen()
        fleet.wake()
        self._in_touch_since = min(in_touch_since, time.monotonic())
        return TICK

    def rebuild(self) -> float:
        if self._fleet.redis.set(REBUILT, 1, nx=True, px=int(self._settings.lease_seconds * 1000)):
            if rebuilt := self._fleet.rebuild():
                log.warning("jobs_rebuilt", count=rebuilt)
            self._fleet.redis.lpush(NUDGE, 1)
        return TICK

    def announce(self) -> float:
        if self._fleet.redis.blpop(NUDGE, 5):
            self._announcer.to_stream()
        return 0

    def call_webhook(self) -> float:
        if self._settings.webhook_url:
            self._announcer.to_webhook()
        return 1

    def enforce_retention(self) -> float:
        if (days := self._settings.retention_days) is None:
            return 3600
        store, kept = self._fleet.store, timedelta(days=days)
        cutoff = now() - kept
        for old in list(takewhile(lambda job: job.at < cutoff, records.ended_jobs(store))):
            manifest = records.find_manifest(store, old.job_id)
            if manifest and not store.exists(keys.QUEUE + manifest.ticket):
                ending = records.ending_of(store, manifest)  # None after a purge that was cut short
                if ending is None or ending.ended_at < cutoff:
                    self._fleet.purge(old.job_id)
            store.delete(old.key)
        return min(600, max(1, kept.total_seconds() / 10))

    def _serve_metrics(self) -> None:
        registry = CollectorRegistry()
        registry.register(FleetCollector(self._fleet))
        try:
            start_http_server(self._settings.metrics_port, self._settings.monitor_host, registry)
        except OSError as error:  # no reason to leave work unswept
            log.error("metrics_not_served", detail=f"{error.strerror}. Set metrics_port or monitor_host.")
