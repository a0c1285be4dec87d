"""Says which optional part to install, without loading it."""

from importlib.util import find_spec

from verifield.model.errors import SetupError


def require_extra(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise SetupError(
            "extra_missing",
            f'These settings need the package {missing[0]}. In Verifield\'s folder, run: pip install ".[{extra}]"',
        )
