"""The rules that look at the cost itself to choose their step."""

import numpy as np

from descent_explorer.engine.arrays import Array, length
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.optimizers.base import Script, Stateless
from descent_explorer.engine.theory import Scalars

_HALVINGS = 100
_SUFFICIENT_DECREASE = 0.25
"""Of the fall that the slope promises. A smaller share accepts steps that land almost as high on the far side."""


class Newton(Stateless):
    """To the stationary point of the local quadratic, whatever its kind; flat directions are left alone."""

    is_scale_free = True
    takes_batches = False
    latex = (r"\theta \leftarrow \theta - \eta\,H^{-1}\nabla J",)

    @property
    def extra_evaluations(self) -> int:
        return 1 if self.objective.quadratic else 4 + self.objective.dimension

    def safe_rate(self, curvature: float, distance: float) -> float:
        return 1.0

    def update(self, state: None, theta: Array, gradient: Array, rate: Scalars) -> tuple[None, Array]:
        return None, theta - rate * self.objective.newton_step(theta, gradient)[0]

    def script(self) -> Script:
        return Script("", "theta = theta - eta * np.linalg.pinv(hessian(theta)) @ g")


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
        return 1 if self._exact_on else 8

    def safe_rate(self, curvature: float, distance: float) -> float:
        return max(1.0, 8 / curvature)

    def update(self, state: None, theta: Array, gradient: Array, rate: Scalars) -> tuple[None, Array]:
        slope = length(gradient)[..., None]
        if quadratic := self._exact_on:
            direction = gradient @ quadratic.vectors / slope
            curvature = (quadratic.eigenvalues * direction**2).sum(axis=-1, keepdims=True)
            return None, theta - np.where(curvature > 0, gradient / curvature, 0)
        cost = self.objective.cost(theta)[..., None]
        pending = np.isfinite(cost * slope)
        for _ in range(_HALVINGS):
            wanted = cost - _SUFFICIENT_DECREASE * rate * slope * slope
            pending &= ~(self.objective.cost(theta - rate * gradient)[..., None] <= wanted)
            if not pending.any():
                break
            rate = np.where(pending, rate / 2, rate)
        return None, theta - rate * gradient

    def script(self) -> Script:
        exact = "curvature = g @ hessian(theta) @ g\nif curvature > 0:\n    theta = theta - g @ g / curvature * g"
        halving = (
            f"t = eta\nfor _ in range({_HALVINGS}):\n"
            f"    if cost(theta - t * g) <= cost(theta) - {_SUFFICIENT_DECREASE} * t * (g @ g):\n"
            "        break\n    t = t / 2\ntheta = theta - t * g"
        )
        return Script("", exact if self._exact_on else halving)
