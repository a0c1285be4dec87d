"""Settings that choose the OCR engine, its models, and the GPUs on Modal."""

import re
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

_V6_LANGUAGES = (
    "af az bs ca ch cs cy da de en es et eu fi fr ga gl hr hu id is it ja japan ku la lb lt lv mi ms mt nb nl nn no oc "
    "pl pt qu rm ro sk sl sq sv sw tl tr uz vi zh chinese_cht french german latin rs_latin"
)
_V5_LANGUAGES = {
    "arabic": "arabic ar bal fa ps sd ug ur",
    "cyrillic": "cyrillic abq ady ava ba bg bua che cv dar inh kaa kbd kk kv ky lbe lez mhr mk mn mo os rs_cyrillic "
    "sah sr tab tg tt tyv udm xal",
    "devanagari": "devanagari ang bgc bh bho gom hi mah mai mr ne new sa sck",
    "el": "greek el",
    "eslav": "be ru uk",
    "korean": "korean ko",
    "latin": "pi",
    "ta": "tamil ta",
    "te": "telugu te",
    "th": "thai th",
}
SCRIPTS: dict[str, str | None] = dict.fromkeys(_V6_LANGUAGES.split()) | {
    language: script for script, languages in _V5_LANGUAGES.items() for language in languages.split()
}
"""For each language, the PP-OCRv5 recogniser that reads it, or None where PP-OCRv6 does."""


class EngineSettings(BaseModel):
    ocr_engine: str = "native"
    """The engine that reads pages: native, paddle or modal."""
    models: Path | None = None
    """A folder that holds the models, in place of Hugging Face."""
    model_size: Literal["tiny", "small", "medium"] = "small"
    """Which PP-OCRv6 models to use."""
    precision: Literal["auto", "f32", "bf16", "int8"] = "auto"
    """The arithmetic of the native engine on OpenVINO. `auto` takes the fastest that the CPU has."""
    ocr_runtime: Literal["openvino", "onnxruntime"] = "openvino"
    """What the native engine runs on. ONNX Runtime uses a CUDA GPU where there is one."""
    ocr_language: str = "en"
    """A language code or a script. `en` reads all Latin scripts, Chinese and Japanese; others need PaddleOCR."""

    modal_engine: Literal["paddle", "native"] = "paddle"
    """The engine on Modal's GPUs."""
    modal_app: str = Field(default="verifield-ocr", pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$")
    """The name of the Modal app."""
    modal_paddle_index: str | None = None
    """The URL of a package index that has paddlepaddle-gpu for CUDA 12.6. Only `deploy` needs it."""
    modal_gpu: str = "T4"
    """The GPU of each container."""
    modal_cpu: float = Field(default=2, gt=0)
    """The physical cores of each container, for the work before and after the networks."""
    modal_min_containers: int = Field(default=0, ge=0)
    """Containers kept warm, and paid for, while there is no work."""
    modal_max_containers: int = Field(default=4, ge=1)
    """The most containers at once."""
    modal_scaledown_seconds: int = Field(default=60, ge=2, le=3600)
    """How long an idle container is kept."""
    modal_batch_pages: int = Field(default=8, ge=1, le=64)
    """The most pages in one call."""
    modal_deadline: float = Field(default=240, gt=0, le=86_400)
    """Seconds that one call may take, queueing and a cold start included. Then it is cancelled."""
    modal_attempts: int = Field(default=4, ge=1)
    """How often a page is sent while Modal is down or busy."""
    modal_fallback: bool = False
    """Read pages on this machine's CPU while Modal is down."""
    modal_dollars_per_hour: float = Field(default=0.59, ge=0)
    """The price of one container, for the cost that the benchmark reports. The default is a T4 alone."""

    @field_validator("ocr_engine", "model_size", "precision", "ocr_runtime", "modal_engine", mode="before")
    @classmethod
    def _in_any_case(cls, choice: object) -> object:
        return choice.lower() if isinstance(choice, str) else choice

    @field_validator("ocr_language")
    @classmethod
    def _is_a_known_language(cls, typed: str) -> str:
        tag = typed.strip().lower()
        language, *subtags = re.split("[-_]", tag)
        scripts = [{"latn": "latin", "cyrl": "cyrillic", "arab": "arabic"}.get(subtag) for subtag in subtags]
        for name in (tag, *scripts, language):
            if name in SCRIPTS:
                return name
        raise ValueError(
            "no model reads it. Give a code such as en, de, ru or ko, or one of latin, cyrillic, arabic, devanagari, "
            "greek, korean, tamil, telugu and thai"
        )

    @model_validator(mode="after")
    def _engine_suits_the_rest(self) -> Self:
        setting = "modal_engine" if self.ocr_engine == "modal" else "ocr_engine"
        if SCRIPTS[self.ocr_language] and getattr(self, setting) == "native":
            raise ValueError(f"The native engine can't read ocr_language {self.ocr_language}. Set {setting} to paddle")
        if self.modal_min_containers > self.modal_max_containers:
            raise ValueError("modal_min_containers can't be above modal_max_containers")
        return self

    @property
    def model_names(self) -> tuple[str, str]:
        """The detector and the recogniser, paired as PaddleOCR pairs them."""
        if script := SCRIPTS[self.ocr_language]:
            return "PP-OCRv5_server_det", f"{script}_PP-OCRv5_mobile_rec"
        return f"PP-OCRv6_{self.model_size}_det", f"PP-OCRv6_{self.model_size}_rec"
