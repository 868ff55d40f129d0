"""The sound ways to take a step: the engine's own, and the other forms in which they have been published."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from descent_explorer.analysis.experiment import Optimizer
from descent_explorer.engine.arrays import Array, length
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.engine.optimizers.base import Hyperparameters, Method, Rule, Stateless
from descent_explorer.engine.optimizers.linear import Momentum, Motion
from descent_explorer.engine.schedules import ScheduleName
from descent_explorer.engine.theory import Scalars

EpsPlace = Literal["after_root", "under_root", "before_correction"]
BiasCorrection = Literal["each_step", "first_step", "none"]


class Knob(NamedTuple):
    """A number that a program chooses, beside η and the start."""

    name: str
    usual: tuple[float, ...]
    low: float
    high: float


@dataclass(frozen=True)
class RuleVariant:
    name: str
    method: str
    """The explorer's nearest."""
    build: Callable[[Objective, Array], Method]
    """From the cost and each run's knob."""
    bits: float
    """How unexpected it is."""
    knob: Knob | None = None
    is_linear: bool = False
    """Each step is the same linear map of θ, the gradient and the rule's state."""
    has_memory: bool = True
    is_refinement: bool = False
    """It differs so little from its method's usual form that it is only tried where that one comes close."""
    cause: Literal["no_bias_correction"] | None = None

    @property
    def is_in_explorer(self) -> bool:
        return self.name in ("given", self.method, "ridge", *get_args(ScheduleName))

    @property
    def searches(self) -> bool:
        """It looks at the cost itself to choose its step."""
        return not METHODS[self.method].takes_batches

    @property
    def is_adaptive(self) -> bool:
        """Its steps are about η long, whatever the gradient's size."""
        return "eps" in METHODS[self.method].settings


class LookAhead(Momentum):
    """Nesterov's method as Sutskever et al. (2013) write it: the gradient is taken where the velocity leads."""

    def update(self, state: Motion, theta: Array, gradient: Array, rate: Scalars) -> tuple[Motion, Array]:
        ahead = theta - rate * self.hyper.momentum * state.velocity
        return super().update(state, theta, self.objective.gradient(ahead), rate)


class Extrapolation(NamedTuple):
    move: Scalars = 0.0
    done: int = 0


class GrowingMomentum(Rule[Extrapolation]):
    """Nesterov's method with the momentum (k − 1)/(k + 2)."""

    def init(self) -> Extrapolation:
        return Extrapolation()

    def update(self, state: Extrapolation, theta: Array, gradient: Array, rate: Scalars) -> tuple[Extrapolation, Array]:
        ahead = theta + max(state.done - 1, 0) / (state.done + 2) * state.move
        moved = ahead - rate * self.objective.gradient(ahead)
        return Extrapolation(moved - theta, state.done + 1), moved


class Averages(NamedTuple):
    mean: Scalars = 0.0
    square: Scalars = 0.0
    done: int = 0


@dataclass
class Averaging(Rule[Averages]):
    """Adam and RMSprop, with ε and the correction for bias wherever a textbook or a library puts them."""

    objective: Objective
    first: Scalars
    second: Scalars
    eps: float
    eps_place: EpsPlace = "after_root"
    correction: BiasCorrection = "each_step"

    def init(self) -> Averages:
        return Averages()

    def update(self, state: Averages, theta: Array, gradient: Array, rate: Scalars) -> tuple[Averages, Array]:
        mean = self.first * state.mean + (1 - self.first) * gradient
        square = self.second * state.square + (1 - self.second) * gradient**2
        power = {"each_step": state.done + 1, "first_step": 1, "none": np.inf}[self.correction]
        weight, square_weight = 1 - self.first**power, 1 - self.second**power
        if self.eps_place == "under_root":
            size = np.sqrt(square / square_weight + self.eps)
        else:
            eps = self.eps / np.sqrt(square_weight) if self.eps_place == "before_correction" else self.eps
            size = np.sqrt(square / square_weight) + eps
        return Averages(mean, square, state.done + 1), theta - rate * mean / weight / size


@dataclass
class Decaying(Rule[int]):
    """Plain descent with a schedule whose constant differs from run to run."""

    objective: Objective
    share: Callable[[int], Scalars]

    def init(self) -> int:
        return 0

    def update(self, state: int, theta: Array, gradient: Array, rate: Scalars) -> tuple[int, Array]:
        return state + 1, theta - rate * self.share(state) * gradient


@dataclass
class Adjusting(Stateless):
    """Plain descent on a gradient that is first penalised or clipped."""

    objective: Objective
    adjusted: Callable[[Array, Array], Array]

    def update(self, state: None, theta: Array, gradient: Array, rate: Scalars) -> tuple[None, Array]:
        return None, theta - rate * self.adjusted(theta, gradient)


def given_variant(optimizer: Optimizer) -> RuleVariant:
    hyper = Hyperparameters(optimizer.momentum, optimizer.betas, optimizer.alpha, optimizer.eps)
    rule = optimizer.rule
    return RuleVariant(
        "given",
        optimizer.method,
        lambda objective, _: rule(objective, hyper),
        bits=0,
        is_linear=rule.theory is not None,
        has_memory=bool(rule.settings),
    )


