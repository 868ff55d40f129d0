"""The problems that a request can name."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from descent_explorer.api.schema.base import Model, Name, Number, Positive, Vector
from descent_explorer.engine.objectives.scaling import ScalingName
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.problems.table import Table

Loss = Literal["mse", "half_mse", "sse", "half_sse"]


def _listed(column: Any) -> Any:
    """Lets a notebook pass arrays and series."""
    return column.tolist() if hasattr(column, "tolist") else column


_Cell = Annotated[Number, Field(allow_inf_nan=True)] | None
_Column = Annotated[list[_Cell], Field(max_length=LIMITS.rows, fail_fast=True), BeforeValidator(_listed)]
_Columns = Annotated[dict[Name, _Column], Field(min_length=2, max_length=LIMITS.columns)]
_Table = Annotated[
    Table, GetPydanticSchema(lambda _, schema: core_schema.no_info_after_validator_function(Table, schema(_Columns)))
]


class QuadraticProblem(Model):
    """The valley J = ½(λmax·u₁² + λmin·u₂²). At angle 0, θ = (u₁, u₂)."""

    kind: Literal["quadratic"]
    condition: Annotated[Number, Field(ge=1, le=1e30)] = 10
    """κ = λmax / λmin."""
    lambda_max: Annotated[Number, Field(ge=1e-100, le=1e100)] = 2
    angle: Number = 0
    """Of the steep axis, in degrees, anticlockwise."""


class MatrixProblem(Model):
    """J = ½θᵀAθ − bᵀθ + c, with A symmetric; it may be singular or indefinite."""

    kind: Literal["matrix"]
    a: Annotated[list[Vector], Field(min_length=1, max_length=LIMITS.parameters, fail_fast=True)]
    b: Vector | Literal[0] | None = None
    c: Number = 0

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        size = len(self.a)
        if any(len(row) != size for row in self.a):
            raise InputError("request.not_square", ("a",), size=size)
        if self.b and len(self.b) != size:
            raise InputError("request.wrong_length", ("b",), name="b", given=len(self.b), count=size)
        return self


class RegressionProblem(Model):
    """Fit a target from features. θ is the intercept, then each feature's powers."""

    kind: Literal["regression"]
    dataset: Name | None = None
    """A built-in table: see `/api/v1/datasets`."""
    table: _Table | None = None
    """Your own columns; null is a missing cell."""
    table_digest: Annotated[str, Field(max_length=64)] | None = None
    """In place of a large table, the digest that an earlier answer gave. 409 means: send the table again."""
    target: Name | None = None
    """By default the last column."""
    features: Annotated[list[Name], Field(min_length=1, max_length=LIMITS.features)] | None = None
    """By default all the other columns."""
    model: Literal["linear", "logistic"] | None = None
    """`linear`, unless the built-in table is one of classes."""
    scaling: ScalingName = "standard"
    divisor: Positive | None = None
    """For the scaling `divide`."""
    target_scaling: ScalingName = "none"
    loss: Loss = "mse"
    """A logistic model always uses the mean log-loss."""
    intercept: bool = True
    degree: Annotated[int, Field(ge=1, le=LIMITS.degree)] = 1
    """Powers are taken first, then scaled."""
    ridge: Annotated[Number, Field(ge=0, le=1e100)] = 0
    """λ‖w‖² joins the sum before the loss's factor, and spares the intercept."""

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        if sum(source is not None for source in (self.dataset, self.table, self.table_digest)) != 1:
            raise InputError("request.one_source", ("dataset",))
        if self.divisor is None and "divide" in (self.scaling, self.target_scaling):
            raise InputError("request.divisor_needed", ("divisor",))
        return self


class FormulaProblem(Model):
    """A typed function of `x`, or of `x` and `y`."""

    kind: Literal["formula"]
    expression: Annotated[str, Field(max_length=LIMITS.formula_length)]


Problem = Annotated[QuadraticProblem | MatrixProblem | RegressionProblem | FormulaProblem, Field(discriminator="kind")]
