"""Verifield turns PDFs and scans into auditable values."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verifield.api import extract, extract_many
    from verifield.model.errors import VerifieldError
    from verifield.model.result import Result

__version__ = "0.1.0"
__all__ = ["Result", "VerifieldError", "extract", "extract_many"]

# These libraries read their switch once, as they load.
for _switch in (
    "ORT_DISABLE_TELEMETRY",
    "OPENVINO_TELEMETRY_OPTOUT",
    "HF_HUB_DISABLE_TELEMETRY",
    "HF_HUB_DISABLE_UPDATE_CHECK",
):
    os.environ.setdefault(_switch, "1")

_HOMES = {"extract": "api", "extract_many": "api", "Result": "model.result", "VerifieldError": "model.errors"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verifield' has no attribute {name!r}")
    return getattr(import_module(f"verifield.{_HOMES[name]}"), name)