def _engine(method: str, bits: float, knob: Knob | None = None) -> RuleVariant:
    def build(objective: Objective, value: Array) -> Method:
        chosen: dict[str, Any] = {knob.name: value} if knob else {}
        return METHODS[method](objective, Hyperparameters(**chosen))

    return replace(given_variant(Optimizer(method=method)), name=method, build=build, bits=bits, knob=knob)


def _form_of(base: RuleVariant, name: str, build: Callable[[Objective, Array], Method], **changes: Any) -> RuleVariant:
    return replace(replace(base, name=name, build=build, bits=base.bits + 2, is_refinement=True), **changes)


def _adam(
    name: str, eps: float, place: EpsPlace, correction: BiasCorrection = "each_step", **changes: Any
) -> RuleVariant:
    return _form_of(ADAM, name, lambda cost, _: Averaging(cost, 0.9, 0.999, eps, place, correction), **changes)


def _rmsprop_under_root(eps: float) -> RuleVariant:
    return _form_of(RMSPROP, "under_root", lambda cost, alpha: Averaging(cost, 0, alpha, eps, "under_root", "none"))


def _schedule(name: str, knob: Knob, share: Callable[[Array, int], Scalars]) -> RuleVariant:
    return RuleVariant(name, "gd", lambda cost, value: Decaying(cost, partial(share, value)), 6, knob)


def _adjusted(name: str, knob: Knob, adjust: Callable[..., Array], is_linear: bool = False) -> RuleVariant:
    """`adjust` takes the knob, θ and the gradient."""
    plain = RuleVariant(name, "gd", lambda cost, value: Adjusting(cost, partial(adjust, value)), 7, knob)
    return replace(plain, is_linear=is_linear, has_memory=False)


def _slopes(values: Array) -> Array:
    return values * (np.arange(values.shape[-1]) > 0)


_BETA = Knob("momentum", (0.9, 0.5, 0.8, 0.95, 0.99, 0.7), 0.02, 0.995)
_FIRST_BETA = Knob("first_beta", (0.8, 0.5, 0.95), 0.02, 0.995)
_SECOND_BETA = Knob("second_beta", (0.99, 0.95), 0.5, 0.998)
_BOUND = Knob("bound", (1, 5, 0.5, 10), 1e-3, 1e4)
_PULL = Knob("ridge", (0.1, 0.01, 1), 1e-6, 20)

PLAIN = _engine("gd", 1)
MOMENTUM = _engine("momentum", 3, _BETA)
ADAM = _engine("adam", 3)
RMSPROP = _engine("rmsprop", 4, Knob("alpha", (0.99, 0.9), 0.3, 0.9999))
ADAGRAD = _engine("adagrad", 4)
SEARCHING = (_engine("newton", 5), _engine("line_search", 5))
PENALISED = (
    _adjusted("ridge", _PULL, lambda pull, theta, gradient: gradient + pull * _slopes(theta), is_linear=True),
    _adjusted("lasso", _PULL, lambda pull, theta, gradient: gradient + pull * _slopes(np.sign(theta))),
)
COMMON = (
    ADAM,
    _adam("adam_keras", 1e-7, "before_correction"),
    _adam("adam_keras", 1e-8, "before_correction"),
    _adam("under_root", 1e-8, "under_root"),
    RMSPROP,
    *map(_rmsprop_under_root, (1e-8, 1e-7, 1e-6)),
    ADAGRAD,
    _engine("nesterov", 4, _BETA),
)
OTHERS = (
    RuleVariant("look_ahead", "nesterov", lambda cost, beta: LookAhead(cost, Hyperparameters(beta)), 5, _BETA, True),
    _schedule("inverse", Knob("decay", (0.01, 0.1, 1), 1e-6, 10), lambda decay, k: 1 / (1 + decay * k)),
    _schedule("exponential", Knob("factor", (0.99, 0.9, 0.999), 0.3, 0.99999), lambda factor, k: factor**k),
    _schedule("power", Knob("decay", (0.5, 1), 0.1, 1), lambda power, k: (k + 1) ** -power),
    _adam("adam", 1e-8, "after_root", "none", is_refinement=False, cause="no_bias_correction"),
    _adam("adam", 1e-8, "after_root", "first_step", is_refinement=False, cause="no_bias_correction"),
    _form_of(ADAM, "adam", lambda cost, second: Averaging(cost, 0.9, second, 1e-8), knob=_SECOND_BETA),
    _form_of(ADAM, "adam", lambda cost, first: Averaging(cost, first, 0.999, 1e-8), knob=_FIRST_BETA),
    _adjusted("weight_decay", _PULL, lambda pull, theta, gradient: gradient + pull * theta, is_linear=True),
    _adjusted("clipped", _BOUND, lambda bound, _, gradient: np.clip(gradient, -bound, bound)),
    _adjusted("clipped", _BOUND, lambda bound, _, slope: slope / np.maximum(length(slope)[..., None] / bound, 1)),
    RuleVariant("growing", "nesterov", lambda cost, _: GrowingMomentum(cost, Hyperparameters()), 7),
)
