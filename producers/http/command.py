"""`verifield serve`."""

from typing import Annotated

from typer import Option

from verifield.cli import flags


def serve(
    port: Annotated[int | None, Option(help="8000, by default.", show_default=False)] = None,
    host: Annotated[str | None, Option(help="The address to listen on. Loopback, by default.")] = None,
    config: flags.Config = None,
    store: flags.Store = None,
    models: flags.Models = None,
    engine: flags.Engine = None,
) -> None:
    """Serve the viewer, the review queue and the HTTP API."""
    from producers.http.server import run
    from verifield.settings import Settings

    run(Settings.load(config, api_port=port, api_host=host, store=store, models=models, ocr_engine=engine))
