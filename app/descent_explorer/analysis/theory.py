"""What theory says of a plan's runs, before they run."""

from functools import cached_property

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.planning import best_rate, highest_rate
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.theory import PlainTheory, steps_needed
from descent_explorer.engine.verdict import flat_beta, mode_gaps
from descent_explorer.models import Figures


class RhoCurve(TypedDict):
    """ρ against η, with the branches of the steepest and the flattest direction."""

    learning_rate: Figures
    rho: Figures
    steepest: Figures
    flattest: Figures


class BestPair(TypedDict):
    learning_rate: float
    momentum: float
    rho: float


class Theory:
    """Each figure is an array with one entry a run, NaN where it does not apply."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        quadratic = plan.method.objective.quadratic
        self._quadratic = quadratic if quadratic and quadratic.curved.any() else None
        self._method = plan.method.theory
        self._beta = flat_beta(plan.method)
        self._none = np.full(len(plan.rates), np.nan)
        self._each = np.ones(len(plan.rates))

    def gaps(self, rates: Array) -> Array:
        """1 − ρ along the steepest and the flattest direction, at these steps."""
        if not (self._quadratic and self._method and self._plan.has_theorem):
            return np.full((2, *rates.shape), np.nan)
        return mode_gaps(self._quadratic, self._method, rates, self._beta)

    @cached_property
    def gap(self) -> Array:
        gap: Array = self.gaps(self._plan.rates).min(axis=0)
        return gap

    @cached_property
    def steps_needed(self) -> Array:
        return steps_needed(self.gap) if self._quadratic and self._quadratic.has_minimum else self._none

    @cached_property
    def limit(self) -> Array:
        if not (self._quadratic and self._method and self._quadratic.has_minimum):
            return self._none
        return self._each * self._method.limit(self._beta) / self._quadratic.extremes[0]

    @cached_property
    def best_rate(self) -> Array:
        if not (self._quadratic and self._method and self._quadratic.has_minimum):
            return self._none
        return self._each * best_rate(self._quadratic, self._method, self._beta)

    @cached_property
    def best_gap(self) -> Array:
        """From the flat direction alone: the steep one's is no smaller, but loses its digits when κ is huge."""
        return np.array(self.gaps(self.best_rate)[1])

    def rho_curves(self) -> list[RhoCurve]:
        """For each run, ρ from η = 0 to well past the limit."""
        # Plain descent's branches are straight, so their corners are enough.
        shares = np.linspace(0, 1.3, 53 if self._plan.method.settings else 2)
        corners = [self.best_rate, self.limit / 2, self.limit]
        if self._quadratic:
            corners.append(np.minimum(1 / self._quadratic.extremes[1], 1.3 * self.limit))
        rates = np.sort(np.vstack([shares[:, None] * self.limit, *corners]), axis=0)
        steepest, flattest = 1 - self.gaps(rates)
        columns = [values.T for values in (rates, np.maximum(steepest, flattest), steepest, flattest)]
        return [
            {"learning_rate": rates, "rho": rho, "steepest": steep, "flattest": flat}
            for rates, rho, steep, flat in zip(*columns, strict=True)
        ]

    @cached_property
    def best_pair(self) -> BestPair | None:
        if not (self._quadratic and self._method and self._quadratic.has_minimum):
            return None
        return best_pair(self._quadratic, self._method)


def best_pair(quadratic: Quadratic, theory: PlainTheory) -> BestPair | None:
    steep, flat = (float(extreme) for extreme in quadratic.extremes)
    # Past this κ, the best β rounds to 1.
    pair = theory.best_pair(steep, max(flat, 1e-28 * steep))
    if pair is None:
        return None
    rate, beta = min(pair[0], float(highest_rate(quadratic, theory, pair[1]))), pair[1]
    return {
        "learning_rate": rate,
        "momentum": beta,
        "rho": float(1 - mode_gaps(quadratic, theory, np.array(rate), beta).min()),
    }
