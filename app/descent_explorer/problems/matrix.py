"""A quadratic cost given by its matrix."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.quadratic import Matrix
from descent_explorer.errors import InputError, under
from descent_explorer.limits import LIMITS
from descent_explorer.models import Number, Vector
from descent_explorer.problems.base import Problem, Spec, Validation
from descent_explorer.problems.source import Remark, Source, array, lines, quadratic_source


class MatrixSpec(Spec):
    """J = ½θᵀAθ − bᵀθ + c, with A symmetric; it may be singular or indefinite."""

    kind: Literal["matrix"]
    """Chooses this kind of problem."""
    a: Annotated[list[Vector], Field(min_length=1, max_length=LIMITS.parameters, fail_fast=True)]
    """The matrix A, row by row."""
    b: Vector | Literal[0] | None = None
    """The vector b; zero by default."""
    c: Number = 0
    """The constant c."""

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        size = len(self.a)
        if any(len(row) != size for row in self.a):
            raise InputError("request.not_square", ("a",), size=size)
        if self.b and len(self.b) != size:
            raise InputError("request.wrong_length", ("b",), name="b", given=len(self.b), count=size)
        return self

    def build(self, start: Array | None, validation: Validation | None) -> Problem:
        return MatrixProblem(self, start)


class MatrixProblem(Problem):
    def __init__(self, spec: MatrixSpec, start: Array | None) -> None:
        self._a, self._b, self._c = np.array(spec.a), np.array(spec.b or [0.0] * len(spec.a)), spec.c
        with under("problem"):
            objective = Matrix(self._a, self._b, self._c)
        super().__init__(objective, start)

    def source(self, remark: Remark, with_hessian: bool) -> Source:
        setup = lines(f"A = {array(self._a)}", f"b = {array(self._b)}")
        return quadratic_source(setup, " - b @ theta" + (f" + {self._c!r}" if self._c else ""), " - b")
