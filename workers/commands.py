"""The fleet's commands. Each loads what it needs only when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from verifield.cli import flags
from verifield.model.errors import UsageError
from workers.pools import Pool

if TYPE_CHECKING:
    from workers.fleet import Fleet

JobIds = Annotated[list[str], Argument(help="Jobs, by id.", show_default=False)]
SomeJobIds = Annotated[list[str] | None, Argument(help="Jobs, by id.", show_default=False)]


def open_fleet(config: Path | None, store: str | None) -> "Fleet":
    from verifield.settings import Settings
    from workers.fleet import Fleet

    return Fleet(Settings.load(config, store=store))


def up(
    config: flags.Config = None,
    store: flags.Store = None,
    models: flags.Models = None,
    engine: flags.Engine = None,
    processes: Annotated[int | None, Option(help="How many cores read pages. All, by default.")] = None,
) -> None:
    """Run Redis, all pools, the sweeper, Flower and the viewer on this machine."""
    from workers.up import run

    run(config, {"store": store, "models": models, "ocr_engine": engine, "processes": processes})


def worker(
    pool: Annotated[Pool, Argument(help="The pool to join.", show_default=False)],
    concurrency: Annotated[int | None, Option(min=1, help="How many pieces of work to run at once.")] = None,
    config: flags.Config = None,
    store: flags.Store = None,
    models: flags.Models = None,
    engine: flags.Engine = None,
) -> None:
    """Run one worker of a pool."""
    from verifield.settings import Settings
    from workers.services import run_worker

    run_worker(pool, Settings.load(config, store=store, models=models, ocr_engine=engine), concurrency)


def sweeper(config: flags.Config = None, store: flags.Store = None) -> None:
    """Recover lost work, announce endings and serve metrics. A fleet needs one."""
    from workers import logs
    from workers.loops import stop_signal
    from workers.sweeper import Sweeper

    logs.configure()
    Sweeper(open_fleet(config, store)).run(stop_signal())


def flower(config: flags.Config = None, store: flags.Store = None) -> None:
    """Show the fleet's tasks in Flower, read-only and behind a password."""
    from workers.services import run_flower

    run_flower(open_fleet(config, store).settings)


def status(
    job_ids: SomeJobIds = None,
    json: Annotated[bool, Option("--json", help="Print JSON, one object a line.")] = False,
    failed: Annotated[bool, Option("--failed", help="List all jobs that failed or lack a model's answers.")] = False,
    dead_letters: Annotated[bool, Option("--dead-letters", help="List what producers refused, as JSON.")] = False,
    config: flags.Config = None,
    store: flags.Store = None,
) -> None:
    """Show the queues, jobs and failures, or the named jobs."""
    from verifield.cli.summary import printable
    from workers import report
    from workers.announcer import DEAD_LETTERS
    from workers.overview import overview
    from workers.records import UNANSWERED

    fleet = open_fleet(config, store)
    if dead_letters:
        lines = fleet.redis.lrange(DEAD_LETTERS, 0, -1)
    elif job_ids or failed:
        jobs = list(map(fleet.status, job_ids or fleet.ended_as("failed", UNANSWERED)))
        lines = [line for job in jobs for line in ([job.model_dump_json()] if json else report.job_lines(job))]
    else:
        state = overview(fleet)
        lines = [state.model_dump_json()] if json else report.fleet_lines(state)
    for line in lines:
        print(line if json else printable(line))


def retry(
    job_ids: SomeJobIds = None,
    unanswered: Annotated[bool, Option("--unanswered", help="All jobs that ended without a model's answers.")] = False,
    failed: Annotated[bool, Option("--failed", help="All jobs that failed.")] = False,
    config: flags.Config = None,
    store: flags.Store = None,
) -> None:
    """Run ended jobs again, paying only for what they lack."""
    from workers.records import UNANSWERED

    if not (job_ids or unanswered or failed):
        raise UsageError("bad_option", "Name the jobs to retry, or give --unanswered or --failed.")
    fleet = open_fleet(config, store)
    fleet.members.count()
    for job_id in job_ids or []:
        print(f"{job_id}: {'queued again' if fleet.retry(job_id) else 'still running'}")
    if states := [UNANSWERED] * unanswered + ["failed"] * failed:
        print(f"Jobs queued again: {len(fleet.retry_all(*states))}")


def cancel(job_ids: JobIds, config: flags.Config = None, store: flags.Store = None) -> None:
    """Stop jobs. What they have stored stays until they are purged."""
    fleet = open_fleet(config, store)
    for job_id in job_ids:
        ending = fleet.cancel(job_id)
        print(f"{job_id}: {'' if ending.status == 'cancelled' else 'had already ended, '}{ending.status}")


def purge(
    ids: Annotated[list[str], Argument(help="Ids of jobs, or of documents with all their jobs.", show_default=False)],
    config: flags.Config = None,
    store: flags.Store = None,
) -> None:
    """Delete jobs, with the files, pages, answers and results that no other job needs."""
    from verifield.store import keys

    fleet = open_fleet(config, store)
    for id_ in ids:
        is_document = len(id_) == 64 and id_.isalnum() and any(fleet.store.keys(keys.document(id_)))
        (fleet.purge_document if is_document else fleet.purge)(id_)
        print(f"{id_}: purged")


def doctor(
    live: Annotated[bool, Option("--live", help="Also send a scanned sample through the engine and model.")] = False,
    config: flags.Config = None,
    store: flags.Store = None,
    models: flags.Models = None,
    engine: flags.Engine = None,
) -> None:
    """Check each dependency, and say how to mend what fails."""
    from verifield.cli.summary import printable
    from verifield.settings import Settings
    from workers.doctor import examine

    failed = False
    for finding in examine(Settings.load(config, store=store, models=models, ocr_engine=engine), live):
        failed |= finding.state == "failed"
        detail = f"\n{'':17}".join(map(printable, finding.detail.splitlines()))
        print(f"{finding.state:8}{finding.subject:9}{detail}", flush=True)
    raise typer.Exit(int(failed))
