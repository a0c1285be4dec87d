"""`verifield evaluate`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from verifield.cli import flags

Labelled = Annotated[
    list[Path], typer.Argument(help="Documents or folders, with NAME.truth.json beside each NAME.pdf.")
]


def evaluate(
    paths: Labelled,
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder for the report and plots.")] = Path("out"),
    type: flags.Type = "auto",
    schema: flags.Schema = None,
    locale: flags.Locale = None,
    config: flags.Config = None,
    store: flags.Store = None,
    models: flags.Models = None,
    engine: flags.Engine = None,
) -> None:
    """Measure accuracy, review effort and cost on your own labelled documents."""
    from verifield.api import extract_files
    from verifield.cli.progress import progress_bar
    from verifield.cli.summary import printable
    from verifield.evaluate.figures import Tally
    from verifield.evaluate.plots import calibration_plot, effort_plot
    from verifield.evaluate.truth import labelled_documents
    from verifield.options import make_options
    from verifield.settings import Settings
    from verifield.stages import Services

    services = Services(Settings.load(config, store=store, models=models, ocr_engine=engine))
    options, labelled, tally = make_options(type, schema, locale), labelled_documents(paths), Tally()
    out.mkdir(parents=True, exist_ok=True)
    with progress_bar(hidden=False) as progress:
        for file, result in extract_files(list(labelled), options, services, progress):
            tally.add(result, labelled[file])
            if result.error:
                typer.echo(printable(f"{file}: failed. {result.error.message}"), err=True)
    report = tally.report()

    (out / "evaluation.json").write_text(report.model_dump_json(indent=1), encoding="utf-8")
    for name, rate in report.rates.items():
        print(re.sub("(?=[A-Z])", " ", name).lower().ljust(27), rate)
    if report.calibration:
        (out / "calibration.svg").write_text(calibration_plot(report), encoding="utf-8")
        (out / "effort.svg").write_text(effort_plot(report), encoding="utf-8")
        print(f"{'calibration error':28}{report.calibration_error}")
    usage = report.usage
    print(f"{'cost of this run':28}${usage.cost_usd:.4f} for {usage.vision_calls + usage.llm_calls} model calls")
    print(f"Intervals are 95%. The report, which lists what was wrong and accepted, is in {out}.")
    raise typer.Exit(1 if tally.counts["failed"] else 0)
