"""How the step changes along a run."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from descent_explorer.engine.arrays import Array, Ints

ScheduleName = Literal["constant", "inverse", "power", "step", "exponential", "cosine"]

_DECAYS = {"inverse": 0.05, "power": 0.25}
_FACTORS = {"step": 0.5, "exponential": 0.99}
_FAR_STEPS = np.concatenate([np.arange(100.0), np.geomspace(100, 1e100, 10_000)])
"""Close enough together for the trapezoid rule to add up a schedule to about a thousandth."""


@dataclass(frozen=True)
class RateSchedule:
    kind: ScheduleName
    decay: float | None
    factor: float | None
    every: int
    total: int
    """The run's length, over which a cosine falls to zero."""

    @property
    def _decay(self) -> float:
        return self.decay or _DECAYS.get(self.kind, 0)

    @property
    def _factor(self) -> float:
        return self.factor or _FACTORS.get(self.kind, 1)

    @property
    def is_constant(self) -> bool:
        return self.kind == "constant" or (self.kind in _FACTORS and self._factor == 1)

    @property
    def dies_out(self) -> bool:
        """Its steps add up to a finite length, so the run comes to rest whether or not it has arrived."""
        return not self.is_constant and self.kind != "inverse" and (self.kind != "power" or self._decay > 1)

    def shares(self, steps: Ints | Array) -> Array:
        """The share of η that the update from each of these steps uses."""
        match self.kind:
            case "constant":
                return np.ones(steps.shape)
            case "inverse":
                return 1 / (1 + self._decay * steps)
            case "power":
                return np.power(steps + 1.0, -self._decay)
            case "step":
                return np.power(self._factor, steps // self.every)
            case "exponential":
                return np.power(self._factor, steps)
            case "cosine":
                return np.where(steps < self.total, np.cos(np.pi / 2 * steps / max(self.total, 1)) ** 2, 0)

    def length_from(self, step: int) -> float:
        """The sum of all the shares from this step on."""
        return float(_running_length(self, step)[-1]) if self.dies_out else np.inf

    def steps_to_cover(self, lengths: Array, first: int) -> Array:
        """How many steps from `first` on add up to these lengths; infinity if none that can be counted do."""
        if self.is_constant:
            return lengths
        return np.asarray(np.interp(lengths, _running_length(self, first), _FAR_STEPS, right=np.inf))

    def numpy(self) -> str:
        """For an exported script: what follows the first η to give that of step `k`."""
        return {
            "constant": "",
            "inverse": f"/ (1 + {self._decay} * k)",
            "power": f"/ (k + 1) ** {self._decay}",
            "step": f"* {self._factor} ** (k // {self.every})",
            "exponential": f"* {self._factor}**k",
            "cosine": f"* (1 + np.cos(np.pi * k / {self.total})) / 2",
        }[self.kind]


@lru_cache(maxsize=32)
def _running_length(schedule: RateSchedule, first: int) -> Array:
    shares = schedule.shares(first + _FAR_STEPS)
    widths = np.diff(_FAR_STEPS)
    # The trapezoid rule, with the correction at its ends that turns an integral into a sum.
    integral = np.concatenate([[0], np.cumsum(widths * (shares[1:] + shares[:-1]) / 2)])
    lengths: Array = integral + (shares[0] - shares) / 2
    return lengths
