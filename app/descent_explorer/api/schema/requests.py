"""The body of each endpoint."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from descent_explorer.api.schema.base import Fraction, Model, Name, Number, Positive, Seed, Step, Vector
from descent_explorer.api.schema.problems import Problem, QuadraticProblem
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.engine.schedules import ScheduleName
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS

GridSize = Annotated[int, Field(ge=8, le=LIMITS.grid_size)]
_Index = Annotated[int, Field(ge=0, lt=LIMITS.parameters)]
_Bound = Annotated[Number, Field(ge=-1e150, le=1e150)]


class Schedule(Model):
    """How η changes from step to step. The name alone, such as "cosine", also does."""

    kind: ScheduleName = "constant"
    decay: Positive = 0.05
    """`inverse`: η / (1 + decay·k)."""
    factor: Annotated[Number, Field(gt=0, le=1)] | None = None
    """`step`: η is multiplied by it (0.5) every `every` steps. `exponential`: by it (0.99) at each step."""
    every: Annotated[int, Field(ge=1, le=LIMITS.loop_steps)] = 50


class Optimizer(Model):
    """The update rule. Rules and defaults are those of `torch.optim`."""

    method: Annotated[str, Field(json_schema_extra={"enum": list(METHODS)})] = "gd"
    learning_rate: Positive | None = None
    """η. By default the best fixed step where theory gives one, else a safe one."""
    headroom: Fraction = 0
    """That default stays this share under the limit. In a narrow valley, the best step itself swings for ages."""
    momentum: Fraction = 0.9
    """β of `momentum` and `nesterov`."""
    betas: tuple[Fraction, Fraction] = (0.9, 0.999)
    """Of `adam`."""
    alpha: Fraction = 0.99
    """Of `rmsprop`."""
    eps: Positive | None = None
    """1e-10 for `adagrad`, 1e-8 for `rmsprop` and `adam`."""
    schedule: Schedule = Schedule()

    @field_validator("method")
    @classmethod
    def _check_method(cls, method: str) -> str:
        if method not in METHODS:
            raise InputError("request.choice", (), expected=list(METHODS))
        return method

    @field_validator("schedule", mode="before", json_schema_input_type=Schedule | ScheduleName | None)
    @classmethod
    def _expand_name(cls, schedule: Any) -> Any:
        return {"kind": schedule or "constant"} if isinstance(schedule, str | None) else schedule


class Batch(Model):
    """Mini-batches of rows. The last of an epoch may be shorter."""

    size: Annotated[int, Field(ge=1, le=LIMITS.rows)]
    shuffle: bool = True
    seed: Seed = 0


class Stop(Model):
    """Rules that end a run early."""

    gradient_norm: Positive | None = None
    """Stop where ‖∇J‖ is below this; tested before each step."""
    relative_decrease: Positive | None = None
    """Stop when a step changes the cost by less than this share of it."""
    patience: Annotated[int, Field(ge=1, le=LIMITS.loop_steps)] | None = None
    """Stop after this many steps without a lower validation cost."""


class Validation(Model):
    """Rows held out of training and of the scaling statistics."""

    fraction: Annotated[Number, Field(gt=0, lt=1)] = 0.25
    seed: Seed = 0


class Window(Model):
    """A rectangle of the drawing plane. `y` is left out for one parameter."""

    x: tuple[_Bound, _Bound]
    y: tuple[_Bound, _Bound] | None = None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        for name, (low, high) in (("x", self.x), ("y", self.y or self.x)):
            if high - low <= max(1e-12 * abs(high), 1e-150):
                raise InputError("request.empty_window", (name,))
        return self


class Setting(Model):
    """A problem, a start on it, and the plane in which to draw it."""

    problem: Problem
    start: Vector | None = None
    """θ⁰. Zeros for a regression, elsewhere a point that is not stationary."""
    validation: Validation | None = None
    plane: tuple[_Index, _Index] | None = None
    """With over two parameters, the two to draw; by default the steepest and the flattest direction."""


class Experiment(Setting):
    """One run of descent. Only `problem` is required."""

    optimizer: Optimizer = Optimizer()
    steps: Step | None = None
    """Left out, with `epochs`: run until the minimum is reached or a tolerance of `stop` is met, within the limit."""
    epochs: Step | None = None
    batch: Batch | None = None
    stop: Stop = Stop()
    at: Annotated[list[Step], Field(min_length=1, max_length=LIMITS.points, fail_fast=True)] | None = None
    """The steps to return."""
    max_points: Annotated[int, Field(ge=2, le=LIMITS.points)] = 1000
    """Without `at`, the run is thinned to this many steps."""
    predict: Annotated[dict[Name, Number], Field(max_length=LIMITS.features)] | None = None
    """A value for each feature, in the data's own units, at which to predict the target."""
    details: bool = False
    """Also answer with what the page's side views draw."""

    @property
    def is_open_ended(self) -> bool:
        return self.steps is None and self.epochs is None

    @field_validator("optimizer", "stop", mode="before")
    @classmethod
    def _null_is_default(cls, value: Any) -> Any:
        return {} if value is None else value

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.steps is not None and self.epochs is not None:
            raise InputError("request.steps_or_epochs", ("epochs",))
        if self.stop.patience and not self.validation:
            raise InputError("request.patience_needs_validation", ("stop", "patience"))
        return self


