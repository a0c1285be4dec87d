"""Settings that choose the OCR engine and its models."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel


class EngineSettings(BaseModel):
    ocr_engine: str = "native"
    """The engine that reads pages."""
    models: Path | None = None
    """A folder that holds the models, in place of Hugging Face."""
    model_size: Literal["tiny", "small", "medium"] = "small"
    """Which PP-OCRv6 models to use."""
    precision: Literal["auto", "f32", "bf16", "int8"] = "auto"
    """The arithmetic of the native engine. `auto` takes the fastest that the CPU has."""
