"""Quadratic costs, held in their eigenbasis."""

import math
from functools import cached_property

import numpy as np

from descent_explorer.engine.arrays import EPS, ROUNDING, Array, Ints, Mask, length
from descent_explorer.engine.objectives.base import ITSELF, Objective
from descent_explorer.engine.spectrum import singular_pairs
from descent_explorer.engine.stationary import MAXIMUM, MINIMUM, SADDLE, Stationary
from descent_explorer.errors import InputError

_SUM_ERROR = 16 * EPS
"""A generous bound on what each term of a sum adds to its relative error."""


class Quadratic(Objective):
    """J = floor + ½·Σ λᵢuᵢ² + slope·(θ − centre), where u is θ − centre along the eigenvectors.

    Eigenvalues come largest first and are exactly zero along flat directions, the only ones that `slope` can have. They
    may carry a leading axis, one row for each run of a sweep.
    """

    quadratic = envelope = ITSELF
    is_defined_everywhere = True
    tolerance = 8 * EPS
    """The relative error of λmax: a step this close to a threshold is on it."""

    def __init__(self, eigenvalues: Array, vectors: Array, centre: Array, floor: float) -> None:
        self.eigenvalues = eigenvalues
        self.dimension = len(centre)
        self.size = 2 * self.dimension + self.dimension**2 // 8
        # Each vector's largest entry is positive, so that pictures do not flip between requests.
        self.vectors: Array = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(self.dimension)])
        self.centre = centre
        self.floor = floor
        self.slope: Array | None = None
        self.curved: Mask = eigenvalues.flat[: self.dimension] != 0
        self._to_modes = self.vectors * self.curved
        self.centre_modes: Array = centre.dot(self._to_modes)

    @cached_property
    def _to_gradient(self) -> Array:
        return np.ascontiguousarray(self.eigenvalues[..., None] * self.vectors.T)

    @cached_property
    def rank(self) -> int:
        """How many directions are curved."""
        return int(np.count_nonzero(self.curved))

    @cached_property
    def is_convex(self) -> bool:
        return bool(self.eigenvalues.min() >= 0)

    @property
    def has_minimum(self) -> bool:
        return self.slope is None and self.is_convex

    @cached_property
    def extremes(self) -> tuple[Array, Array]:
        """λmax and λmin, flat directions left out; NaN when all are flat."""
        curved = self.eigenvalues.T[self.curved] if self.rank else np.full(1, np.nan)
        return curved[0], curved[-1]

    def modes(self, theta: Array) -> Array:
        """The error along each curved eigenvector, by whichever of two equal formulas cancels less."""
        if not np.count_nonzero(self.centre):
            return np.asarray(theta @ self._to_modes)
        offset, weights = theta - self.centre, np.abs(self._to_modes)
        near_origin = np.abs(theta) @ weights < 0.5 * (np.abs(offset) @ weights)
        modes: Array = np.where(near_origin, theta @ self._to_modes - self.centre_modes, offset @ self._to_modes)
        return modes

    def nearest_centre(self, theta: Array) -> Array:
        if self.rank == self.dimension:
            return self.centre + np.zeros(theta.shape)
        flat = self.vectors[:, ~self.curved]
        nearest: Array = self.centre + (theta - self.centre).dot(flat).dot(flat.T)
        return nearest

    def nearest_stationary(self, theta: Array, scale: Array) -> Stationary:
        if self.slope is not None:
            return Stationary.none(theta)
        kind = MINIMUM if self.has_minimum else SADDLE if (self.eigenvalues > 0).any() else MAXIMUM
        return Stationary(self.nearest_centre(theta), np.full(len(theta), kind))

    def centred(self) -> "Quadratic":
        """The same curvature with its centre at zero, and no noise there: a run on it is the error of a run on this."""
        return Quadratic(self.eigenvalues, self.vectors, np.zeros(self.dimension), 0.0)

    def only(self, runs: Ints) -> "Quadratic":
        if self.eigenvalues.ndim == 1:
            return self
        return Quadratic(self.eigenvalues[runs if len(runs) > 1 else runs[0]], self.vectors, self.centre, self.floor)

    def newton_step(self, theta: Array, gradient: Array) -> tuple[Array, Mask]:
        return self.modes(theta) @ self.vectors.T, np.full(theta.shape[:-1], self.slope is None)

    def curvatures(self, theta: Array) -> tuple[Array, Array]:
        return self.eigenvalues_at(theta), np.broadcast_to(self.vectors, (*theta.shape, self.dimension))

    def eigenvalues_at(self, theta: Array) -> Array:
        return self.eigenvalues + np.zeros(theta.shape)

    def excess(self, modes: Array) -> Array:
        total: Array = np.vecdot(0.5 * self.eigenvalues * modes, modes)
        return total

    def cost_from(self, theta: Array, excess: Array) -> Array:
        return self.floor + excess

    def gradient_of(self, modes: Array) -> Array:
        """More accurate near the centre than `gradient`, whose θ has lost the error's last digits."""
        return (self.eigenvalues * modes) @ self.vectors.T + (0.0 if self.slope is None else self.slope)

    def gradient_norm(self, modes: Array) -> Array:
        norms = length(self.eigenvalues * modes)
        return norms if self.slope is None else np.hypot(norms, length(self.slope))

    def cost(self, theta: Array) -> Array:
        return self.cost_from(theta, self.excess(self.modes(theta)))

    def gradient(self, theta: Array) -> Array:
        # On one point, `dot` takes a third of the time of `@`, and the loop calls this at every step.
        modes = (theta - self.centre).dot(self._to_modes)
        pull: Array = (
            modes.dot(self._to_gradient) if self._to_gradient.ndim == 2 else np.vecmat(modes, self._to_gradient)
        )
        return pull

    def hessian(self, theta: Array) -> Array:
        return self.vectors @ self._to_gradient + np.zeros((*theta.shape, 1))


