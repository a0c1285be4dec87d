"""The producers' commands. Each loads what it needs only when it runs."""

import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from verifield.cli import flags
from verifield.model.errors import Outage, UsageError
from verifield.model.job import DocumentType

if TYPE_CHECKING:
    from producers.admission import Admission

Priority = Annotated[Literal["high", "normal", "low"], Option(help="Work of a higher priority always goes first.")]
Secret = Annotated[str | None, Option(help="For locked PDFs: the name of an entry in the workers' `secrets` setting.")]
Once = Annotated[bool, Option("--once", help="Poll once, and exit.")]

ingest = typer.Typer(help="Feed the fleet from S3, SQS or a Redis stream.", no_args_is_help=True, add_completion=False)


def submit(
    paths: flags.Paths,
    wait: Annotated[bool, Option("--wait", help="Wait, and write the results. Otherwise print the jobs' ids.")] = False,
    out: Annotated[Path | None, Option("--out", "-o", help="The folder for the results. Implies --wait.")] = None,
    type: flags.Type = "auto",
    schema: flags.Schema = None,
    locale: flags.Locale = None,
    format: flags.Format = "json",
    password: Annotated[str | None, Option(hidden=True)] = None,
    password_secret: Secret = None,
    reference: Annotated[str | None, Option(help="Your own text, which comes back with each result.")] = None,
    priority: Priority = "normal",
    quiet: flags.Quiet = False,
    config: flags.Config = None,
    store: flags.Store = None,
) -> None:
    """Send documents to the fleet."""
    from producers import submission
    from producers.client import Client
    from verifield.cli.delivery import Delivery, name_skipped
    from verifield.cli.progress import progress_bar
    from verifield.intake import as_path, find_files
    from verifield.options import make_options

    if password is not None:
        remedy = """Start the workers with VERIFIELD_SECRETS='{"NAME": "..."}', and give --password-secret NAME"""
        raise UsageError("bad_option", f"A password never travels through the queue. {remedy}.")
    client, options = Client(config, store=store), make_options(type, schema, locale, password_secret)
    folder = out or Path("out")
    skipped: list[Path] = []
    files = find_files(paths, [folder, client.fleet.settings.store], skipped.append)
    client.connect(patience=5)  # `verifield up` may have been started just now
    sent = submission.send(files, partial(client.submit_file, options=options, reference=reference, priority=priority))
    if not (wait or out):
        name_skipped(skipped)
        raise typer.Exit(submission.print_ids(sent))
    delivery = Delivery(list(map(as_path, files)), folder, format, client.fleet.store, quiet, skipped)
    with progress_bar(quiet) as progress:
        for file, result in submission.await_results(client, sent, progress):
            delivery.deliver(file, result)
            del result  # before the next is loaded
    raise typer.Exit(delivery.finish())


@ingest.command("s3")
def ingest_s3(
    prefix: Annotated[str, Argument(help="s3://bucket/prefix", show_default=False)],
    type: Annotated[DocumentType | None, Option(help="For all objects, in place of `prefix_types`.")] = None,
    locale: flags.Locale = None,
    password_secret: Secret = None,
    priority: Priority = "normal",
    once: Once = False,
    config: flags.Config = None,
    store: flags.Store = None,
) -> None:
    """Poll a prefix, and submit each new or overwritten object."""
    from producers.admission import InboxMessage
    from producers.s3 import Poller
    from verifield.options import make_options
    from verifield.store.address import S3Address

    watched, admission = S3Address.parse(prefix), _admission("s3", config, store)
    admission.settings.password_for(make_options(type or "auto", None, locale, password_secret))
    template = InboxMessage.model_construct(
        uri=prefix, type=type, locale=locale, password_secret=password_secret, priority=priority
    )
    _run(Poller(admission, watched, template).poll, once)


@ingest.command("sqs")
def ingest_sqs(
    queue_url: Annotated[str, Argument(help="The URL of a queue that gets S3's events.", show_default=False)],
    once: Once = False,
    config: flags.Config = None,
    store: flags.Store = None,
) -> None:
    """Submit each object that S3 reports as created."""
    from producers.sqs import SqsConsumer

    _run(SqsConsumer(_admission("sqs", config, store), queue_url).poll, once)


@ingest.command("redis")
def ingest_redis(once: Once = False, config: flags.Config = None, store: flags.Store = None) -> None:
    """Submit what is added to the stream verifield:inbox."""
    from producers.inbox import InboxConsumer

    _run(InboxConsumer(_admission("redis", config, store)).poll, once)


def _admission(producer: str, config: Path | None, store: str | None) -> "Admission":
    from producers.admission import Admission
    from producers.client import Client
    from workers import logs

    logs.configure()
    client = Client(config, store=store)
    client.connect()
    client.fleet.members.keep_reporting("ingest")
    logs.get_logger().info("ingest_started", producer=producer)
    return Admission(client, producer)


def _run(poll: Callable[[], float], once: bool) -> None:
    from workers.loops import repeat

    # A stop finishes the objects in hand, and leaves the rest of a long listing for the next start.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if once:
        poll()
        return
    with suppress(KeyboardInterrupt):
        with suppress(Outage):
            time.sleep(poll())  # outside the loop, so that a wrong bucket or key ends the command with its remedy
        repeat(poll, threading.Event())
