"""All settings, in one flat namespace: flag over environment over TOML file over default."""

import os
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from verifield.model.errors import UsageError
from verifield.settings.core import CoreSettings
from verifield.settings.engines import EngineSettings
from verifield.settings.fleet import FleetSettings
from verifield.settings.llm import OPENROUTER_URL, LlmSettings
from verifield.settings.pages import PageSettings
from verifield.settings.server import ServerSettings


class Settings(CoreSettings, PageSettings, EngineSettings, LlmSettings, FleetSettings, ServerSettings, BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="VERIFIELD_", env_ignore_empty=True, extra="forbid", frozen=True, hide_input_in_errors=True
    )

    @classmethod
    def load(cls, config: Path | str | None = None, **flags: Any) -> "Settings":
        """Flags that are None weren't given. The file is `config`, or else the one that VERIFIELD_CONFIG names."""
        config = config or os.environ.get("VERIFIELD_CONFIG")
        given = {name: value for name, value in flags.items() if value is not None}
        try:
            return cls(**{**(_read_toml(Path(config)) if config else {}), **EnvSettingsSource(cls)(), **given})
        except ValidationError as error:
            raise UsageError("bad_setting", " ".join(map(_explain, error.errors()))) from None
        except ValueError as error:
            raise UsageError("bad_setting", f"A setting that holds a list or a table must be JSON: {error}") from None

    def without_llm(self) -> "Settings":
        return self.model_copy(update={"llm_api_key": None, "llm_url": OPENROUTER_URL})


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError("bad_config", f"Can't read {path} as UTF-8 TOML: {error}") from None


def _explain(problem: Any) -> str:
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] != "extra_forbidden":
        return f"Setting {name}: {problem['msg']}." if name else f"{problem['msg']}."
    close = get_close_matches(name.lower().removeprefix("verifield_"), Settings.model_fields, n=1)
    return f"There is no setting {name}." + (f" Did you mean {close[0]}?" if close else "")
