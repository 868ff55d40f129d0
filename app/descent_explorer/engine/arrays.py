"""Array types and small helpers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

EPS = float(np.finfo(np.float64).eps)
LAST_DIGITS = 1e-13
"""A few hundred roundings. After a short calculation, a relative difference this small may be nothing else."""
ROUNDING = 1e-12
"""The same after a long one, such as a whole run or a decomposition."""
TINY, HUGE = 1e-300, 1e300
"""Floats end just beyond these. TINY also keeps a divisor or a radius from being zero."""
UNDERFLOWING = 1e-290
"""A smaller number runs out of digits once it is multiplied by a rounding error."""
UNDERFLOWING_LOG = 800.0
"""e to minus this is zero as a float, yet zero times it is still zero, which is not so of infinity."""
_FEW_NUMBERS = 400  # up to here, one slow call to NumPy beats several quick ones
_BLOCK_NUMBERS = 2**14  # few enough to stay in the processor's cache
_SQUARABLE = 1e140  # between this and its inverse, squares neither overflow nor lose digits
_OFF_AXIS = 0.3  # of the angle between two directions: it keeps them all off the axes and the diagonals


def length(vectors: Array) -> Array:
    """The norm along the last axis, right even where the squares would overflow or underflow."""
    if vectors.size <= _FEW_NUMBERS or vectors.ndim == 1:
        exact: Array = np.hypot.reduce(vectors, axis=-1, initial=0.0)
        return exact
    # `hypot` is slow on a long array, and so is a sum along a short axis: a matrix product is not.
    rows = vectors.reshape(-1, vectors.shape[-1])
    with np.errstate(over="ignore"):
        norms: Array = np.sqrt(np.square(rows).dot(np.ones(rows.shape[1])))
    if len(doubtful := np.flatnonzero((norms < 1 / _SQUARABLE) | ~(norms < _SQUARABLE))):
        norms[doubtful] = np.hypot.reduce(rows[doubtful], axis=-1, initial=0.0)
    return norms.reshape(vectors.shape[:-1])


def first_true(mask: Mask) -> Ints:
    """Along the first axis, the index of the first True, or that axis's length if there is none."""
    return np.where(mask.any(axis=0), mask.argmax(axis=0), len(mask))


def largest(values: Array) -> Array:
    """The maximum along the last axis. NumPy is ten times quicker along the first, if the last is short."""
    by_column: Array = np.ascontiguousarray(values.T).max(axis=0)
    return by_column.T


def ring(dimension: int, count: int) -> Array:
    """Directions all round a point: both on a line, and so many on a plane, none along an axis or a diagonal."""
    angles = 2 * np.pi * (np.arange(count) + _OFF_AXIS) / count
    return np.array([[1.0], [-1.0]]) if dimension == 1 else np.column_stack([np.cos(angles), np.sin(angles)])


def rounded(values: Array, digits: int) -> Array:
    """To significant digits."""
    unit = 10.0 ** np.clip(digits - 1 - np.floor(np.log10(np.abs(values))), -300, 300)
    shorter: Array = np.where(unit < 1, np.round(values * unit) * np.round(1 / unit), np.round(values * unit) / unit)
    return shorter


def in_blocks(function: Callable[[Array], Array], theta: Array, numbers_each: int) -> Array:
    """Apply to a few points at a time, since each takes memory for this many numbers."""
    if theta.ndim == 1 or not theta.size:
        return function(theta)
    points = theta.reshape(-1, theta.shape[-1])
    count = max(_BLOCK_NUMBERS // numbers_each, 1)
    values = np.concatenate([function(points[first : first + count]) for first in range(0, len(points), count)])
    return values.reshape(theta.shape[:-1] + values.shape[1:])
