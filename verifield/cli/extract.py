"""`verifield extract`."""

from pathlib import Path
from typing import Annotated

import typer

from verifield.cli import flags


def extract(
    paths: flags.Paths,
    out: flags.Out = Path("out"),
    type: flags.Type = "auto",
    schema: flags.Schema = None,
    locale: flags.Locale = None,
    format: flags.Format = "json",
    password: flags.Password = None,
    quiet: flags.Quiet = False,
    config: flags.Config = None,
    store: flags.Store = None,
    models: flags.Models = None,
    engine: flags.Engine = None,
    processes: Annotated[int | None, typer.Option(help="How many cores to use. All, by default.")] = None,
) -> None:
    """Read documents on this machine, and write a result for each."""
    from verifield.api import extract_files
    from verifield.cli.delivery import Delivery
    from verifield.cli.progress import progress_bar
    from verifield.intake import as_path, find_files
    from verifield.options import make_options
    from verifield.settings import Settings
    from verifield.stages import Services

    settings = Settings.load(
        config, password=password, store=store, models=models, ocr_engine=engine, processes=processes
    )
    options, services = make_options(type, schema, locale), Services(settings)
    skipped: list[Path] = []
    files = find_files(paths, [out, settings.store], skipped.append)
    delivery = Delivery(list(map(as_path, files)), out, format, services.store, quiet, skipped)
    with progress_bar(quiet) as progress:
        for file, result in extract_files(files, options, services, progress):
            delivery.deliver(file, result)
            del result  # before the next is loaded
    raise typer.Exit(delivery.finish())
