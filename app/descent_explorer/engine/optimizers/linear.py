"""The rules that are linear in the gradient, and so have an exact theory."""

from typing import ClassVar, NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.optimizers.base import Rule, Script, Stateless, StepParts
from descent_explorer.engine.theory import MomentumTheory, NesterovTheory, PlainTheory, Scalars


class Plain(Stateless):
    theory = PlainTheory()
    is_plain = True
    latex = (r"\theta \leftarrow \theta - \eta\,\nabla J",)

    def update(self, state: None, theta: Array, gradient: Array, rate: Scalars) -> tuple[None, Array]:
        return None, theta - rate * gradient

    def script(self) -> Script:
        return Script("", "theta = theta - eta * g", "SGD(parameters, lr=eta)")


class Motion(NamedTuple):
    velocity: Scalars = 0.0


class Momentum(Rule[Motion]):
    """The heavy ball (Polyak, 1964)."""

    settings = ("momentum",)
    theory: ClassVar[PlainTheory] = MomentumTheory()
    latex = (r"v \leftarrow \beta v + \nabla J", r"\theta \leftarrow \theta - \eta\,v")

    def safe_rate(self, curvature: float, distance: float) -> float:
        return min(1, 3 * (1 - float(np.max(self.beta)))) / curvature

    def init(self) -> Motion:
        return Motion()

    def update(self, state: Motion, theta: Array, gradient: Array, rate: Scalars) -> tuple[Motion, Array]:
        velocity = self.hyper.momentum * state.velocity + gradient
        return Motion(velocity), theta - rate * velocity

    def parts(self, before: Motion, after: Motion, gradient: Array, rate: Scalars) -> StepParts:
        return StepParts(-rate * gradient, -rate * self.hyper.momentum * (before.velocity + np.zeros_like(gradient)))

    def script(self) -> Script:
        return Script(
            f"beta, v = {self.beta}, 0",
            "v = beta * v + g\ntheta = theta - eta * v",
            f"SGD(parameters, lr=eta, momentum={self.beta})",
        )


class Nesterov(Momentum):
    """Nesterov (1983), in the form of Sutskever et al. (2013) that `torch.optim` uses."""

    theory = NesterovTheory()
    latex = (r"v \leftarrow \beta v + \nabla J", r"\theta \leftarrow \theta - \eta\,(\nabla J + \beta v)")

    def update(self, state: Motion, theta: Array, gradient: Array, rate: Scalars) -> tuple[Motion, Array]:
        velocity = self.hyper.momentum * state.velocity + gradient
        return Motion(velocity), theta - rate * (gradient + self.hyper.momentum * velocity)

    def parts(self, before: Motion, after: Motion, gradient: Array, rate: Scalars) -> StepParts:
        return super().parts(after, after, gradient, rate)

    def script(self) -> Script:
        return Script(
            super().script().before_loop,
            "v = beta * v + g\ntheta = theta - eta * (g + beta * v)",
            f"SGD(parameters, lr=eta, momentum={self.beta}, nesterov={bool(self.beta)})",
        )
