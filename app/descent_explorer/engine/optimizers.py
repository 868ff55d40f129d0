"""Update rules. To add one, write its class here and list it in METHODS."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from descent_explorer import work
from descent_explorer.engine.arrays import Array, length
from descent_explorer.engine.objectives.base import Objective, evaluation_work
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.stationary import newton_step
from descent_explorer.engine.theory import MomentumTheory, NesterovTheory, PlainTheory, Scalars

State = tuple[Scalars, ...]


@dataclass(frozen=True)
class Hyperparameters:
    momentum: Scalars = 0.9
    betas: tuple[float, float] = (0.9, 0.999)
    alpha: float = 0.99
    eps: float | None = None


class Method:
    """θ ← θ − η∇J, and the base of the others: a pure `init` and `update` over points of shape (..., dimension)."""

    settings: ClassVar[tuple[str, ...]] = ()
    theory: ClassVar[PlainTheory | None] = PlainTheory()
    takes_batches: ClassVar[bool] = True
    latex: ClassVar[tuple[str, ...]] = (r"\theta \leftarrow \theta - \eta\,\nabla J",)

    def __init__(self, objective: Objective, hyper: Hyperparameters) -> None:
        self.objective = objective
        self.hyper = hyper

    @property
    def beta(self) -> Scalars:
        return self.hyper.momentum if "momentum" in self.settings else 0.0

    def safe_rate(self, curvature: float, distance: float) -> float:
        """A step for a cost of at most this curvature, whose minimum is about this far."""
        return 1 / curvature

    def extra_work(self) -> float:
        """About how much work `update` declares, beyond a plain step, in one run."""
        return 0.0

    def init(self) -> State:
        return ()

    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]:
        return state, theta - rate * gradient

    def numpy(self) -> tuple[str, str]:
        """For an exported script: the lines before the loop, and those of step `k`, with its gradient `g` and `eta`."""
        return "", "theta = theta - eta * g"


class Momentum(Method):
    """The heavy ball (Polyak, 1964)."""

    settings = ("momentum",)
    theory: ClassVar[PlainTheory] = MomentumTheory()
    latex = (r"v \leftarrow \beta v + \nabla J", r"\theta \leftarrow \theta - \eta\,v")

    def safe_rate(self, curvature: float, distance: float) -> float:
        return min(1, 3 * (1 - float(np.max(self.beta)))) / curvature

    def init(self) -> State:
        return (0.0,)

    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]:
        velocity = self.hyper.momentum * state[0] + gradient
        return (velocity,), theta - rate * velocity

    def numpy(self) -> tuple[str, str]:
        return f"beta, v = {self.beta}, 0", "v = beta * v + g\ntheta = theta - eta * v"


class Nesterov(Momentum):
    """Nesterov (1983), in the form of Sutskever et al. (2013) that `torch.optim` uses."""

    theory = NesterovTheory()
    latex = (r"v \leftarrow \beta v + \nabla J", r"\theta \leftarrow \theta - \eta\,(\nabla J + \beta v)")

    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]:
        velocity = self.hyper.momentum * state[0] + gradient
        return (velocity,), theta - rate * (gradient + self.hyper.momentum * velocity)

    def numpy(self) -> tuple[str, str]:
        return super().numpy()[0], "v = beta * v + g\ntheta = theta - eta * (g + beta * v)"


class Adagrad(Method):
    """Duchi, Hazan and Singer (2011)."""

    settings: ClassVar[tuple[str, ...]] = ("eps",)
    theory = None
    latex: ClassVar[tuple[str, ...]] = (
        r"s \leftarrow s + (\nabla J)^2",
        r"\theta \leftarrow \theta - \eta\,\frac{\nabla J}{\sqrt{s} + \varepsilon}",
    )

    def safe_rate(self, curvature: float, distance: float) -> float:
        return distance / 2

    def init(self) -> State:
        return (0.0,)

    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]:
        squares = state[0] + gradient * gradient
        return (squares,), theta - rate * gradient / (np.sqrt(squares) + (self.hyper.eps or 1e-10))

    def numpy(self) -> tuple[str, str]:
        return f"eps, s = {self.hyper.eps or 1e-10}, 0", "s = s + g**2\ntheta = theta - eta * g / (np.sqrt(s) + eps)"


class RMSprop(Adagrad):
    """Tieleman and Hinton (2012)."""

    settings = ("alpha", "eps")
    latex = (r"s \leftarrow \alpha s + (1 - \alpha)(\nabla J)^2", Adagrad.latex[1])

    def safe_rate(self, curvature: float, distance: float) -> float:
        return distance / 100

    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]:
        squares = self.hyper.alpha * state[0] + (1 - self.hyper.alpha) * gradient * gradient
        return (squares,), theta - rate * gradient / (np.sqrt(squares) + (self.hyper.eps or 1e-8))

    def numpy(self) -> tuple[str, str]:
        return (
            f"alpha, eps, s = {self.hyper.alpha}, {self.hyper.eps or 1e-8}, 0",
            "s = alpha * s + (1 - alpha) * g**2\ntheta = theta - eta * g / (np.sqrt(s) + eps)",
        )


class Adam(Method):
    """Kingma and Ba (2015)."""

    settings = ("betas", "eps")
    theory = None
    latex = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1)\nabla J",
        r"s \leftarrow \beta_2 s + (1 - \beta_2)(\nabla J)^2",
        r"\theta \leftarrow \theta - \eta\,\frac{m / (1 - \beta_1^k)}{\sqrt{s / (1 - \beta_2^k)} + \varepsilon}",
    )

    def safe_rate(self, curvature: float, distance: float) -> float:
        return distance / 20

    def init(self) -> State:
        return 0.0, 0.0, 0.0, 0.0

    @cached_property
    def _decays(self) -> tuple[Array, Array]:
        """As arrays, by which NumPy multiplies in two thirds of the time that it takes with a float."""
        return np.array(self.hyper.betas[0]), np.array(self.hyper.betas[1] ** 0.5)

    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]:
        # Weighted sums over the sum of their weights equal the bias-corrected means, in fewer array operations.
        # Of the squares, only the root is kept.
        (first, second), decays = self.hyper.betas, self._decays
        total, size = decays[0] * state[0] + gradient, np.hypot(decays[1] * state[1], gradient)
        weight, square_weight = first * state[2] + 1, second * state[3] + 1
        root = square_weight**0.5
        step = total / (size + (self.hyper.eps or 1e-8) * root) * (rate * root / weight)
        return (total, size, weight, square_weight), theta - step

    def numpy(self) -> tuple[str, str]:
        return f"beta1, beta2 = {self.hyper.betas}\neps, m, s = {self.hyper.eps or 1e-8}, 0, 0", (
            "m = beta1 * m + (1 - beta1) * g\n"
            "s = beta2 * s + (1 - beta2) * g**2\n"
            "m_hat, s_hat = m / (1 - beta1 ** (k + 1)), s / (1 - beta2 ** (k + 1))\n"
            "theta = theta - eta * m_hat / (np.sqrt(s_hat) + eps)"
        )


class Newton(Method):
    """To the stationary point of the local quadratic, whatever its kind; flat directions are left alone."""

    theory = None
    takes_batches = False
    latex: ClassVar[tuple[str, ...]] = (r"\theta \leftarrow \theta - \eta\,H^{-1}\nabla J",)

    def safe_rate(self, curvature: float, distance: float) -> float:
        return 1.0

    def extra_work(self) -> float:
        return 100 + (4 + self.objective.dimension) * evaluation_work(self.objective, 1)

    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]:
        return state, theta - rate * newton_step(self.objective, theta, gradient)[0]

    def numpy(self) -> tuple[str, str]:
        return "", "theta = theta - eta * np.linalg.pinv(hessian(theta)) @ g"


class LineSearch(Method):
    """Exact on a convex quadratic. Elsewhere, η is halved until the cost falls enough (Armijo, 1966)."""

    theory = None
    takes_batches = False
    latex = (r"\eta^\star \approx \arg\min_t J(\theta - t\,\nabla J)", r"\theta \leftarrow \theta - \eta^\star\nabla J")

    def safe_rate(self, curvature: float, distance: float) -> float:
        return max(1.0, 8 / curvature)

    def extra_work(self) -> float:
        return 30 if isinstance(self.objective, Quadratic) else 12 * (15 + evaluation_work(self.objective, 1))

    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]:
        slope = length(gradient)[..., None]
        if isinstance(self.objective, Quadratic) and self.objective.has_minimum:
            work.spend(25)
            direction = gradient @ self.objective.vectors / slope
            curvature = (self.objective.eigenvalues * direction**2).sum(axis=-1, keepdims=True)
            return state, theta - np.where(curvature > 0, gradient / curvature, 0)
        cost = self.objective.cost(theta)[..., None]
        pending = np.isfinite(cost * slope)
        for _ in range(100):
            work.spend(15 + evaluation_work(self.objective, cost.size))
            pending &= ~(self.objective.cost(theta - rate * gradient)[..., None] <= cost - 0.25 * rate * slope * slope)
            if not pending.any():
                break
            rate = np.where(pending, rate / 2, rate)
        return state, theta - rate * gradient

    def numpy(self) -> tuple[str, str]:
        if isinstance(self.objective, Quadratic) and self.objective.has_minimum:
            return (
                "",
                "curvature = g @ hessian(theta) @ g\nif curvature > 0:\n    theta = theta - g @ g / curvature * g",
            )
        return "", (
            "t = eta\n"
            "for _ in range(100):\n"
            "    if cost(theta - t * g) <= cost(theta) - t * (g @ g) / 4:\n"
            "        break\n"
            "    t = t / 2\n"
            "theta = theta - t * g"
        )


METHODS: dict[str, type[Method]] = {
    "gd": Method,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": Adagrad,
    "rmsprop": RMSprop,
    "adam": Adam,
    "newton": Newton,
    "line_search": LineSearch,
}
