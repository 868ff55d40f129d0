"""Eigenvalues and least squares that stay accurate when columns differ in scale by many orders of magnitude."""

from dataclasses import dataclass

import numpy as np

from descent_explorer.engine.arrays import EPS, UNDERFLOWING, Array, length
from descent_explorer.progress import checkpoint

_OVER_NOISE, _SVD_ERROR = 4, 8 * EPS
"""A singular value counts if it is clearly above both the columns' own rounding and that of the decomposition."""
_SOUND_PIVOT = 0.1
"""Of the largest entry: elimination by a smaller one would magnify errors."""
_MOST_SWEEPS = 40
"""Jacobi's method converges quadratically, and seldom takes ten."""


@dataclass(frozen=True)
class Solution:
    """The least-squares solution of M·x = y, with directions that are only rounding noise taken out."""

    x: Array
    independent: Array
    """Orthonormal columns that span M's range."""
    redundant: list[int]
    """Columns of M without which the others are independent."""


def solve(matrix: Array, target: Array, noise: Array) -> Solution:
    """Rank is judged on unit columns, against `noise`, the relative rounding error of each column."""
    norms = length(matrix.T)
    norms[norms == 0] = 1
    left, values, right = np.linalg.svd(matrix / norms)
    count = len(values)
    kept = np.flatnonzero(values > _OVER_NOISE * (np.abs(right[:count]) @ noise) + _SVD_ERROR * np.sqrt(len(norms)))
    x = right[kept].T @ (left[:, kept].T @ target / values[kept]) / norms
    return Solution(x, left[:, kept], _pivots(np.delete(right, kept, axis=0)))


def _pivots(null_rows: Array) -> list[int]:
    """One column for each null vector, the later of equals, since a derived column tends to follow its sources."""
    chosen = []
    while len(null_rows):
        weights = np.abs(null_rows[0])
        column = int(np.flatnonzero(weights > _SOUND_PIVOT * weights.max())[-1])
        chosen.append(column)
        null_rows = null_rows[1:] - np.outer(null_rows[1:, column] / null_rows[0, column], null_rows[0])
    return sorted(chosen)


def upper_triangle(matrix: Array) -> Array:
    """R of the QR factorisation."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def singular_pairs(factor: Array) -> tuple[Array, Array]:
    """The singular values (largest first, padded with zeros) and right vectors of a matrix of full row rank.

    One-sided Jacobi rotations, because they give every value to high *relative* accuracy. LAPACK's error is relative
    to the largest value, which wipes out the small one of a raw timestamp column.
    """
    rank, size = factor.shape
    largest = float(np.abs(factor).max(initial=0)) or 1.0
    unit = 2.0 ** np.round(np.log2(largest))
    # Each row holds a column of the factor, then the matching column of the accumulated rotation.
    columns = np.hstack([factor.T / unit, np.eye(size)])
    rounds = _pairings(size)
    for _ in range(_MOST_SWEEPS):
        checkpoint()
        rotated = [_rotate(columns, rank, left, right) for left, right in rounds]
        if not any(rotated):
            break
    values = length(columns[:, :rank]) * unit if rank else np.zeros(size)
    order = np.argsort(-values, kind="stable")
    values = values[order]
    values[rank:] = 0
    return values, columns[order, rank:].T


def _pairings(size: int) -> list[tuple[list[int], list[int]]]:
    """A round-robin: within a round no index repeats, so its rotations apply at once."""
    seats = list(range(size + size % 2))
    rounds = []
    for _ in range(len(seats) - 1):
        pairs = [(seats[i], seats[-1 - i]) for i in range(len(seats) // 2) if size not in (seats[i], seats[-1 - i])]
        rounds.append(([left for left, _ in pairs], [right for _, right in pairs]))
        seats.insert(1, seats.pop())
    return rounds


def _rotate(columns: Array, rank: int, left: list[int], right: list[int]) -> bool:
    a, b = columns[left], columns[right]
    aa, bb, ab = (np.einsum("ij,ij->i", p[:, :rank], q[:, :rank]) for p, q in ((a, a), (b, b), (a, b)))
    skewed = (np.abs(ab) > 2 * EPS * np.sqrt(aa) * np.sqrt(bb)) & (np.minimum(aa, bb) > UNDERFLOWING)
    if not skewed.any():
        return False
    ratio = (bb - aa) / (2 * np.where(skewed, ab, 1))
    tangent = np.where(skewed, np.copysign(1, ratio) / (np.abs(ratio) + np.hypot(1, ratio)), 0)[:, None]
    cosine = 1 / np.hypot(1, tangent)
    columns[left], columns[right] = cosine * (a - tangent * b), cosine * (b + tangent * a)
    return True
