import pytest

from benchmarks.rig.fleet import configured
from benchmarks.rig.servers import Redis, s3_server
from tests.fleet.by_hand import ByHand
from tests.llm.stand_in import StandIn


@pytest.fixture(autouse=True)
def private_store():
    """In place of the usual fixture: here the store comes with the fleet."""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fleet")


@pytest.fixture(scope="module")
def redis_server(folder):
    with Redis(folder) as server:
        server.client.config_set("appendfsync", "no")
        yield server


@pytest.fixture(scope="module")
def s3_endpoint(folder):
    with s3_server(folder) as endpoint:
        yield endpoint


@pytest.fixture
def model():
    with StandIn() as server:
        yield server


@pytest.fixture
def fleet(tmp_path, redis_server, model):
    """Real Redis, with the tasks run in this process, one at a time and only when the test says."""
    redis_server.client.flushall()
    settings = {"redis_url": redis_server.url, "ocr_engine": "stand-in", "llm_calls_per_minute": 60_000}
    with configured(tmp_path, model.environ, **settings):
        yield ByHand(tmp_path)
