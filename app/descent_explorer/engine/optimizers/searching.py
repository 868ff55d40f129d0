"""The rules that look at the cost itself to choose their step."""

import numpy as np

from descent_explorer.engine.arrays import Array, first_true, length
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.optimizers.base import Script, Stateless
from descent_explorer.engine.theory import Scalars

_HALVINGS = (8, 16, 76)
"""Tried in three rounds, of which the first is nearly always enough. A hundred leave no step at all."""
_SUFFICIENT_DECREASE = 0.25
"""Of the fall that the slope promises. A smaller share accepts steps that land almost as high on the far side."""


class Newton(Stateless):
    """To the stationary point of the local quadratic, whatever its kind; flat directions are left alone."""

    is_scale_free = True
    takes_batches = False
    latex = (r"\theta \leftarrow \theta - \eta\,H^{-1}\nabla J",)

    @property
    def extra_evaluations(self) -> int:
        dimension = self.objective.dimension
        # A column of the Hessian for each parameter; with thousands of them, its eigenvalues cost more still.
        return 1 if self.objective.quadratic else 4 + dimension + dimension**3 // (30 * self.objective.size)

    @property
    def resting_limit(self) -> Scalars:
        return 2.0

    def safe_rate(self, curvature: float, distance: float) -> float:
        return 1.0

    def update(self, state: None, theta: Array, gradient: Array, rate: Scalars) -> tuple[None, Array]:
        return None, theta - rate * self.objective.newton_step(theta, gradient)[0]

    def script(self) -> Script:
        # On raw columns, `pinv` would take the small curvatures for zero.
        is_regular = (envelope := self.objective.envelope) and envelope.curved.all()
        step = "np.linalg.solve(hessian(theta), g)" if is_regular else "np.linalg.pinv(hessian(theta)) @ g"
        return Script("", f"theta = theta - eta * {step}")


class LineSearch(Stateless):
    """Exact on a convex quadratic. Elsewhere, η is halved until the cost falls enough (Armijo, 1966)."""

    chooses_rate = True
    takes_batches = False
    latex = (r"\eta^\star \approx \arg\min_t J(\theta - t\,\nabla J)", r"\theta \leftarrow \theta - \eta^\star\nabla J")

    @property
    def _exact_on(self) -> Quadratic | None:
        quadratic = self.objective.quadratic
        return quadratic if quadratic and quadratic.has_minimum else None

    @property
    def extra_evaluations(self) -> int:
        return 1 if self._exact_on else _HALVINGS[0]

    @property
    def reads_rate(self) -> bool:
        return not self._exact_on

    @property
    def resting_limit(self) -> Scalars:
        return np.inf

    def safe_rate(self, curvature: float, distance: float) -> float:
        """Well past the limit, since the search can only shorten it."""
        return max(1.0, 8 / curvature)

    def update(self, state: None, theta: Array, gradient: Array, rate: Scalars) -> tuple[None, Array]:
        slope = length(gradient)[..., None]
        if quadratic := self._exact_on:
            direction = gradient @ quadratic.vectors / slope
            curvature = (quadratic.eigenvalues * direction**2).sum(axis=-1, keepdims=True)
            return None, theta - np.where(curvature > 0, gradient / curvature, 0)
        points, slopes = np.atleast_2d(theta), np.atleast_2d(gradient)
        rates, squares = rate * np.ones((len(points), 1)), np.atleast_2d(slope) ** 2
        costs = self.objective.cost(points)[:, None]
        pending = np.flatnonzero(np.isfinite(costs * squares))
        # Several halvings at a time, which NumPy does far sooner than one by one.
        for count in _HALVINGS:
            tried = rates[pending] / 2.0 ** np.arange(count + 1)
            reached = self.objective.cost(points[pending, None] - tried[..., None] * slopes[pending, None])
            falls = reached <= costs[pending] - _SUFFICIENT_DECREASE * tried * squares[pending]
            first = first_true(falls[:, :-1].T)
            rates[pending, 0] = tried[np.arange(len(pending)), first]
            if not len(pending := pending[first == count]):
                break
        return None, (points - rates * slopes).reshape(theta.shape)

    def script(self) -> Script:
        exact = "curvature = g @ hessian(theta) @ g\nif curvature > 0:\n    theta = theta - g @ g / curvature * g"
        halving = (
            f"t = eta\nfor _ in range({sum(_HALVINGS)}):\n"
            f"    if cost(theta - t * g) <= cost(theta) - {_SUFFICIENT_DECREASE} * t * (g @ g):\n"
            "        break\n    t = t / 2\ntheta = theta - t * g"
        )
        return Script("", exact if self._exact_on else halving)
