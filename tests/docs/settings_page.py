"""Writes docs/settings.md from the settings' own docstrings: python -m tests.docs.settings_page"""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from verifield.settings import Settings

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
TITLES = {
    "CoreSettings": "Store, thresholds and passwords",
    "PageSettings": "Limits on files",
    "EngineSettings": "OCR",
    "LlmSettings": "Vision model and LLM",
    "FleetSettings": "Fleet and producers",
    "ServerSettings": "HTTP API",
}
COMPUTED = {"store": "your data folder", "processes": "all cores"}
INTRODUCTION = """\
# Settings

A flag wins over the environment, which wins over a TOML file, which wins over the default.

| Where | How |
|---|---|
| Environment | `VERIFIELD_` and the name in capitals, such as `VERIFIELD_MAX_PAGES=200`. Lists and tables are JSON |
| TOML file | `max_pages = 200` in the file that `--config` or `VERIFIELD_CONFIG` names. `config/` has examples |
| Python | A keyword, such as `verifield.extract(path, max_pages=200)` |

An unknown name in the file is an error, and so is a variable that looks like a misspelt one. An empty value counts as
not given. Spaces, line ends and quotes around a value are dropped, except in `password`, `flower_password` and
`webhook_secret`. Paths may start with `~`, and relative ones start from the working folder. The file is UTF-8.

A page leaves the machine only once you set `llm_api_key`, `llm_url`, an S3 `store` or the `modal` engine. Other
programs' keys in the environment are never used.
"""


def rows(group):
    (definition,) = ast.parse(inspect.getsource(group)).body
    for field, after in pairwise([*definition.body, None]):
        if isinstance(field, ast.AnnAssign):
            name = field.target.id
            default = to_jsonable_python(Settings.model_fields[name].get_default(call_default_factory=True))
            shown = COMPUTED.get(name) or ("" if default in (None, [], {}) else f"`{json.dumps(default)}`")
            assert isinstance(after, ast.Expr), f"{name} needs a docstring"
            yield f"| `{name}` | {shown} | {' '.join(after.value.value.split())} |\n"


def page():
    groups = [group for group in Settings.__bases__ if BaseModel in group.__bases__ and group.__name__ in TITLES]
    head = "| Name | Default | Meaning |\n|---|---|---|\n"
    return INTRODUCTION + "".join(f"\n## {TITLES[group.__name__]}\n\n{head}{''.join(rows(group))}" for group in groups)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
