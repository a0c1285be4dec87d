"""`verifield refit`."""

from pathlib import Path
from typing import Annotated

import typer

from verifield.cli import flags
from verifield.cli.evaluate import Labelled


def refit(
    paths: Labelled,
    out: Annotated[Path, typer.Option("--out", "-o", help="The file to write, for the risk_model setting.")],
    config: flags.Config = None,
    store: flags.Store = None,
    models: flags.Models = None,
    engine: flags.Engine = None,
) -> None:
    """Fit the model behind `confidence` to documents whose lines are labelled."""
    from verifield.evaluate.fit import fit_risk, gather_examples
    from verifield.evaluate.truth import labelled_documents
    from verifield.settings import Settings
    from verifield.stages import Services

    services = Services(Settings.load(config, store=store, models=models, ocr_engine=engine))
    examples = gather_examples(labelled_documents(paths), services)
    model = fit_risk(list(examples.values()))
    out.write_text(model.model_dump_json(indent=1) + "\n", encoding="utf-8")
    print(f"Fitted to {model.blocks:,} blocks of {len(examples):,} documents. To use it, set risk_model to {out}.")
