"""What theory says of a plan's runs: exactly on a quadratic cost, and elsewhere near the minimum."""

from functools import cached_property

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.defaults import best_rate, highest_rate
from descent_explorer.analysis.effort import horizon_for
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.forecast.noise import NOISE_STEPS, batch_limit
from descent_explorer.engine.forecast.theorems import flat_beta, mode_gaps, safe_rates
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.theory import PlainTheory, steps_needed
from descent_explorer.models import Figures

_CURVE_END = 1.3
"""Times the limit: far enough to show ρ climbing past 1."""
_CURVE_POINTS = 53
_LARGEST_CONDITION = 1e28
"""Past this κ, the best β rounds to 1."""


class RhoCurve(TypedDict):
    """ρ against η, with the branches of the steepest and the flattest direction."""

    learning_rate: Figures
    """The values of η, in rising order."""
    rho: Figures
    """ρ at each: the larger of the two branches."""
    steepest: Figures
    """What a step multiplies the error by, along the steepest direction."""
    flattest: Figures
    """What it multiplies the error by, along the flattest direction."""


class BestPair(TypedDict):
    learning_rate: float
    """The best η."""
    momentum: float
    """The best β."""
    rho: float
    """The ρ that they give."""


class Theory:
    """Each figure is an array with one entry a run, NaN where it does not apply.

    `shape` is the cost if that is quadratic, else what the cost resembles at each run's minimum.
    """

    def __init__(self, plan: Plan, shape: Quadratic | None, measured_gap: Array) -> None:
        self._plan, self._measured_gap = plan, measured_gap
        self._shape = shape if shape and shape.rank else None
        self._method = plan.method.theory
        self._beta = flat_beta(plan.method)
        self._each = np.ones(len(plan.rates))
        self._none = np.nan * self._each

    def gaps(self, rates: Array) -> Array:
        """1 − ρ of the full batch along the steepest and the flattest direction, at these steps."""
        if not (self._shape and self._method):
            return np.full((2, *rates.shape), np.nan)
        return mode_gaps(self._shape, self._method, rates, self._beta)

    @cached_property
    def _own_and_best_gaps(self) -> Array:
        return self.gaps(np.array([self._plan.rates, self.best_rate]))

    @cached_property
    def gap(self) -> Array:
        if not self._plan.schedule.is_constant:
            return self._none
        gap: Array = np.minimum(*self._own_and_best_gaps[:, 0])
        if not self._plan.batches:
            return gap
        # Batches can converge at a step that is too long for the whole table.
        return np.where((self._measured_gap > 0) & ~(gap > 0), self._measured_gap, np.fmin(gap, self._measured_gap))

    @cached_property
    def steps_needed(self) -> Array:
        return steps_needed(self.gap) if self._plan.has_theorem and np.isfinite(self.limit).all() else self._none

    @cached_property
    def limit(self) -> Array:
        plan, shape = self._plan, self._shape
        if not (shape and self._method and shape.slope is None and plan.schedule.is_constant):
            return self._none
        if plan.batches and (quadratic := plan.method.objective.quadratic):
            steps = min(horizon_for(plan).steps, NOISE_STEPS)
            beta = self._beta
            return self._each * (
                batch_limit(quadratic, type(plan.method), beta, plan.batches, steps)
                if isinstance(beta, float)
                else np.nan
            )
        if plan.batches:
            return self._none
        steep, flat = shape.extremes
        return np.where(flat > 0, self._each * self._method.limit(self._beta) / steep, np.nan)

    @cached_property
    def safe_rate(self) -> Array:
        plan = self._plan
        return self._none if plan.method.objective.quadratic or not plan.schedule.is_constant else safe_rates(plan)

    @cached_property
    def _fastest_rate(self) -> Array:
        if not (self._shape and self._method) or self._plan.is_noisy:
            return self._none
        return np.where(self.limit > 0, best_rate(self._shape, self._method, self._beta), np.nan)

    @property
    def best_rate(self) -> Array:
        """Only where it is exact: the step that is fastest near a minimum may never get there."""
        return self._fastest_rate if self._plan.has_theorem else self._none

    @cached_property
    def best_gap(self) -> Array:
        """From the flat direction alone: the steep one's is no smaller, but loses its digits when κ is huge."""
        return np.array(self._own_and_best_gaps[1, 1])

    def rho_curves(self) -> list[RhoCurve]:
        """For each run, ρ from η = 0 to well past the limit; none with mini-batches."""
        if not self._shape or np.isnan(self._fastest_rate).any():
            return []
        # Plain descent's branches are straight, so their corners are enough.
        shares = np.linspace(0, _CURVE_END, _CURVE_POINTS if self._plan.method.settings else 2)
        corners = [
            self._fastest_rate,
            self.limit / 2,
            self.limit,
            np.minimum(1 / self._shape.extremes[1], _CURVE_END * self.limit),
        ]
        rates = np.sort(np.vstack([shares[:, None] * self.limit, *corners]), axis=0)
        steepest, flattest = 1 - self.gaps(rates)
        columns = [values.T for values in (rates, np.maximum(steepest, flattest), steepest, flattest)]
        return [
            {"learning_rate": rates, "rho": rho, "steepest": steep, "flattest": flat}
            for rates, rho, steep, flat in zip(*columns, strict=True)
        ]

    @cached_property
    def best_pair(self) -> BestPair | None:
        if not (self._shape and self._method and self._shape.has_minimum and self._plan.has_theorem):
            return None
        return best_pair(self._shape, self._method)


def best_pair(quadratic: Quadratic, theory: PlainTheory) -> BestPair | None:
    steep, flat = (float(extreme) for extreme in quadratic.extremes)
    pair = theory.best_pair(steep, max(flat, steep / _LARGEST_CONDITION))
    if pair is None:
        return None
    rate, beta = min(pair[0], float(highest_rate(quadratic, theory, pair[1]))), pair[1]
    return {
        "learning_rate": rate,
        "momentum": beta,
        "rho": float(1 - mode_gaps(quadratic, theory, np.array(rate), beta).min()),
    }
