"""Keeps every test on this machine and apart from its user's settings."""

import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from verifield.settings import Settings

ROOT = Path(__file__).parent.parent

# A huge HF_HUB_ETAG_TIMEOUT overflows the hub's HTTP client when it connects to the stand-in.
for name in [name for name in os.environ if name.startswith(("VERIFIELD_", "AWS_", "MODAL_", "HF_HUB_ETAG"))]:
    del os.environ[name]
os.environ.update(
    AWS_ACCESS_KEY_ID="test",
    AWS_SECRET_ACCESS_KEY="testsecret",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    HF_HUB_OFFLINE="1",
    VERIFIELD_MODELS=str(ROOT / ".cache" / "test-models"),
    XDG_CACHE_HOME=str(ROOT / ".cache" / "user"),
)

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_store(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFIELD_STORE", str(tmp_path / "store"))


@pytest.fixture
def settings(private_store):
    return Settings.load()
