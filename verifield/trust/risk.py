"""The calibrated model that turns a block's signals into the chance that it is right."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from verifield.model.base import Record
from verifield.model.errors import SetupError
from verifield.trust.signals import Signals

SHIPPED = Path(__file__).parent / "fitted"


class RiskModel(Record):
    """Logistic: the weighted signals add up to the log of the odds that a block is wrong."""

    format_version: Literal[1] = 1
    blocks: int
    """How many it was fitted to."""
    intercept: float
    weights: dict[str, float]

    def confidence(self, signals: Signals) -> float:
        log_odds = self.intercept + sum(self.weights.get(name, 0.0) * value for name, value in signals.items())
        return 1 / (1 + math.exp(min(log_odds, 30)))


def risk_model(engine: str, own: Path | None) -> RiskModel:
    """An engine from another package has no model of its own, and gets the native engine's."""
    path = own or SHIPPED / f"{'paddle' if engine == 'paddle' else 'native'}.json"
    try:
        return _parsed(path.read_bytes())
    except (OSError, ValidationError):
        raise SetupError("bad_risk_model", f"{path} isn't a risk model. Make one with `verifield refit`.") from None


@lru_cache(maxsize=4)
def _parsed(content: bytes) -> RiskModel:
    return RiskModel.model_validate_json(content)
