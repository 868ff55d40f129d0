"""A function of too many parameters for its Hessian to be written out. Its products with vectors stand in."""

import numpy as np

from descent_explorer.engine.arrays import Array, Mask, length
from descent_explorer.engine.objectives.function import Function

WIDE_FROM = 101  # parameters; a Hessian takes two gradients for each
_DIRECTIONS = 24
"""Enough to come close to the steepest curvature, and to meet a clearly negative one."""
_MOST_CONJUGATE_STEPS = 300
"""Enough for a κ of a few thousand."""
_SOLVED = 1e-4
"""The share of the gradient that a Newton step may leave unexplained: the next step takes it up."""
_DASH = 1e-9
"""Of a vector: above its rounding, and too little to spoil it."""


class WideFunction(Function):
    def curvatures(self, theta: Array) -> tuple[Array, Array]:
        """Within a few directions only, which take in the two extremes."""
        values, vectors = zip(*map(self._curvatures_at, theta.reshape(-1, self.dimension)), strict=True)
        return np.reshape(values, (*theta.shape[:-1], -1)), np.reshape(vectors, (*theta.shape, -1))

    def newton_step(self, theta: Array, gradient: Array) -> tuple[Array, Mask]:
        points, slopes = theta.reshape(-1, self.dimension), gradient.reshape(-1, self.dimension)
        steps, explained = zip(*map(self._solve, points, slopes), strict=True)
        return np.reshape(steps, theta.shape), np.reshape(explained, theta.shape[:-1])

    def shape_at(self, centre: Array) -> None:
        return None

    def _product(self, theta: Array, vector: Array) -> Array:
        width = float(length(self.widths(theta)) / length(vector))
        ahead, behind = self.gradient(theta + width * np.array([vector, -vector]))
        return np.array((ahead - behind) / (2 * width))

    def _curvatures_at(self, theta: Array) -> tuple[Array, Array]:
        """By Rayleigh and Ritz's method, in the span of v, Hv, H²v and so on."""
        basis, products = np.zeros((2, _DIRECTIONS, self.dimension))
        random, vector = np.random.default_rng(0), np.zeros(self.dimension)
        for row in range(_DIRECTIONS):
            # The dash of chance carries on where H has only a few distinct eigenvalues.
            vector = vector + _DASH * (float(np.abs(vector).max()) or 1) * random.standard_normal(self.dimension)
            for _ in range(2):  # once leaves rounding errors that grow
                vector -= (basis @ vector) @ basis
            basis[row] = vector / length(vector)
            products[row] = vector = self._product(theta, basis[row])
            if not np.isfinite(vector).all():
                return np.full(_DIRECTIONS, np.nan), basis.T
        values, vectors = np.linalg.eigh(basis @ products.T)
        return values[::-1], basis.T @ vectors[:, ::-1]

    def _solve(self, theta: Array, gradient: Array) -> tuple[Array, bool]:
        """H⁻¹∇J by conjugate gradients."""
        step, residual, direction = np.zeros_like(theta), gradient, gradient
        for _ in range(_MOST_CONJUGATE_STEPS):
            if not length(residual) > _SOLVED * length(gradient):
                return step, True
            product, before = self._product(theta, direction), residual @ residual
            share = before / (direction @ product)
            step, residual = step + share * direction, residual - share * product
            direction = residual + (residual @ residual) / before * direction
        return step, False
