"""The `verifield` command. Each subcommand's module loads only when it runs, or when help lists it."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from verifield import __version__

BUILT_IN = {name: f"verifield.cli.{name}:{name}" for name in ("extract", "evaluate", "refit")}
"""Others come from the entry points of `verifield.commands`, each naming a function or a Typer app."""


class _LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [*BUILT_IN, *_plugged_in()]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        target = BUILT_IN.get(cmd_name) or _plugged_in().get(cmd_name)
        if target is None:
            return None
        module, _, attribute = target.partition(":")
        found = getattr(import_module(module), attribute)
        if isinstance(found, typer.Typer):
            command: Any = typer.main.get_group(found)
        else:
            single = typer.Typer(add_completion=False)
            single.command()(found)
            command = typer.main.get_command(single)
        command.name = cmd_name
        return command


def _plugged_in() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group="verifield.commands")}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"verifield {__version__}")
        raise typer.Exit


app = typer.Typer(cls=_LazyCommands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _verifield(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn PDFs and scans into auditable values."""


def main() -> None:
    from verifield.model.errors import UsageError, VerifieldError

    try:
        app(prog_name="verifield")
    except VerifieldError as error:
        print(f"verifield: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
