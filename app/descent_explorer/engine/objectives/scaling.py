"""Feature scalings: scaled = (raw − shift) / scale."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from descent_explorer.engine.arrays import Array

ScalingName = Literal["none", "center", "standard", "standard_sample", "minmax", "mean_range", "max", "divide"]


@dataclass(frozen=True)
class Statistics:
    """Of each column, over the training rows."""

    rows: int
    mean: Array
    deviation: Array
    low: Array
    high: Array
    mean_above_low: Array
    """mean − low, summed directly: the difference would lose digits on a column such as years."""


@dataclass(frozen=True)
class Scaling:
    shift: Array
    scale: Array

    @classmethod
    def fit(cls, name: ScalingName, columns: Statistics, divisor: float | None, may_shift: bool) -> "Scaling":
        """Without an intercept nothing is shifted, so that the line still passes through the origin."""
        zeros, ones = np.zeros_like(columns.mean), np.ones_like(columns.mean)
        sample = np.sqrt(columns.rows / max(columns.rows - 1, 1))
        shift, scale = {
            "none": (zeros, ones),
            "center": (columns.mean, ones),
            "standard": (columns.mean, columns.deviation),
            "standard_sample": (columns.mean, columns.deviation * sample),
            "minmax": (columns.low, columns.high - columns.low),
            "mean_range": (columns.mean, columns.high - columns.low),
            "max": (zeros, np.maximum(columns.high, -columns.low)),
            "divide": (zeros, ones * (divisor or 1)),
        }[name]
        return cls(shift if may_shift else zeros, np.where(scale > 0, scale, 1))

    def apply(self, raw: Array) -> Array:
        return (raw - self.shift) / self.scale

    def scaled_mean(self, columns: Statistics) -> Array:
        return np.where(self.shift == columns.low, columns.mean_above_low, columns.mean - self.shift) / self.scale
