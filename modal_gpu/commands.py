"""`verifield deploy`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from verifield.cli import flags

if TYPE_CHECKING:
    from verifield.settings import Settings


def deploy(
    config: flags.Config = None,
    models: flags.Models = None,
    check: Annotated[bool, typer.Option(help="Then start a container, and have it read a small page.")] = True,
) -> None:
    """Build the GPU image, and deploy the OCR app to your Modal account."""
    from verifield.ocr.extras import require_extra
    from verifield.settings import Settings

    require_extra("modal", "modal")
    # The app reads its settings as it is imported, so that `modal deploy` works as well.
    given = {"VERIFIELD_CONFIG": config, "VERIFIELD_MODELS": models, "VERIFIELD_OCR_ENGINE": "modal"}
    os.environ.update({name: str(value) for name, value in given.items() if value})
    settings = Settings.load()
    _check_ingredients(settings)
    _deploy(settings)
    if check:
        _read_a_page(settings)
    print("To read pages there, set VERIFIELD_OCR_ENGINE=modal.")


def _check_ingredients(settings: "Settings") -> None:
    from modal_gpu.image import PADDLE_BUILD, model_format
    from verifield.model.errors import UsageError
    from verifield.ocr.model_files import find_model

    if settings.modal_engine == "paddle" and not settings.modal_paddle_index:
        raise UsageError(
            "bad_setting",
            f"PaddlePaddle publishes {PADDLE_BUILD} on a package index of its own. Set VERIFIELD_MODAL_PADDLE_INDEX "
            "to the URL that its installation guide gives for CUDA 12.6, or set VERIFIELD_MODAL_ENGINE=native.",
        )
    if settings.models:
        for name in settings.model_names:
            find_model(name, settings.models, model_format(settings))


def _deploy(settings: "Settings") -> None:
    import modal

    from modal_gpu.app import app
    from modal_gpu.calls import explain
    from verifield.model.errors import SetupError

    try:
        with modal.enable_output():
            # Left running, the old containers would refuse pages that are meant for the new ones.
            app.deploy(strategy="recreate")
    except modal.exception.AuthError as error:
        raise explain(error, settings.modal_app) from error
    except modal.exception.Error as error:
        raise SetupError("modal_deploy_failed", f"Modal couldn't deploy the app: {error}") from error


def _read_a_page(settings: "Settings") -> None:
    from modal_gpu.probe import check_probe, probe_page
    from modal_gpu.reader import ModalReader

    print("Starting a container to read a page...")
    reading = ModalReader(settings.model_copy(update={"modal_fallback": False})).read(probe_page())
    check_probe(reading)
    print(f"{settings.modal_app} reads with {reading.engine} and {reading.model} on a {settings.modal_gpu}.")
