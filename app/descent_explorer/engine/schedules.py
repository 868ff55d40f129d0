"""How the step changes along a run."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from descent_explorer.engine.arrays import Array, Ints

ScheduleName = Literal["constant", "inverse", "step", "exponential", "cosine"]


@dataclass(frozen=True)
class Schedule:
    kind: ScheduleName
    decay: float
    factor: float | None
    every: int
    total: int
    """The run's length, over which a cosine falls to zero."""

    def shares(self, steps: Ints) -> Array:
        """The share of η that the update from each of these steps uses."""
        match self.kind:
            case "constant":
                return np.ones(steps.shape)
            case "inverse":
                return 1 / (1 + self.decay * steps)
            case "step":
                return np.power(self.factor or 0.5, steps // self.every)
            case "exponential":
                return np.power(self.factor or 0.99, steps)
            case "cosine":
                return np.square(np.cos(np.pi / 2 * steps / max(self.total, 1)), dtype=np.float64)

    def numpy(self) -> str:
        """For an exported script: what follows the first η to give that of step `k`."""
        return {
            "constant": "",
            "inverse": f"/ (1 + {self.decay} * k)",
            "step": f"* {self.factor or 0.5} ** (k // {self.every})",
            "exponential": f"* {self.factor or 0.99}**k",
            "cosine": f"* (1 + np.cos(np.pi * k / {self.total})) / 2",
        }[self.kind]
