"""Finds PaddlePaddle's ONNX models: in a folder that the user names, or pinned on Hugging Face."""

import hashlib
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import Any

from verifield.model.errors import SetupError

WEIGHTS, DESCRIPTION = "inference.onnx", "inference.yml"
HUB_PATIENCE_SECONDS = 8

# The revision, and the SHA-256 of its weights.
PINS = {
    "PP-OCRv6_tiny_det": (
        "2ba1506c0380b8f0b03dd142459aac66d4421f6c",
        "193bab7a04fca699a6c82e6abb5b81bdb28177f0abd4062552b04908dafb19f8",
    ),
    "PP-OCRv6_tiny_rec": (
        "2612ab37152ae0a677521bae4e1e3d4fb4cf7c30",
        "9ef676d6ed3c88256a2d92c640c44f25b0c40947e111b14b8be8f594091563e6",
    ),
    "PP-OCRv6_small_det": (
        "28fe5895c24fd108c19eb3e8479f4ab385fbfc62",
        "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
    ),
    "PP-OCRv6_small_rec": (
        "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
        "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
    ),
    "PP-OCRv6_medium_det": (
        "61323801669c338b7891481ec7bac61ce31b576a",
        "eb13b44b25bb36f89528b68720af8a61d9cf381176107f465db1757b65d086e1",
    ),
    "PP-OCRv6_medium_rec": (
        "50c7eacafc52fa7bcf4194e8cd08e46f8558504b",
        "9c09abf0957f7968c7586464b7397b84ad2387a0497a351af40e9acc71b673ba",
    ),
}


@dataclass(frozen=True)
class ModelFiles:
    folder: Path

    @property
    def weights(self) -> Path:
        return self.folder / WEIGHTS

    @cached_property
    def sha256(self) -> str:
        with self.weights.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def description(self) -> dict[str, Any]:
        import yaml

        loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
        try:
            description: dict[str, Any] = yaml.load((self.folder / DESCRIPTION).read_bytes(), loader)
            description["PostProcess"]["name"]
        except (yaml.YAMLError, KeyError, TypeError):
            raise self.damaged() from None
        return description

    def damaged(self) -> SetupError:
        return SetupError(
            "models_damaged", f"The model in {self.folder} can't be loaded. Delete that folder and fetch it again."
        )


def find_model(name: str, models_folder: Path | None) -> ModelFiles:
    repository = f"{name}_onnx"
    if models_folder is None:
        return _from_hub(name, f"PaddlePaddle/{repository}")
    folder = models_folder.expanduser() / repository
    for file in (WEIGHTS, DESCRIPTION):
        if not (folder / file).is_file():
            raise SetupError(
                "models_missing",
                f"{folder / file} doesn't exist. The folder given with --models must hold {repository}/{WEIGHTS} and "
                f"{DESCRIPTION}, from https://huggingface.co/PaddlePaddle/{repository}.",
            )
    return ModelFiles(folder)


def _from_hub(name: str, repository: str) -> ModelFiles:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision, sha256 = PINS.get(name, ("main", None))
    paths = [try_to_load_from_cache(repository, file, revision=revision) for file in (DESCRIPTION, WEIGHTS)]
    if not all(isinstance(path, str) for path in paths):
        try:
            _probe(repository, revision).result(HUB_PATIENCE_SECONDS)
            paths = [
                hf_hub_download(repository, file, revision=revision, token=False) for file in (DESCRIPTION, WEIGHTS)
            ]
        except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
            raise SetupError(
                "models_unreachable",
                f"The OCR model {repository} can't be fetched from Hugging Face ({type(error).__name__}). "
                "Download it elsewhere, and name the folder that holds it with --models (or VERIFIELD_MODELS).",
            ) from error
    files = ModelFiles(Path(str(paths[0])).parent)
    if sha256 and files.sha256 != sha256:
        raise files.damaged()
    return files


def _probe(repository: str, revision: str) -> Future[None]:
    """Asks the hub on a thread that can be abandoned, since its client retries a dead network for minutes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    answered: Future[None] = Future()

    def ask() -> None:
        try:
            get_hf_file_metadata(hf_hub_url(repository, DESCRIPTION, revision=revision), token=False)
            answered.set_result(None)
        except Exception as error:
            answered.set_exception(error)

    Thread(target=ask, daemon=True).start()
    return answered
