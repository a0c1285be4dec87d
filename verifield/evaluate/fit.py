"""Fits the risk model to labelled lines."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from verifield.api import extract_files
from verifield.assemble.blocks import build_page
from verifield.assemble.stage import page_sources
from verifield.evaluate.lines import places
from verifield.evaluate.truth import Truth
from verifield.model.errors import BadInput, UsageError
from verifield.model.job import Options
from verifield.stages import Services
from verifield.trust.columns import find_columns
from verifield.trust.risk import RiskModel
from verifield.trust.signals import Signals, page_signals

Example = tuple[Signals, bool]
"""A block's signals, and whether it is right."""

SHRINKAGE = 0.3
FEWEST_OF_EACH = 50


def gather_examples(labelled: Mapping[Path, Truth], services: Services) -> dict[Path, list[Example]]:
    """From OCR's own readings, before any sum or model corrects them."""
    examples: dict[Path, list[Example]] = {}
    offline = Services(services.settings.without_llm())
    for file, result in extract_files(list(labelled), Options(type="none"), offline):
        if result.error or not result.provenance:
            raise BadInput("cannot_fit", f"{file} failed. {result.error.message if result.error else ''}")
        pages, signals = [], dict[str, Signals]()
        for source in page_sources(services.store, result.provenance.pages):
            page, lines, _ = build_page(*source)
            pages.append(page)
            signals |= page_signals(page, lines, find_columns(page))
        verdicts = [verdict for place in places(pages, labelled[file].lines or []) for verdict in place.verdicts()]
        examples[file] = [(signals[block.id], is_right) for block, is_right in verdicts if block.id in signals]
    return dict(sorted(examples.items()))


def fit_risk(documents: Sequence[Sequence[Example]]) -> RiskModel:
    """Ridge-penalised logistic regression, by Newton's method."""
    examples = [example for document in documents for example in document]
    wrong = np.array([not is_right for _, is_right in examples], float)
    if min(wrong.sum(), len(wrong) - wrong.sum()) < FEWEST_OF_EACH:
        message = f"Fitting needs at least {FEWEST_OF_EACH} right and as many misread blocks. Label more scans."
        raise UsageError("too_few_examples", message)
    names = sorted({name for signals, _ in examples for name in signals})
    inputs = np.array([[1.0, *(signals.get(name, 0.0) for name in names)] for signals, _ in examples])
    penalty = np.diag([0.0] + [SHRINKAGE] * len(names))
    weights = np.zeros(len(names) + 1)
    for _ in range(25):
        risk = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T @ (inputs * (risk * (1 - risk))[:, None]) + penalty
        weights -= np.linalg.solve(curvature, inputs.T @ (risk - wrong) + penalty @ weights)
    intercept, *slopes = weights.round(3).tolist()
    return RiskModel(blocks=len(examples), intercept=intercept, weights=dict(zip(names, slopes, strict=True)))
