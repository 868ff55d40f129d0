"""What a kind of problem must define, and what it may offer. No code outside a problem's module tests its class."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from descent_explorer.engine.arrays import Array, length
from descent_explorer.engine.arrival import Readout
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.survey import grid_points
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.models import Figure, Figures, Model, Number, Seed
from descent_explorer.problems.plane import Box, Plane
from descent_explorer.problems.source import Remark, Source
from descent_explorer.text.messages import subscript

if TYPE_CHECKING:
    from descent_explorer.engine.objectives.least_squares import LeastSquares
    from descent_explorer.engine.objectives.network.objective import Network
    from descent_explorer.engine.objectives.scaling import ScalingName
    from descent_explorer.problems.data import Data

_START_SCALES = (1, 0.3, -1, -0.3, 3.5, -3.5, 0.03, 11, -11, 130, 1700)
"""Tried in turn: simple ones first, then ever smaller and larger ones, for a cost with a narrow domain."""
_NO_SLOPE = 1e-9
"""Of the usual slope: such a point is stationary but for rounding, and a run from it would show nothing."""
_SAMPLED_POINTS = {1: 81, 2: 15}
"""Along each axis, by dimension: enough for a guess, which is then tried."""
_USUAL_CURVATURE = 0.9
"""A quantile, since beside a pole the maximum is unbounded."""
_CAUTION = 4
"""Times the curvature of a cost with no minimum, so that the run shows several steps before it leaves the picture."""


class Validation(Model):
    """Rows held out of training and of the scaling statistics."""

    fraction: Annotated[Number, Field(gt=0, lt=1)] = 0.25
    """The share of the rows to hold out."""
    seed: Seed = 0
    """Seeds their choice."""


class Spec(Model):
    """A problem as a request names it."""

    @abstractmethod
    def build(self, start: Array | None, validation: Validation | None) -> "Problem": ...

    @property
    def has_large_table(self) -> bool:
        return False


class Scales(NamedTuple):
    curvature: float
    """The most that a descent from the start is likely to meet."""
    distance: float
    """How far it may have to go."""


class Typeset(TypedDict):
    latex: str
    """The cost, in TeX."""
    gradient_latex: list[str]
    """Its partial derivative by each variable."""


class FittedModel(TypedDict):
    """In the data's own units."""

    intercept: Figure
    """The constant term; null for a network."""
    coefficients: Figures
    """One for each term, in the order of `parameters`; empty for a network."""
    r2: Figure
    """R² on the training rows; null for classes."""
    rmse: Figure
    """The root-mean-square error on them; null for classes."""
    accuracy: Figure
    """Of a model of classes, on the training rows."""
    rows: int
    """How many training rows there are."""


