"""What a user asks for: a problem, and how to descend it."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from descent_explorer.engine.optimizers import METHODS
from descent_explorer.engine.optimizers.base import Method
from descent_explorer.engine.schedules import ScheduleName
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.models import Fraction, Model, Name, Number, Positive, Seed, Step, Theta
from descent_explorer.problems.base import Problem, Validation
from descent_explorer.problems.kinds import AnySpec

MethodName = Annotated[str, Field(json_schema_extra={"enum": list(METHODS)})]
_Index = Annotated[int, Field(ge=0, lt=LIMITS.parameters)]


class Schedule(Model):
    """How η changes from step to step. The name alone, such as "cosine", also does."""

    kind: ScheduleName = "constant"
    """`constant` keeps η; `cosine` brings it to 0 at the last step. The other fields describe the rest."""
    decay: Positive | None = None
    """`inverse`: η / (1 + decay·k), with 0.05 by default. `power`: η / (k + 1)^decay, with 0.25."""
    factor: Annotated[Number, Field(gt=0, le=1)] | None = None
    """`step`: η is multiplied by it (0.5) every `every` steps. `exponential`: by it (0.99) at each step."""
    every: Annotated[int, Field(ge=1, le=LIMITS.loop_steps)] = 50
    """For `step`: how many steps each stage lasts."""


class Optimizer(Model):
    """The update rule. Rules and defaults are those of `torch.optim`."""

    method: MethodName = "gd"
    """`gd` is plain descent. `/api/v1/optimizers` gives each method's rule and settings."""
    learning_rate: Positive | None = None
    """η. By default the best fixed step where theory gives one, else a safe one."""
    headroom: Fraction = 0
    """The default η stays this share under the limit. In a narrow valley, the best step itself swings for ages."""
    momentum: Fraction = 0.9
    """β of `momentum` and `nesterov`."""
    betas: tuple[Fraction, Fraction] = (0.9, 0.999)
    """β₁ and β₂ of `adam` and `adamw`."""
    alpha: Fraction = 0.99
    """For `rmsprop`: the share of its mean square that each step keeps. It is not the learning rate."""
    eps: Positive | None = None
    """Added to the divisor: by default 1e-10 for `adagrad`, 1e-8 for `rmsprop` and `adam`."""
    weight_decay: Annotated[Number, Field(ge=0)] = 0.01
    """Of `adamw`: each step first multiplies θ by 1 − η·weight_decay."""
    schedule: Schedule = Schedule()
    """How η changes from step to step; by default it does not."""
    gradient_noise: Positive | None = None
    """The standard deviation of Gaussian noise, added to each coordinate of the gradient at each step."""
    noise_seed: Seed = 0
    """Seeds `gradient_noise`."""
    clip_norm: Positive | None = None
    """A gradient that is longer than this is shortened to it, as by torch's `clip_grad_norm_`."""

    @property
    def rule(self) -> type[Method]:
        return METHODS[self.method]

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
    """The rows in each batch."""
    shuffle: bool = True
    """Put the rows in a new order at each epoch."""
    seed: Seed = 0
    """Seeds that order."""


class Stop(Model):
    """Rules that end a run early."""

    gradient_norm: Positive | None = None
    """Stop where ‖∇J‖ is below this; tested before each step."""
    relative_decrease: Positive | None = None
    """Stop when a step changes the cost by less than this share of it."""
    patience: Annotated[int, Field(ge=1, le=LIMITS.loop_steps)] | None = None
    """Stop after this many steps without a lower validation cost."""


class Setting(Model):
    """A problem, a start on it, and the plane in which to draw it."""

    problem: AnySpec
    """The cost to descend; its `kind` decides its other fields."""
    start: Theta | None = None
    """θ⁰. Zeros for a regression, random for a network, elsewhere a point that is not stationary."""
    validation: Validation | None = None
    """Hold some rows out, and follow the cost on them."""
    plane: tuple[_Index, _Index] | None = None
    """With over two parameters, the two to draw; by default the steepest and the flattest direction."""

    def build(self) -> Problem:
        problem = self.problem.build(None if self.start is None else np.array(self.start), self.validation)
        dimension = problem.objective.dimension
        if self.validation and not problem.data:
            raise InputError("request.needs_rows", ("validation",), name="validation")
        if self.plane and (self.plane[0] == self.plane[1] or max(self.plane) >= dimension):
            raise InputError("request.bad_plane", ("plane",), last=dimension - 1)
        return problem


class Experiment(Setting):
    """One run of descent. Only `problem` is required."""

    optimizer: Optimizer = Optimizer()
    """By default plain descent, with a step that suits the problem."""
    steps: Step | None = None
    """Left out, and `epochs` too: until the minimum is reached or a tolerance of `stop` is met, within the limit."""
    epochs: Step | None = None
    """In place of `steps`: how many passes over the rows."""
    batch: Batch | None = None
    """Left out, each step uses every row."""
    stop: Stop = Stop()
    """Rules that end the run early."""
    at: Annotated[list[Step], Field(min_length=1, max_length=LIMITS.points, fail_fast=True)] | None = None
    """The steps to return."""
    max_points: Annotated[int, Field(ge=2, le=LIMITS.points)] = 1000
    """Without `at`, the run is thinned to this many steps."""
    predict: Annotated[dict[Name, Number | Name], Field(max_length=LIMITS.features)] | None = None
    """A value for each feature, in the data's own units or as a category, at which to predict the target."""
    details: bool = False
    """Also answer with what the page's side views draw."""
    arrows: bool = False
    """With `details`: also what each step is made of. It takes the run a second time."""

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
