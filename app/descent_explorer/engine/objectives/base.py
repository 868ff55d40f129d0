"""What descent needs of a cost."""

from typing import Protocol, runtime_checkable

from descent_explorer.engine.arrays import Array, Ints


class Objective(Protocol):
    """Every method takes points of shape (..., dimension), so one loop serves a run, a sweep and a basin map."""

    @property
    def dimension(self) -> int: ...

    @property
    def size(self) -> int:
        """About how many operations one gradient takes."""

    def cost(self, theta: Array) -> Array: ...

    def gradient(self, theta: Array) -> Array: ...

    def hessian(self, theta: Array) -> Array: ...


@runtime_checkable
class RowObjective(Objective, Protocol):
    """A cost that adds up over the rows of a table."""

    def batch_gradient(self, theta: Array, rows: Ints) -> Array:
        """An unbiased estimate of the gradient, from these rows alone."""

    def row_curvature(self) -> float:
        """The largest curvature that a batch of one row can have."""


def evaluation_work(objective: Objective, points: int) -> float:
    """Work units for the cost or the gradient at this many points, in one call."""
    return 0.3 * min(objective.size, 400) + points * (0.03 + 0.003 * objective.size)
