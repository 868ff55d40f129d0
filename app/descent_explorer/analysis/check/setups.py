"""The cost that her program descends, under every scaling that it may have used, all as one batch."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, cast, get_args

import numpy as np

from descent_explorer.analysis.experiment import Experiment
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.objectives.design import Design
from descent_explorer.engine.objectives.scaling import Scaling, ScalingName
from descent_explorer.models import Patch, merge_patch
from descent_explorer.problems.base import Problem
from descent_explorer.problems.data import Data
from descent_explorer.problems.regression import RegressionSpec


class Units(NamedTuple):
    """Scaled = (raw − shift) / scale, with a row for each run. An intercept's column has shift 0 and scale 1."""

    shift: Array
    scale: Array
    target_shift: Array
    target_scale: Array

    def take(self, runs: Ints | list[int]) -> "Units":
        return Units(*[each.take(runs, axis=0) for each in self])

    def to_data(self, theta: Array) -> Array:
        """θ in the data's own units."""
        raw = theta * self.target_scale / self.scale
        raw[..., 0] += self.target_shift[..., 0] - np.vecdot(raw, self.shift)
        return raw

    def from_data(self, raw: Array) -> Array:
        theta = raw * self.scale
        theta[..., 0] += np.vecdot(raw, self.shift) - self.target_shift[..., 0]
        return theta / self.target_scale


class Rescaled(Objective):
    """A regression with its own scaling in each run. Scaling is a change of variables, so one objective serves all."""

    def __init__(self, standard: Objective, standard_units: Units, units: Units, penalty: Array) -> None:
        self.standard, self.units, self._standard_units, self._penalty = standard, units, standard_units, penalty
        self.dimension, self.size = standard.dimension, standard.size
        self.rows, self.row_count = self, standard.rows.row_count if standard.rows else 0
        self._spread = standard_units.scale / units.scale
        self._means = (standard_units.shift - units.shift) / units.scale

    @cached_property
    def column_means(self) -> Array:
        return np.asarray(self._means + np.eye(self.dimension)[0])

    def with_cost(self, standard: Objective) -> "Rescaled":
        return Rescaled(standard, self._standard_units, self.units, self._penalty)

    def _standardised(self, theta: Array) -> Array:
        scaled = theta * self.units.target_scale
        point = scaled * self._spread
        point[..., 0] += np.vecdot(scaled, self._means) + self.units.target_shift[..., 0]
        return point

    def _pulled_back(self, gradient: Array, theta: Array) -> Array:
        pulled = (gradient * self._spread + gradient[..., :1] * self._means) / self.units.target_scale
        return pulled + 2 * self._penalty * theta if self._penalty[-1] else pulled

    def cost(self, theta: Array) -> Array:
        fit = self.standard.cost(self._standardised(theta)) / self.units.target_scale[..., 0] ** 2
        return np.asarray(fit + np.vecdot(self._penalty * theta, theta))

    def gradient(self, theta: Array) -> Array:
        return self._pulled_back(self.standard.gradient(self._standardised(theta)), theta)

    def batch_gradient(self, theta: Array, rows: Ints) -> Array:
        assert self.standard.rows
        return self._pulled_back(self.standard.rows.batch_gradient(self._standardised(theta), rows), theta)

    def row_curvature(self) -> float:
        return np.nan


@dataclass(frozen=True)
class ScalingChoice:
    """A scaling of the features and of the target."""

    patch: Patch
    bits: float
    """How unexpected it is."""
    is_rare: bool = False


class Setup:
    """A problem that has no scaling to choose: it is as the request gives it."""

    scalings: tuple[ScalingChoice, ...] = (ScalingChoice({}, 0),)
    units: Units | None = None
    has_intercept = False
    weight = 1.0
    """The request's cost over the mean squared error."""
    lacks_sigmoid_if_linear = False
    """It was asked for as a logistic model, so that to fit a straight line instead is a slip."""

    def __init__(self, experiment: Experiment, problem: Problem) -> None:
        self.experiment, self.problem = experiment, problem
        self.objective = problem.objective
        self.dimension = problem.objective.dimension
        self.rows = problem.objective.rows.row_count if problem.objective.rows else 0
        self.losses: dict[str, float] = {"": 1.0}
        """The cost under each convention, as a multiple of the request's, which comes first."""

    @property
    def usual_scalings(self) -> Ints:
        return np.flatnonzero([not scaling.is_rare for scaling in self.scalings])

    def under(self, scalings: Ints) -> Objective:
        """The cost of one run for each of these scalings."""
        return self.objective

    @cached_property
    def curvatures(self) -> Array:
        """The largest, in each scaling."""
        return np.array([self.problem.scales().curvature or 1.0])

    def as_requested(self, theta: Array, scaling: int) -> Array:
        """The same model, as a θ of the request's own problem."""
        return theta

    def is_centred(self, scaling: int) -> bool:
        """Whether it has features, and each has a mean of zero in this scaling."""
        return False


