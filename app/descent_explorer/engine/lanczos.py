"""The largest eigenvalue of a symmetric matrix that is known only by its products with vectors (Lanczos, 1950)."""

from collections.abc import Callable

import numpy as np

from descent_explorer.engine.arrays import Array, length
from descent_explorer.progress import checkpoint

MOST_PRODUCTS = 60
USUAL_PRODUCTS = 12
"""The largest eigenvalue is the first to settle. The most is for when the second is very close to it."""
_FIRST_TEST = 6
"""Sooner, an estimate can rest for a moment on the second eigenvalue."""
_TOLERANCE = 2e-3
"""On the residual, as a share of the estimate. The estimate's own error is about the square of that."""


def largest_eigenvalues(product: Callable[[Array], Array], count: int, dimension: int) -> Array:
    """Of `count` matrices at once; NaN for one that is not finite. No estimate depends on the others beside it."""
    most = min(dimension, MOST_PRODUCTS)
    basis, reduced = np.empty((count, most, dimension)), np.zeros((count, most + 1, most + 1))
    vector = np.random.default_rng(0).standard_normal(dimension)
    basis[:, 0] = vector / length(vector)
    found, is_open = np.full(count, np.nan), np.ones(count, dtype=bool)
    for size in range(1, most + 1):
        checkpoint()
        known, vector = basis[:, :size], product(basis[:, size - 1])
        is_open &= np.isfinite(length(vector))
        vector = np.where(is_open[:, None], vector, 0)
        # Twice, since once leaves rounding errors that grow.
        for _ in range(2):
            along = known @ vector[..., None]
            vector -= (known.mT @ along)[..., 0]
            reduced[:, size - 1, size - 1] += along[:, -1, 0]
        rest = reduced[:, size, size - 1] = length(vector)
        if size >= min(_FIRST_TEST, most):
            values, vectors = np.linalg.eigh(reduced[:, :size, :size])
            found[is_open] = values[is_open, -1]
            is_open &= rest * np.abs(vectors[:, -1, -1]) > _TOLERANCE * np.abs(values[:, -1])
            if size == most or not is_open.any():
                break
        basis[:, size] = vector / np.where(rest > 0, rest, 1)[:, None]
    return found