class Valley(Quadratic):
    """The two-parameter valley of the course, for one condition number or an array of them."""

    tolerance = 2 * EPS

    def __init__(self, condition: float | Array, lambda_max: float, degrees: float) -> None:
        # Whole quarter turns are exact, so that a start on an axis stays on it.
        quarters, rest = divmod(math.fmod(degrees, 360), 90)
        steep = complex(math.cos(math.radians(rest)), math.sin(math.radians(rest))) * 1j ** int(quarters % 4)
        vectors = np.array([[steep.real, -steep.imag], [steep.imag, steep.real]])
        eigenvalues = lambda_max / np.array([condition**0, condition]).T
        super().__init__(eigenvalues, vectors, np.zeros(2), 0.0)


class Matrix(Quadratic):
    """J = ½θᵀAθ − bᵀθ + c."""

    def __init__(self, a: Array, b: Array, c: float) -> None:
        rows, columns = np.nonzero(np.abs(a - a.T) > ROUNDING * np.maximum(np.abs(a), np.abs(a.T)))
        if len(rows):
            i, j = int(rows[0]), int(columns[0])
            raise InputError("request.not_symmetric", ("a",), i=i, j=j, above=str(a[i, j]), below=str(a[j, i]))
        self._a, self._b, self._c = a + (a.T - a) / 2, b, c
        eigenvalues, vectors = _eigenpairs(self._a)
        curved = eigenvalues != 0
        centre = vectors[:, curved] @ (b @ vectors[:, curved] / eigenvalues[curved])
        check_representable(b * centre, np.abs(eigenvalues).max() * centre)
        super().__init__(eigenvalues, vectors, centre, c - 0.5 * float(b @ centre))
        flat = vectors[:, ~curved]
        rounding = len(b) * _SUM_ERROR * ((np.abs(a) @ np.abs(centre) + np.abs(b)) @ np.abs(flat))
        if (np.abs(b @ flat) > rounding).any():
            self.slope = -flat @ (b @ flat)

    def gradient(self, theta: Array) -> Array:
        """From A itself: a slope that is exactly zero must stay so, as Adagrad and its kin magnify any rounding."""
        slopes: Array = theta.dot(self._a) - self._b
        return slopes

    def cost_from(self, theta: Array, excess: Array) -> Array:
        if self.has_minimum and self.floor >= 0:
            return self.floor + excess
        # Far from the centre, floor + excess cancels; near it, the direct sum does.
        direct = np.einsum("...i,...i", 0.5 * theta @ self._a - self._b, theta) + self._c
        near = (np.abs(excess) <= 0.5 * abs(self.floor)) & (self.slope is None)
        return np.where(near, self.floor + excess, direct)


def _eigenpairs(a: Array) -> tuple[Array, Array]:
    """Signs and rank come from A scaled to a unit diagonal, so diag(1, 1e-20) is not taken for singular."""
    size = len(a)
    scale = np.sqrt(np.abs(np.diag(a)))
    scale = np.where(scale > 0, scale, np.sqrt(np.abs(a).max(axis=0)))
    scale[scale == 0] = 1
    scaled = a / scale / scale[:, None]
    check_representable(scaled)
    values, basis = np.linalg.eigh(scaled)
    noise = (2 + size**0.5) * EPS * np.abs(values).max()
    signs = np.where(np.abs(values) > noise, np.sign(values), 0)[::-1]
    if (signs < 0).any():
        vectors = np.linalg.eigh(a)[1][:, ::-1]
    else:
        kept = values > noise
        vectors = singular_pairs(np.sqrt(values[kept])[:, None] * basis[:, kept].T * scale)[1]
    # A Rayleigh quotient squares the vector's error; extended precision, where there is any, keeps that gain.
    wide = vectors.astype(np.longdouble)
    quotients = ((a @ wide) * wide).sum(axis=0) / (wide * wide).sum(axis=0)
    eigenvalues = signs * np.abs(quotients).astype(np.float64)
    check_spectrum(eigenvalues[signs != 0])
    order = np.argsort(-eigenvalues, kind="stable")
    return eigenvalues[order] + 0.0, vectors[:, order]


def condition_of(quadratic: Quadratic | None) -> float:
    """κ, flat directions left out; NaN unless the cost is convex."""
    return float(quadratic.extremes[0] / quadratic.extremes[1]) if quadratic and quadratic.is_convex else np.nan


def check_spectrum(curved: Array) -> None:
    """The eigenvalues, the limit on the step and κ must all fit in a float."""
    check_representable(curved, max(2, np.abs(curved).max(initial=0)) / curved)


def check_representable(*figures: Array) -> None:
    if not all(np.isfinite(array).all() for array in figures):
        raise InputError("request.out_of_range")
