"""The rules that give each coordinate its own step."""

from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.optimizers.base import Edge, Rule, Script, StepParts
from descent_explorer.engine.theory import Scalars


class Squares(NamedTuple):
    total: Scalars = 0.0


class Adagrad(Rule[Squares]):
    """Duchi, Hazan and Singer (2011)."""

    settings: ClassVar[tuple[str, ...]] = ("eps",)
    fades: ClassVar[bool] = True
    latex: ClassVar[tuple[str, ...]] = (
        r"s \leftarrow s + (\nabla J)^2",
        r"\theta \leftarrow \theta - \eta\,\frac{\nabla J}{\sqrt{s} + \varepsilon}",
    )
    _usual_eps = 1e-10

    @cached_property
    def _eps(self) -> float:
        return self.hyper.eps or self._usual_eps

    @property
    def resting_limit(self) -> Scalars:
        return np.inf

    def safe_rate(self, curvature: float, distance: float) -> float:
        """Its steps soon shrink, so the first may be long."""
        return distance / 2

    def edge(self, state: Squares) -> Edge:
        return Edge(2, np.sqrt(state.total) + self._eps)

    def init(self) -> Squares:
        return Squares()

    def update(self, state: Squares, theta: Array, gradient: Array, rate: Scalars) -> tuple[Squares, Array]:
        squares = state.total + gradient * gradient
        return Squares(squares), theta - rate * gradient / (np.sqrt(squares) + self._eps)

    def parts(self, before: Squares, after: Squares, gradient: Array, rate: Scalars) -> StepParts:
        scales = np.asarray(rate / (np.sqrt(after.total) + self._eps))
        return StepParts(-scales * gradient, scales=scales)

    def script(self) -> Script:
        return Script(
            f"eps, s = {self._eps}, 0",
            "s = s + g**2\ntheta = theta - eta * g / (np.sqrt(s) + eps)",
            f"Adagrad(parameters, lr=eta, eps={self._eps})",
        )


class RMSprop(Adagrad):
    """Tieleman and Hinton (2012)."""

    settings = ("alpha", "eps")
    fades = False
    latex = (r"s \leftarrow \alpha s + (1 - \alpha)(\nabla J)^2", Adagrad.latex[1])
    _usual_eps = 1e-8

    @property
    def resting_limit(self) -> Scalars:
        """Near a minimum it forgets the large gradients, and its step grows towards η/ε."""
        return 2 * self._eps

    def safe_rate(self, curvature: float, distance: float) -> float:
        """It jitters by about η for ever, so η is a small share of the way."""
        return distance / 100

    def update(self, state: Squares, theta: Array, gradient: Array, rate: Scalars) -> tuple[Squares, Array]:
        squares = self.hyper.alpha * state.total + (1 - self.hyper.alpha) * gradient * gradient
        return Squares(squares), theta - rate * gradient / (np.sqrt(squares) + self._eps)

    def script(self) -> Script:
        return Script(
            f"alpha, eps, s = {self.hyper.alpha}, {self._eps}, 0",
            "s = alpha * s + (1 - alpha) * g**2\ntheta = theta - eta * g / (np.sqrt(s) + eps)",
            f"RMSprop(parameters, lr=eta, alpha={self.hyper.alpha}, eps={self._eps})",
        )


class Moments(NamedTuple):
    """A weighted sum over the sum of its weights is Adam's bias-corrected mean, in fewer array operations."""

    total: Scalars = 0.0
    size: Scalars = 0.0
    """The root of the weighted sum of squares."""
    weight: float = 0.0
    square_weight: float = 0.0


class Adam(Rule[Moments]):
    """Kingma and Ba (2015)."""

    settings: ClassVar[tuple[str, ...]] = ("betas", "eps")
    bursts = True
    latex: ClassVar[tuple[str, ...]] = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1)\nabla J",
        r"s \leftarrow \beta_2 s + (1 - \beta_2)(\nabla J)^2",
        r"\theta \leftarrow \theta - \eta\,\frac{m / (1 - \beta_1^k)}{\sqrt{s / (1 - \beta_2^k)} + \varepsilon}",
    )

    @cached_property
    def _eps(self) -> float:
        return self.hyper.eps or 1e-8

    @property
    def resting_limit(self) -> Scalars:
        """It forgets too, but so slowly that it is thrown out only in rare bursts, after each of which it returns."""
        return np.inf

    def safe_rate(self, curvature: float, distance: float) -> float:
        """It moves about η a step, and overshoots by several of them."""
        return distance / 20

    def edge(self, state: Moments) -> Edge:
        """It is a heavy ball with a step of η/weight, so the limit tends to 38 (Cohen et al., 2022)."""
        return Edge(2 * (1 + self.hyper.betas[0]) * state.weight, state.size / np.sqrt(state.square_weight) + self._eps)

    def init(self) -> Moments:
        return Moments()

    @cached_property
    def _decays(self) -> tuple[Array, Array]:
        """As arrays, by which NumPy multiplies in two thirds of the time that it takes with a float."""
        return np.array(self.hyper.betas[0]), np.array(self.hyper.betas[1] ** 0.5)

    def update(self, state: Moments, theta: Array, gradient: Array, rate: Scalars) -> tuple[Moments, Array]:
        (first, second), decays = self.hyper.betas, self._decays
        total, size = decays[0] * state.total + gradient, np.hypot(decays[1] * state.size, gradient)
        weight, square_weight = first * state.weight + 1, second * state.square_weight + 1
        root = square_weight**0.5
        step = total / (size + self._eps * root) * (rate * root / weight)
        return Moments(total, size, weight, square_weight), theta - step

    def parts(self, before: Moments, after: Moments, gradient: Array, rate: Scalars) -> StepParts:
        scales = np.asarray(rate / (after.size / after.square_weight**0.5 + self._eps))
        return StepParts(-scales * gradient / after.weight, -scales * (after.total - gradient) / after.weight, scales)

    def script(self) -> Script:
        return Script(
            f"beta1, beta2 = {self.hyper.betas}\neps, m, s = {self._eps}, 0, 0",
            (
                "m = beta1 * m + (1 - beta1) * g\n"
                "s = beta2 * s + (1 - beta2) * g**2\n"
                "m_hat, s_hat = m / (1 - beta1 ** (k + 1)), s / (1 - beta2 ** (k + 1))\n"
                "theta = theta - eta * m_hat / (np.sqrt(s_hat) + eps)"
            ),
            f"Adam(parameters, lr=eta, betas={self.hyper.betas}, eps={self._eps})",
        )


class AdamW(Adam):
    """Adam, with θ shrunk apart from the gradient (Loshchilov and Hutter, 2019)."""

    settings = (*Adam.settings, "weight_decay")
    latex = (r"\theta \leftarrow (1 - \eta\,\omega)\,\theta", *Adam.latex)

    @property
    def reach(self) -> float:
        """Adam's step is about η at most, and the shrinking takes back η·ω·θ."""
        return 1 / self.hyper.weight_decay if self.hyper.weight_decay else np.inf

    def update(self, state: Moments, theta: Array, gradient: Array, rate: Scalars) -> tuple[Moments, Array]:
        return super().update(state, theta * (1 - rate * self.hyper.weight_decay), gradient, rate)

    def script(self) -> Script:
        adam, decay = super().script(), self.hyper.weight_decay
        return Script(
            f"{adam.before_loop}\nweight_decay = {decay}",
            f"theta = theta * (1 - eta * weight_decay)\n{adam.step}",
            f"AdamW(parameters, lr=eta, betas={self.hyper.betas}, eps={self._eps}, weight_decay={decay})",
        )
