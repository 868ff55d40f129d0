"""When a run has arrived: close to its goal, and with every figure that the user reads right to the digits shown."""

from dataclasses import dataclass

import numpy as np

from descent_explorer.engine.arrays import EPS, ROUNDING, TINY, Array, Mask, largest, length

ARRIVAL = 1e-6
"""The share of its starting distance that an arrived run may have left."""
_SHOWN_DIGITS = 5e-6
"""A relative error that changes no figure of five digits by more than half of its last."""
_FLYING_THROUGH = 100
"""A run that is this many times too far again at its next step only crossed the goal."""
_FINEST = 16 * EPS
"""Of the goal's own size, which is rounded too. No radius is smaller, so that a start at the minimum has arrived."""


@dataclass(frozen=True)
class Readout:
    """The figures that the user reads, if they are not θ itself: offset + θ·matrix."""

    matrix: Array
    offset: Array


class Target:
    """The goal of each run, and how near counts as being there."""

    def __init__(self, start: Array, goal: Array, readout: Readout | None) -> None:
        self.goal, self._readout = goal, readout
        # With ρ = 0.1, six steps leave a millionth exactly, and rounding must not decide that.
        self._radius = np.maximum((1 + ROUNDING) * ARRIVAL * length(start - goal), _FINEST * length(goal) + TINY)
        if readout:
            terms = np.maximum(np.abs(goal), np.abs(start)).max(axis=-1, keepdims=True) * np.abs(readout.matrix).sum(0)
            figures = np.abs(readout.offset + goal @ readout.matrix)
            self._tolerances = np.maximum(_SHOWN_DIGITS * figures, ROUNDING * terms + TINY)

    def remoteness(self, errors: Array, basis: Array | None = None) -> Array:
        """How many times too far a point is; at most 1 once there. `basis` has the errors' directions as rows."""
        far = length(errors) / self._radius
        if self._readout is None:
            return far
        matrix = self._readout.matrix if basis is None else basis @ self._readout.matrix
        # Errors are added without their signs, so that a figure that is right by a passing coincidence does not count.
        return np.maximum(far, largest(np.abs(errors) @ np.abs(matrix) / self._tolerances))

    def settles(self, thetas: Array) -> Mask:
        """For all but the last of these consecutive points: it has arrived."""
        errors = thetas - self.goal
        remoteness = length(errors) / self._radius
        if self._readout and (remoteness <= 1).any():  # the figures take longer to test, and matter only once near
            remoteness = self.remoteness(errors)
        return (remoteness[:-1] <= 1) & (remoteness[1:] <= _FLYING_THROUGH)
