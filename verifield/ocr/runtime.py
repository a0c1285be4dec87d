"""What the native engine needs of an inference library. All before and after the networks is the engine's."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[np.float32]
TopClasses = tuple[NDArray[np.integer], Tensor]
"""The `frames.TOP` likeliest classes of each frame, and their probabilities, the likeliest first."""


class Runtime(Protocol):
    """Inputs are normalised BGR, as (3, height, width)."""

    @property
    def name(self) -> str:
        """The library and its precision, for cache keys."""

    def text_map(self, image: Tensor) -> Tensor:
        """For each pixel, the chance that it lies in the core of a line."""

    def top_classes(self, lines: Sequence[Tensor]) -> list[TopClasses]:
        """Lines come in few distinct widths, so those of one width can share a batch."""