class Problem:
    """A cost and a start. That alone gives a run, a verdict and a picture; a subclass adds what it knows."""

    data: "Data | None" = None
    """The table that it fits."""
    network: "Network | None" = None
    """Its objective, if that has layers of neurons to look into."""
    held_out_network: "Network | None" = None
    """The same, on the held-out rows."""
    open_steps: int = LIMITS.open_loop_steps
    """How long a run of no given length lasts, at most."""
    held_out_cost: Callable[[Array], Array] | None = None

    def __init__(self, objective: Objective, start: Array | None = None) -> None:
        self.objective = objective
        self.start = self.default_start() if start is None else start
        self.check_start(self.start, is_given=start is not None)

    def default_start(self) -> Array:
        """The first of some simple points where the cost is defined and has a slope."""
        objective = self.objective
        base = np.arange(1.0, objective.dimension + 1)
        patterns = [base, base[::-1], base * (-1) ** base]
        points = np.array([pattern * scale for pattern in patterns for scale in _START_SCALES])
        slopes = length(objective.gradient(points))
        defined = np.isfinite(objective.cost(points) + slopes)
        sloped = defined & (slopes > _NO_SLOPE * np.median(slopes[defined]) if defined.any() else False)
        return np.array(points[np.argmax(sloped if sloped.any() else defined)])

    def check_start(self, start: Array, is_given: bool = True) -> None:
        objective, count = self.objective, self.objective.dimension
        if len(start) != count:
            raise InputError("request.wrong_length", ("start",), name="start", given=len(start), count=count)
        if not (np.isfinite(objective.cost(start)) and np.isfinite(length(objective.gradient(start)))):
            if is_given or not objective.is_defined_everywhere:
                raise InputError("request.start_undefined", ("start",), start=start.tolist()[:5])
            raise InputError("request.out_of_range", ("problem",))

    def parameters(self, lang: str) -> list[str]:
        count = self.objective.dimension
        return ["θ"] if count == 1 else [f"θ{subscript(index + 1)}" for index in range(count)]

    def axis_names(self, lang: str) -> list[str]:
        return self.parameters(lang)

    @property
    def terrain(self) -> Objective | None:
        """The cost, if it can have any shape and is small enough to be searched for its stationary points."""
        return self.objective if self.objective.envelope is None and self.objective.dimension <= 2 else None

    def plane(self, pair: tuple[int, int] | None = None) -> Plane:
        """Where it is drawn. `pair` names two of its parameters, if it has more."""
        return Plane(self.objective, self.start, pair)

    def region(self, plane: Plane) -> Box:
        """The part of that plane where a descent from the start takes place."""
        return plane.natural_box(self.terrain)

    def scales(self) -> Scales:
        objective, start = self.objective, self.start
        if envelope := objective.envelope:
            curvature = float(np.abs(envelope.eigenvalues).max()) * (1 if envelope.has_minimum else _CAUTION)
            return Scales(curvature, float(np.nan_to_num(np.abs(objective.nearest_centre(start) - start).max())))
        box, points = self.region(self.plane()), start[None]
        if self.terrain:
            grid = grid_points(box.axes(_SAMPLED_POINTS[len(start)])).reshape(-1, len(start))
            points = np.vstack([start, grid[objective.cost(grid) <= objective.cost(start)]])
        bends = np.abs(objective.eigenvalues_at(points)).max(axis=-1)
        bends, distance = np.where(np.isfinite(bends), bends, 0), float(box.sides.max()) / 4
        # The slope keeps the first step inside the region.
        slope = float(length(objective.gradient(start)))
        return Scales(max(float(bends[0]), float(np.quantile(bends, _USUAL_CURVATURE)), 2 * slope / distance), distance)

    def varied(self, setting: str, values: Array) -> "Problem":
        """The same problem with one of its own settings changed: to another value for each run."""
        raise InputError("request.sweep_condition", ("setting",))

    def envelope_under(self, scaling: "ScalingName") -> "LeastSquares | None":
        """Its objective's envelope if its features were scaled in this way."""
        return None

    def in_data_units(self, theta: Array) -> Array | None:
        """If θ is a linear model's: the intercept, then each term's coefficient."""
        return None

    def readout(self) -> Readout | None:
        """That way back to the data's units, as a matrix."""
        dimension = self.objective.dimension
        images = self.in_data_units(np.eye(dimension + 1, dimension)) if self.data else None
        return None if images is None else Readout(images[:-1] - images[-1], images[-1])

    def fitted_model(self, theta: Array, cost: float) -> FittedModel | None:
        return None

    def score(self, theta: Array, cost: Array) -> Array | None:
        """For each θ and its cost: R² on the training rows, or a classifier's accuracy."""
        return None

    def predict(self, features: Array, theta: Array) -> Array:
        """For rows of raw features and each θ: the target in its own units, or the higher class's probability."""
        raise InputError("request.needs_rows", ("predict",), name="predict")

    def typeset(self) -> Typeset | None:
        return None

    def source(self, remark: Remark, with_hessian: bool) -> Source | None:
        return None

    def torch_source(self, remark: Remark) -> Source | None:
        return None
