"""A fleet whose tasks the test runs itself."""

import uuid
from contextlib import suppress

from benchmarks.rig.fleet import Rig
from benchmarks.rig.processes import until
from producers.client import Client
from workers.execution import Execution, WorkFailed
from workers.pools import Pool


class ByHand(Rig):
    def __init__(self, folder):
        super().__init__(folder)
        self.configure()

    def configure(self, **settings):
        self.client = Client(**settings)
        self.fleet = self.client.fleet
        self.store, self.ledger, self.redis = self.fleet.store, self.fleet.ledger, self.fleet.redis
        self.execution = Execution(self.fleet)

    def step(self, pool):
        """Whether there was work."""
        with suppress(WorkFailed):
            return self.execution.run_next(pool, uuid.uuid4().hex) != "nothing to do"
        return True

    def run(self, *pools):
        """Until none of these pools has work that is ready."""
        while any(self.step(pool) for pool in pools or Pool):
            pass

    def skip_delays(self):
        self.redis.delete("verifield:gate:pause")
        for item in self.redis.zrange("verifield:later", 0, -1):
            self.redis.zadd("verifield:later", {item: 0})
        self.ledger.ripen()

    def finish(self, job_id):
        return until(lambda: self.ledger.ripen() or self.run() or self.client.result(job_id), 60)

    def stored(self):
        """All keys but those of events that wait to be announced."""
        return [key for key in self.store.keys("v1/") if not key.startswith("v1/outbox/")]