class RegressionSetup(Setup):
    """A linear or logistic model, in all the usual scalings. The request's is the first."""

    units: Units

    def __init__(self, experiment: Experiment, problem: Problem, data: Data, model: str) -> None:
        super().__init__(experiment, problem)
        spec = cast(RegressionSpec, data.spec)
        standard = {"scaling": "standard", "target_scaling": "none", "ridge": 0, "model": model}
        self.objective = merge_patch(experiment, {"problem": standard}).build().objective
        self.has_intercept = spec.intercept
        is_linear, is_other_model = model == "linear", data.has_classes != (model == "logistic")
        self.lacks_sigmoid_if_linear = data.has_classes
        weights = {"mse": 1, "half_mse": 0.5, "sse": self.rows, "half_sse": self.rows / 2}
        self.weight = weights[spec.loss] if is_linear else 1
        if is_linear:
            self.losses = {loss: weights[loss] / self.weight for loss in (spec.loss, *weights)}
        else:
            self.losses = {"": 1.0, "summed": self.rows}
        self._penalty = data.design.penalised * self.weight * spec.ridge / self.rows
        self._standard_units = _units(data.design, "standard", "none", None)

        given = (spec.scaling, spec.target_scaling if is_linear else "none", spec.divisor)
        distinct: dict[bytes, tuple[ScalingChoice, Units]] = {}
        for scaling, target, divisor in (given, *_scalings(data.design, is_linear)):
            units = _units(data.design, scaling, target, divisor)
            is_rare = target not in ("none", scaling) and bool(distinct)
            # The request's scaling is free. About one program in eight has each usual one, and fewer have the others.
            bits = 0 if not distinct else 8 if is_rare else 6 if divisor else 3
            patch = {"scaling": scaling, "target_scaling": target, "divisor": divisor}
            choice = ScalingChoice(patch | ({"model": model} if is_other_model else {}), bits, is_rare)
            distinct.setdefault(np.hstack(units).tobytes(), (choice, units))
        self.scalings = tuple(scaling for scaling, _ in distinct.values())
        self.units = Units(*map(np.vstack, zip(*(units for _, units in distinct.values()), strict=True)))

    def under(self, scalings: Ints) -> Rescaled:
        return Rescaled(self.objective, self._standard_units, self.units.take(scalings), self._penalty)

    @cached_property
    def curvatures(self) -> Array:
        envelope = self.under(np.arange(len(self.scalings))).with_cost(self.objective.envelope or self.objective)
        axes = np.eye(self.dimension)[:, None, :]
        hessians = np.nan_to_num((envelope.gradient(axes) - envelope.gradient(0 * axes)).swapaxes(0, 1))
        return np.clip(np.linalg.eigvalsh(hessians)[:, -1], 1e-200, 1e200)

    def as_requested(self, theta: Array, scaling: int) -> Array:
        return self.units.take([0]).from_data(self.units.take([scaling]).to_data(theta)) if scaling else theta

    def is_centred(self, scaling: int) -> bool:
        return np.allclose(self.under(np.array([scaling])).column_means[:, 1:], 0)


def setups_of(experiment: Experiment, problem: Problem) -> list[Setup]:
    """The likeliest first."""
    data = problem.data
    if data is None or problem.in_data_units(problem.start) is None:
        return [Setup(experiment, problem)]
    models = ["logistic" if data.has_classes else "linear"]
    if not data.has_classes and np.array_equal(np.unique(data.design.table.targets), [0, 1]):
        models.insert(int(cast(RegressionSpec, data.spec).model is not None), "logistic")
    return [RegressionSetup(experiment, problem, data, model) for model in models]


def _scalings(design: Design, may_scale_target: bool) -> list[tuple[ScalingName, ScalingName, float | None]]:
    names: list[ScalingName] = [name for name in get_args(ScalingName) if name != "divide"]
    targets: list[ScalingName] = names if may_scale_target else ["none"]
    columns = design.table.columns
    digits = int(np.log10(max(np.abs([columns.low, columns.high]).max(), 1)))
    # Kilometres in thousands, or in a unit that brings them near 1.
    divisors = [10.0**power for power in sorted({min(digits, 3), digits, digits + 1}) if 0 < power < 20]
    divided: list[ScalingName] = ["none", "divide"] if may_scale_target else ["none"]
    pairs = sorted(product(names, targets), key=lambda pair: pair[1] not in ("none", pair[0]))
    return [*((*pair, None) for pair in pairs), *(("divide", *each) for each in product(divided, divisors))]


def _units(design: Design, scaling: ScalingName, target_scaling: ScalingName, divisor: float | None) -> Units:
    features = Scaling.fit(scaling, design.table.columns, divisor, design.intercept)
    target = Scaling.fit(target_scaling, design.table.target_column, divisor, design.intercept)
    first = int(design.intercept)
    shift, scale = np.pad(features.shift, (first, 0)), np.pad(features.scale, (first, 0), constant_values=1)
    return Units(shift[None], scale[None], target.shift[None], target.scale[None])
