"""The body of each endpoint, where it is more than an experiment."""

from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from descent_explorer.analysis.experiment import Experiment, Setting
from descent_explorer.engine.arrays import ROUNDING
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.models import Model, Number, Vector, merge_patch
from descent_explorer.problems.plane import LEAST_SIDE, Box

GridSize = Annotated[int, Field(ge=8, le=LIMITS.grid_size)]
_Bound = Annotated[Number, Field(ge=-1e150, le=1e150)]


class Window(Model):
    """A rectangle of the drawing plane. `y` is left out for one parameter."""

    x: tuple[_Bound, _Bound]
    """From and to, along the first axis."""
    y: tuple[_Bound, _Bound] | None = None
    """From and to, along the second."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        for name, (low, high) in (("x", self.x), ("y", self.y or self.x)):
            if high - low <= max(ROUNDING * abs(high), LEAST_SIDE):
                raise InputError("request.empty_window", (name,))
        return self

    def box(self, dimension: int) -> Box | None:
        """None if it lacks an axis that the plane has."""
        ranges = [self.x] if dimension == 1 else [self.x, self.y]
        return None if None in ranges else Box(*zip(*filter(None, ranges), strict=True))


class LandscapeRequest(Setting):
    window: Window | None = None
    """By default one that holds the start, the minimum and the overshoot of a converging run."""
    aspect: Annotated[Number, Field(ge=0.1, le=10)] | None = None
    """The plot's width over its height. Where equal scales make sense, the window is widened to match."""
    surface: GridSize | None = None
    """Also answer with the cost on a grid of this many points a side."""


class SweepRequest(Model):
    experiment: Experiment
    """What the runs have in common."""
    setting: Literal["learning_rate", "momentum", "condition"] = "learning_rate"
    """The one that varies. `condition` needs a problem of the kind `quadratic`."""
    values: Annotated[list[Number], Field(min_length=1, max_length=LIMITS.sweep_values, fail_fast=True)]
    """One for each run."""
    starts: Annotated[list[Vector], Field(max_length=LIMITS.sweep_values, fail_fast=True)] | None = None
    """A start for each value, in place of the experiment's."""
    paths: bool = False
    """Also answer with `runs`, so that dragging a slider is a look-up."""
    digits: Annotated[int, Field(ge=3, le=15)] | None = None
    """Round the paths to this many significant digits, for a shorter answer."""

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        experiment = self.experiment
        owner = experiment.problem if self.setting == "condition" else experiment.optimizer
        if self.setting not in type(owner).model_fields:
            raise InputError("request.sweep_condition", ("setting",))
        if self.setting == "momentum" and "momentum" not in experiment.optimizer.rule.settings:
            raise InputError("request.needs_momentum", ("setting",))
        if self.starts is not None and len(self.starts) != len(self.values):
            raise InputError("request.start_for_each", ("starts",), given=len(self.starts), count=len(self.values))
        # Each setting's range is an interval, so its model need only pass the two extremes.
        for value in (min(self.values), max(self.values)):
            try:
                merge_patch(owner, {self.setting: value})
            except ValidationError as error:
                fault = error.errors()[0]
                raise InputError(
                    f"request.{fault['type']}", ("values", self.values.index(value)), **fault["ctx"]
                ) from None
        return self


class BasinsRequest(Model):
    experiment: Experiment
    """It is run from every start until its fate is known, as for a verdict."""
    window: Window | None = None
    """The starts to cover; by default, the window of `/landscape`."""
    size: GridSize = 100
    """The starts along each side."""


class StabilityRequest(Model):
    experiment: Experiment
    """With the method `momentum` or `nesterov`, on a quadratic cost."""
    size: GridSize = 60
    """The points along each side."""


class TuneRequest(Experiment):
    keep_momentum: bool = False
    """Search η alone, and leave β as it is."""
