"""Finds PaddlePaddle's models: in a folder that the user names, or pinned on Hugging Face."""

import hashlib
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from verifield.model.errors import SetupError
from verifield.ocr.threads import in_background

DESCRIPTION = "inference.yml"
HUB_PATIENCE_SECONDS = 8
PINS = tomllib.loads(Path(__file__).with_name("model_pins.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Format:
    suffix: str
    """Of the repository's name."""
    files: tuple[str, ...]
    """The weights come last."""


ONNX = Format("_onnx", (DESCRIPTION, "inference.onnx"))
PADDLE = Format("", (DESCRIPTION, "inference.json", "inference.pdiparams"))


@dataclass(frozen=True)
class ModelFiles:
    folder: Path
    format: Format = ONNX

    @property
    def weights(self) -> Path:
        return self.folder / self.format.files[-1]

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
        # In the hub's cache a folder holds only links, and a new one would get the same bytes.
        whole = self.folder.parent.parent if self.folder.parent.name == "snapshots" else self.folder
        return SetupError(
            "models_damaged", f"The model in {whole} can't be loaded. Delete that folder and fetch it again."
        )

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Inference libraries share no class of error for a file that they can't read."""
        try:
            yield
        except Exception as error:
            raise self.damaged() from error


def pin(repository: str) -> tuple[str, str | None]:
    """The revision to fetch, and the SHA-256 of its weights where that is known."""
    pinned = PINS.get(repository, {})
    return pinned.get("revision", "main"), pinned.get("sha256")


def find_model(name: str, models_folder: Path | None, format: Format = ONNX) -> ModelFiles:
    repository = name + format.suffix
    if models_folder is None:
        return _from_hub(repository, format)
    folder = models_folder.expanduser() / repository
    for file in reversed(format.files):
        if not (folder / file).is_file():
            raise SetupError(
                "models_missing",
                f"{folder / file} doesn't exist. The folder given with --models must hold {repository}/ with "
                f"{' and '.join(format.files)}, from https://huggingface.co/PaddlePaddle/{repository}.",
            )
    return ModelFiles(folder, format)


def _from_hub(name: str, format: Format) -> ModelFiles:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    repository, (revision, sha256) = f"PaddlePaddle/{name}", pin(name)
    paths = [try_to_load_from_cache(repository, file, revision=revision) for file in format.files]
    if not all(isinstance(path, str) for path in paths):
        try:
            # The hub's client retries a dead network for minutes, so it is first asked on a thread that can be left.
            url = hf_hub_url(repository, DESCRIPTION, revision=revision)
            in_background(lambda: get_hf_file_metadata(url, token=False)).result(HUB_PATIENCE_SECONDS)
            paths = [hf_hub_download(repository, file, revision=revision, token=False) for file in format.files]
        except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
            raise SetupError(
                "models_unreachable",
                f"The OCR model {repository} can't be fetched from Hugging Face ({type(error).__name__}). "
                "Download it elsewhere, and name the folder that holds it with --models (or VERIFIELD_MODELS).",
            ) from error
    files = ModelFiles(Path(str(paths[0])).parent, format)
    if sha256 and files.sha256 != sha256:
        raise files.damaged()
    return files
