"""What descent needs of a cost, and what a cost may offer beyond that."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from descent_explorer.engine.arrays import EPS, Array, Ints, Mask, length
from descent_explorer.engine.search.newton import search_stationary
from descent_explorer.engine.stationary import Stationary

if TYPE_CHECKING:
    from descent_explorer.engine.objectives.quadratic import Quadratic

ITSELF: Any = property(lambda objective: objective)
"""For an objective that is its own `quadratic` or `rows`. An attribute would be a cycle, which is freed late."""
_FLAT = 4 * EPS
"""Of the steepest curvature: an eigenvalue is computed no more finely."""
_NO_SLOPE = 32 * EPS
"""Of the gradient: rounded eigenvectors leave this much of it along a flat direction."""


class Rows(Protocol):
    """The rows over which a cost adds up."""

    @property
    def row_count(self) -> int: ...

    def batch_gradient(self, theta: Array, rows: Ints) -> Array:
        """An unbiased estimate of the gradient, from these rows alone."""

    def row_curvature(self) -> float:
        """The largest curvature that a batch of one row can have."""


class Objective(ABC):
    """Every method takes points of shape (..., dimension), so one loop serves a run, a sweep and a basin map.

    Only `cost` and `gradient` must be written. Whatever else a cost declares or overrides makes the answers sharper.
    """

    dimension: int
    size: int = 100
    """About how many arithmetic operations one gradient takes."""
    calls: int = 12
    """In about how many calls to NumPy."""
    quadratic: "Quadratic | None" = None
    """The cost itself, if it is quadratic: its spectrum is then exact, and the same everywhere."""
    envelope: "Quadratic | None" = None
    """A quadratic that is nowhere less curved than the cost. If it has a minimum, the cost is convex and smooth."""
    rows: Rows | None = None
    """Offered by a cost that can be descended in mini-batches."""
    is_defined_everywhere = False
    is_searchable = True
    """False for a cost whose Hessian is out of reach: then no stationary point is looked for."""

    @abstractmethod
    def cost(self, theta: Array) -> Array: ...

    @abstractmethod
    def gradient(self, theta: Array) -> Array: ...

    def hessian(self, theta: Array) -> Array:
        """By central differences of the gradient, at the width that balances their two errors."""
        widths = EPS ** (1 / 3) * (1 + np.abs(theta))[..., None]
        here, moves = theta[..., None, :], widths * np.eye(self.dimension)
        slopes = (self.gradient(here + moves) - self.gradient(here - moves)) / (2 * widths)
        symmetric: Array = (slopes + slopes.swapaxes(-1, -2)) / 2
        return symmetric

    def curvatures(self, theta: Array) -> tuple[Array, Array]:
        """The Hessian's eigenvalues, largest first (NaN where it is not finite), and eigenvectors."""
        hessian = self.hessian(theta)
        finite = np.expand_dims(np.isfinite(hessian).all(axis=(-2, -1)), -1)
        values, vectors = np.linalg.eigh(np.where(finite[..., None], hessian, 0))
        return np.where(finite, values[..., ::-1], np.nan), vectors[..., ::-1]

    def eigenvalues_at(self, theta: Array) -> Array:
        return self.curvatures(theta)[0]

    def newton_step(self, theta: Array, gradient: Array) -> tuple[Array, Mask]:
        """H⁺∇J, and whether that accounts for the whole gradient: none of it lies along a flat direction."""
        values, vectors = self.curvatures(theta)
        along = np.einsum("...ij,...i->...j", vectors, gradient)
        flat = np.abs(values) <= _FLAT * np.abs(values).max(axis=-1, keepdims=True)
        explained = (~flat | (np.abs(along) <= _NO_SLOPE * length(gradient)[..., None])).all(axis=-1)
        return np.einsum("...ij,...j->...i", vectors, np.where(flat | (along == 0), 0, along / values)), explained

    def nearest_stationary(self, theta: Array, scale: Array) -> Stationary:
        """For points of shape (count, dimension). `scale` is a length typical of each, such as the way travelled."""
        return search_stationary(self, theta, scale) if self.is_searchable else Stationary.none(theta)

    def nearest_centre(self, theta: Array) -> Array:
        """The nearest stationary point, if the cost knows it without a search; else NaN."""
        return np.full_like(theta, np.nan)

    def only(self, runs: Ints) -> "Objective":
        """The cost of some of a batch's runs, if each has its own."""
        return self

    def shape_at(self, centre: Array) -> "Quadratic | None":
        """The quadratic that the cost resembles round this centre, if it resembles one."""
        return self.envelope
