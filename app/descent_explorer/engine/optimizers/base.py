"""What an update rule must define, and what it may declare."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.theory import PlainTheory, Scalars

State = TypeVar("State")


@dataclass(frozen=True)
class Hyperparameters:
    momentum: Scalars = 0.9
    betas: tuple[float, float] = (0.9, 0.999)
    alpha: float = 0.99
    eps: float | None = None
    weight_decay: float = 0.01


class Script(NamedTuple):
    """A rule as NumPy source."""

    before_loop: str
    step: str
    """The lines of step `k`, which know its gradient `g` and `eta`."""
    torch: str | None = None
    """The same rule from `torch.optim`, which knows `parameters` and `eta`."""


class Edge(NamedTuple):
    """A rule is stable while η times the largest curvature stays under `limit`."""

    limit: float
    divisors: Scalars | None = None
    """What it divides each coordinate's step by. The curvature is then that of the Hessian divided likewise."""


class StepParts(NamedTuple):
    """A step is `pull` + `momentum`."""

    pull: Array
    """What this step's gradient adds."""
    momentum: Array | None = None
    """What is carried over from earlier steps."""
    scales: Array | None = None
    """Each coordinate's own step size, in a rule that has them."""


class Rule(ABC, Generic[State]):
    """A pure `init` and `update` over points of shape (..., dimension). The state is a named tuple, or None."""

    settings: ClassVar[tuple[str, ...]] = ()
    """The hyperparameters that it reads."""
    theory: ClassVar[PlainTheory | None] = None
    """For a rule that is linear in the gradient: its exact fate on a quadratic cost."""
    is_plain: ClassVar[bool] = False
    """The step is −η∇J and nothing else, which has a closed form on a quadratic cost."""
    is_scale_free: ClassVar[bool] = False
    """It divides by the curvature, so a narrow valley does not slow it, and any stationary point draws it."""
    chooses_rate: ClassVar[bool] = False
    """It follows the gradient as far as it sees fit, and η is at most where its search begins."""
    fades: ClassVar[bool] = False
    """Its steps shrink of their own accord, as under a schedule, for as long as the gradient does not."""
    bursts: ClassVar[bool] = False
    """Long after it has arrived, it is thrown out of the minimum now and then, and returns."""
    takes_batches: ClassVar[bool] = True
    latex: ClassVar[tuple[str, ...]] = ()

    def __init__(self, objective: Objective, hyper: Hyperparameters) -> None:
        self.objective = objective
        self.hyper = hyper

    @property
    def beta(self) -> Scalars:
        return self.hyper.momentum if "momentum" in self.settings else 0.0

    @property
    def extra_evaluations(self) -> int:
        """About how many more times than once a step evaluates the cost or its gradient."""
        return 0

    @property
    def reads_rate(self) -> bool:
        """If not, no schedule can change its run."""
        return True

    @property
    def resting_limit(self) -> Scalars:
        """The ηλ under which it is known to come to rest at a smooth minimum of curvature λ. NaN if unknown."""
        return self.theory.limit(self.beta) if self.theory else np.nan

    @property
    def has_known_limit(self) -> bool:
        return not np.isnan(self.resting_limit).any()

    @property
    def reach(self) -> float:
        """The largest size at which it can hold a coordinate."""
        return np.inf

    def cannot_reach(self, points: Array) -> Mask:
        return np.asarray(np.abs(points).max(axis=-1) > self.reach)

    def only(self, runs: Ints) -> Self:
        """The rule for some of a batch's runs, which may differ in their β or their cost."""
        some, momentum = copy(self), self.hyper.momentum
        some.objective = self.objective.only(runs)
        if isinstance(momentum, np.ndarray):
            some.hyper = replace(self.hyper, momentum=momentum[runs] if len(runs) > 1 else momentum[runs].item())
        return some

    def safe_rate(self, curvature: float, distance: float) -> float:
        """A step for a cost of at most this curvature, whose minimum is about this far."""
        return 1 / curvature

    def edge(self, state: State) -> Edge | None:
        """For a single run in this state. None if no curvature is too much for it."""
        return Edge(float(self.theory.limit(self.beta))) if self.theory else None

    @abstractmethod
    def init(self) -> State: ...

    @abstractmethod
    def update(self, state: State, theta: Array, gradient: Array, rate: Scalars) -> tuple[State, Array]: ...

    def parts(self, before: State, after: State, gradient: Array, rate: Scalars) -> StepParts | None:
        """Of the step that `update` took between these two states; None if it has only one."""
        return None

    def script(self) -> Script | None:
        return None


class Stateless(Rule[None]):
    def init(self) -> None:
        return None


Method = Rule[Any]
