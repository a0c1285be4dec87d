import os

import pytest
from tenacity import wait_none

# Before the SDK loads, so that it never sees its user's token or Modal's address.
os.environ.update(MODAL_CONFIG_PATH=f"{__file__}.absent", MODAL_SERVER_URL="http://127.0.0.1:1")


@pytest.fixture(scope="session")
def container():
    """The app's class, with its default engine, loaded before any test changes a setting."""
    from modal_gpu.app import Ocr

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERIFIELD_MODAL_CPU", "1")
        (started := Ocr()).read.local({"recipe": {}, "pages": []})
    return started


@pytest.fixture(scope="session")
def modal_server():
    from tests.engines.modal_stand_in import ModalStandIn

    return ModalStandIn()


@pytest.fixture
def cloud(modal_server, container, monkeypatch):
    """Modal with the app deployed, for this process and its children."""
    from tests.engines.modal_stand_in import Record

    for name, value in (
        modal_server.environment | {"VERIFIELD_OCR_ENGINE": "modal", "VERIFIELD_MODAL_CPU": "1"}
    ).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("modal_gpu.reader.BACKOFF", wait_none())
    monkeypatch.setattr("modal_gpu.calls.RECONNECT_SECONDS", 0)
    modal_server.record = Record(container)
    return modal_server.record


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """In place of Hugging Face, for this process and its children, with an empty cache and a user who has a token."""
    from huggingface_hub import constants

    from tests.engines.hub_stand_in import Hub

    server = Hub()
    variables = {
        "HF_ENDPOINT": server.url,
        "HF_HUB_OFFLINE": "0",
        "HF_HOME": str(tmp_path / "hub"),
        "HF_TOKEN": "hf_own",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    yield server
    server.stop()
