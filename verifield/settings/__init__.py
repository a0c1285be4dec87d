"""All settings, in one flat namespace: flag over environment over TOML file over default."""

import os
import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError, model_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from verifield.model.errors import UsageError
from verifield.settings.core import CoreSettings
from verifield.settings.engines import EngineSettings
from verifield.settings.fleet import FleetSettings
from verifield.settings.llm import OPENROUTER_URL, LlmSettings
from verifield.settings.pages import PageSettings
from verifield.settings.server import ServerSettings

LARGEST_FILE = 1024 * 1024
_PREFIX = "VERIFIELD_"
_PASSWORDS = ("password", "flower_password", "webhook_secret")
"""Taken exactly as they are given."""
_PLACES = ("store", "models", "risk_model")
_SET_BY_KUBERNETES = re.compile("_(?:PORT|SERVICE)(?:_|$)")


class Settings(CoreSettings, PageSettings, EngineSettings, LlmSettings, FleetSettings, ServerSettings, BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
        allow_inf_nan=False,
    )

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, given: dict[str, Any]) -> dict[str, Any]:
        """An empty value is none. Files of variables, and Docker's reading of them, leave quotes and line ends on."""
        meant = {name: value if name in _PASSWORDS else _bare(value) for name, value in given.items()}
        for name in meant.keys() & _PLACES:
            if re.match(r"[A-Za-z]:[\\/\x00-\x1f]|\\\\", str(meant[name])):
                raise ValueError(f"Setting {name} is a Windows path. Give the path as it is here, such as /mnt/c/data")
        return {name: value for name, value in meant.items() if value != ""}

    @classmethod
    def load(cls, config: Path | str | None = None, **flags: Any) -> "Settings":
        """Flags that are None weren't given. The file is `config`, or else the one that VERIFIELD_CONFIG names."""
        _refuse_misspelt_variables()
        config = config or _bare(os.environ.get("VERIFIELD_CONFIG"))
        try:
            layers = _read_toml(Path(config)) if config else {}, EnvSettingsSource(cls)(), flags
            given = {name: value for layer in layers for name, value in layer.items() if _bare(value) not in (None, "")}
            return cls(**given)
        except ValidationError as error:
            raise UsageError("bad_setting", " ".join(map(_explain, error.errors()))) from None
        except ValueError as error:
            raise UsageError("bad_setting", f"A setting that holds a list or a table must be JSON: {error}") from None

    def without_llm(self) -> "Settings":
        return self.model_copy(update={"llm_api_key": None, "llm_url": OPENROUTER_URL})


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.expanduser().open(encoding="utf-8-sig") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise UsageError("bad_config", f"{path} has more than {LARGEST_FILE:,} bytes. Is it the file of settings?")
        return tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        problem = f"{error}. Put text in straight quotes, and in single ones if it holds a backslash"
    except UnicodeError:
        problem = "it isn't UTF-8. Save it as that"
    except OSError as error:
        problem = str(error.strerror)
    except (ValueError, RuntimeError):
        problem = "it is nested too deeply, or its name or a number in it is unusable"
    raise UsageError("bad_config", f"Can't read {path} as TOML: {problem}.")


def _bare(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    quoted = re.fullmatch(r"""(["'])(.*)\1""", value.strip())
    return quoted[2] if quoted else value.strip()


def _refuse_misspelt_variables() -> None:
    """A variable that is like no setting may be the user's own."""
    for variable, value in os.environ.items():
        if not (value and variable.startswith(_PREFIX)) or _SET_BY_KUBERNETES.search(variable):
            continue
        name = variable.removeprefix(_PREFIX).lower()
        if name not in Settings.model_fields and (close := get_close_matches(name, Settings.model_fields, 1, 0.75)):
            raise UsageError(
                "bad_setting", f"There is no setting {variable}. Did you mean {_PREFIX}{close[0].upper()}?"
            )


def _explain(problem: Any) -> str:
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] != "extra_forbidden":
        return f"Setting {name}: {problem['msg']}." if name else f"{problem['msg'].removeprefix('Value error, ')}."
    close = get_close_matches(name.lower().removeprefix("verifield_"), Settings.model_fields, n=1)
    return f"There is no setting {name}." + (f" Did you mean {close[0]}?" if close else "")
