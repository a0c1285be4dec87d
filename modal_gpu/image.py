"""The containers' image: pinned packages, then the weights, then the code, which changes most often."""

import shlex
from pathlib import Path

import modal

from verifield.ocr.model_files import ONNX, PADDLE, Format, pin
from verifield.settings import Settings

PYTHONS = {"native": "3.14", "paddle": "3.13"}
"""The latest that each engine's GPU library is built for."""
PADDLE_BUILD = "paddlepaddle-gpu==3.2.0"
MODELS = "/models"
CARRIED_SETTINGS = ("modal_app", "modal_engine", "modal_cpu", "model_size", "ocr_language")
"""All that a container is told. No key, store or Redis address goes with it."""


def define_image(settings: Settings) -> modal.Image:
    """Reaches no network: Modal builds it on deployment."""
    image = modal.Image.debian_slim(python_version=PYTHONS[settings.modal_engine])
    if settings.modal_engine == "paddle":
        image = image.apt_install("libgl1", "libglib2.0-0", "libgomp1")
        image = image.pip_install(PADDLE_BUILD, index_url=settings.modal_paddle_index)
    image = image.pip_install(*pinned_packages(settings.modal_engine), extra_options="--no-deps")

    format = model_format(settings)
    for repository in (name + format.suffix for name in settings.model_names):
        if settings.models:
            folder = settings.models.expanduser() / repository
            for file in format.files:
                image = image.add_local_file(folder / file, f"{MODELS}/{repository}/{file}", copy=True)
        else:
            image = image.run_commands(*fetch_commands(repository, format, MODELS))

    carried = {f"VERIFIELD_{name.upper()}": str(getattr(settings, name)) for name in CARRIED_SETTINGS}
    image = image.env(
        carried | {"VERIFIELD_OCR_ENGINE": "modal", "VERIFIELD_MODELS": MODELS, "OPENBLAS_NUM_THREADS": "1"}
    )
    # By default only .py files would go.
    return image.add_local_python_source("verifield", "modal_gpu", ignore=["**/__pycache__"])


def model_format(settings: Settings) -> Format:
    return PADDLE if settings.modal_engine == "paddle" else ONNX


def pinned_packages(engine: str) -> list[str]:
    return (Path(__file__).parent / "requirements" / f"{engine}.txt").read_text(encoding="utf-8").split()


def fetch_commands(repository: str, format: Format, models_folder: str) -> list[str]:
    revision, sha256 = pin(repository)
    folder = f"{models_folder}/{repository}"
    quiet = "HF_HUB_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_UPDATE_CHECK=1"
    options = shlex.join(["--revision", revision, "--local-dir", folder])
    commands = [f"{quiet} hf download PaddlePaddle/{repository} {file} {options}" for file in format.files]
    if sha256:
        commands.append(f"echo {shlex.quote(f'{sha256}  {folder}/{format.files[-1]}')} | sha256sum --check")
    return commands
