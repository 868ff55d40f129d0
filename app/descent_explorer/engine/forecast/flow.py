"""The path that descent follows when its steps are very short: dθ/dt = −∇J.

A creeping run would take millions of steps to show its fate. This follows the same path in a hundred strides, each of
which is exact on the local quadratic and is taken only if the cost stayed close to that.
"""

from dataclasses import dataclass

import numpy as np

from descent_explorer.engine.arrays import LAST_DIGITS, TINY, Array, Mask, length
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.progress import checkpoint

_STRIDES = 200
"""About twice what a curved valley takes."""
_TOLERANCE = 0.1
"""A stride's correction, as a share of its length. What error is left is far smaller."""
_AT_REST = 1e-9
"""Of the scale: well inside the distance at which a run has arrived."""
_GONE = 1e7
"""Times the scale: far past any minimum that the start could have to do with."""
_FIRST_STRIDE = 1e-2
"""Of the scale. Strides soon find their own length, so it only has to be cautious."""
_SAFETY, _SHRINK = 0.8, 0.3
"""As solvers of such equations do: aim a little under the tolerance, and retry a failed stride at a third."""
_GROWTH, _GROWTH_ON_A_RIDGE = 8, 1.5
"""The most that a stride grows. Where a curvature is negative, errors are magnified, so it grows slowly."""


@dataclass(frozen=True)
class Flow:
    """`thetas` and `times` have an entry for each stride and run. Time is the sum of the steps' η."""

    thetas: Array
    times: Array
    steepest: Array
    """The greatest curvature on the way."""
    is_at_rest: Mask
    is_gone: Mask

    def time_to(self, remoteness: Array) -> Array:
        """When a figure that is given for each stride, and shrinks exponentially between them, first falls to 1."""
        runs, logs = np.arange(remoteness.shape[1]), np.log(remoteness + TINY)
        after = np.maximum((logs <= 0).argmax(axis=0), 1)
        share = (logs[after - 1, runs] / (logs[after - 1, runs] - logs[after, runs])).clip(0, 1)
        times = self.times[after - 1, runs] + share * (self.times[after, runs] - self.times[after - 1, runs])
        return np.where(logs[-1] <= 0, times, np.nan)


def follow(objective: Objective, start: Array, scale: Array, duration: Array | float = np.inf) -> Flow:
    """From points of shape (runs, dimension), until each rests, is gone, or has used its duration."""
    runs = len(start)
    theta, time, steepest, duration = start.copy(), np.zeros(runs), np.zeros(runs), duration * np.ones(runs)
    stride = _FIRST_STRIDE * scale / (length(objective.gradient(start)) + TINY)
    is_at_rest, thetas, times = np.zeros(runs, dtype=bool), [start], [time.copy()]
    active = np.arange(runs)
    for _ in range(_STRIDES):
        checkpoint()
        part, here = objective.only(active), theta[active]
        values, vectors = part.curvatures(here)
        slope = np.vecmat(part.gradient(here), vectors)
        # No further than shrinks the slowest mode by e², so that the time of arrival can be read between strides.
        slowest = np.where((slope != 0) & (values != 0), np.abs(values), np.inf).min(axis=-1)
        longest = np.where(slowest < np.inf, 2 / slowest, np.inf)
        span = np.minimum(np.minimum(stride[active], longest), duration[active] - time[active])
        reach = np.where(values == 0, span[:, None], -np.expm1(-span[:, None] * values) / values)
        move = -np.where(slope == 0, 0, reach * slope)
        slope_there = np.vecmat(part.gradient(here + np.matvec(vectors, move)), vectors)
        # The slope strays from the quadratic's little by little, so about half of the final surprise is felt.
        surprise = slope_there - (slope + values * move)
        correction = -np.where(surprise == 0, 0, reach * surprise / 2)
        error = length(correction) / (_TOLERANCE * length(move) + TINY)
        there = here + np.matvec(vectors, move + np.where(error[:, None] <= 1, correction, 0))
        is_tiny = length(move) <= _AT_REST * scale[active] + LAST_DIGITS * length(here)
        is_taken = ((error <= 1) | is_tiny) & np.isfinite(part.cost(there))
        taken = active[is_taken]
        theta[taken], time[taken] = there[is_taken], time[taken] + span[is_taken]
        steepest[taken] = np.maximum(steepest[taken], values[is_taken, 0])
        slowing = np.nan_to_num(length(slope) / length(slope_there), nan=1).clip(_SHRINK, 3)
        growth = np.clip(_SAFETY / np.sqrt(error), 1, np.where(values[:, -1] < 0, _GROWTH_ON_A_RIDGE, _GROWTH))
        stride[active] = span * np.where(is_taken, growth * slowing, _SHRINK)
        is_pushed_off = ((values < 0) & (slope != 0)).any(axis=-1)
        is_at_rest[active] = is_tiny & ~is_pushed_off & ((span >= 0.5 * longest) | (length(slope) == 0))
        thetas.append(theta.copy())
        times.append(time.copy())
        is_near = length(theta - start) < _GONE * scale
        active = active[(~is_at_rest & is_near & (time < duration))[active] & np.isfinite(values).all(axis=-1)]
        if not len(active):
            break
    return Flow(np.array(thetas), np.array(times), steepest, is_at_rest, length(theta - start) >= _GONE * scale)