class LandscapeRequest(Setting):
    window: Window | None = None
    """By default one that holds the start, the minimum and the overshoot of a converging run."""
    aspect: Annotated[Number, Field(ge=0.1, le=10)] | None = None
    """The plot's width over its height. Where equal scales make sense, the window is widened to match."""
    surface: GridSize | None = None
    """Also answer with the cost on a grid of this many points a side."""


class SweepRequest(Model):
    experiment: Experiment
    setting: Literal["learning_rate", "momentum", "condition"] = "learning_rate"
    values: Annotated[list[Number], Field(min_length=1, max_length=LIMITS.sweep_values, fail_fast=True)]
    starts: Annotated[list[Vector], Field(max_length=LIMITS.sweep_values, fail_fast=True)] | None = None
    """A start for each value, in place of the experiment's."""
    paths: bool = False
    """Also answer with each run's path and verdict message, so that dragging a slider is a look-up."""
    digits: Annotated[int, Field(ge=3, le=15)] | None = None
    """Round the paths to this many significant digits, for a shorter answer."""

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        experiment = self.experiment
        if self.setting == "condition" and experiment.problem.kind != "quadratic":
            raise InputError("request.sweep_condition", ("setting",))
        if self.setting == "momentum" and "momentum" not in METHODS[experiment.optimizer.method].settings:
            raise InputError("request.needs_momentum", ("setting",))
        if self.starts is not None and len(self.starts) != len(self.values):
            raise InputError("request.start_for_each", ("starts",), given=len(self.starts), count=len(self.values))
        # Each setting's range is an interval, so its model need only pass the two extremes.
        owner, others = (QuadraticProblem, {"kind": "quadratic"}) if self.setting == "condition" else (Optimizer, {})
        for value in (min(self.values), max(self.values)):
            try:
                owner.model_validate({**others, self.setting: value})
            except ValidationError as error:
                fault = error.errors()[0]
                raise InputError(
                    f"request.{fault['type']}", ("values", self.values.index(value)), **fault["ctx"]
                ) from None
        return self


class BasinsRequest(Model):
    experiment: Experiment
    """Its `steps` (300 if left out) are run from every start."""
    window: Window | None = None
    size: GridSize = 100


class StabilityRequest(Model):
    experiment: Experiment
    size: GridSize = 60


class Observation(Model):
    step: Step
    theta: Annotated[
        list[Number | Annotated[str, Field(max_length=40)]], Field(min_length=1, max_length=LIMITS.parameters)
    ]
    """As printed. Text, such as "0,50", keeps its trailing zeros and so its precision."""


class CheckRequest(Model):
    experiment: Experiment
    observed: Annotated[list[Observation], Field(min_length=1, max_length=LIMITS.observations)]
    decimals: Annotated[int, Field(ge=0, le=30)] | None = None
    """How many decimals were printed; by default, as many as each number shows."""
