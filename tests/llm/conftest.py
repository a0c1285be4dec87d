import pytest
from tenacity import wait_none

from tests.llm.stand_in import StandIn


@pytest.fixture
def server():
    with StandIn(lambda request: {"total": "p1b2"}) as server:
        yield server


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("verifield.llm.ask.BACKOFF", wait_none())
