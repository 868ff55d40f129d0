"""The mean log-loss of a logistic regression."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from descent_explorer.engine.arrays import EPS, ROUNDING, Array, Ints, Mask, in_blocks, length
from descent_explorer.engine.objectives.base import ITSELF, Objective
from descent_explorer.engine.objectives.design import Design
from descent_explorer.engine.objectives.least_squares import LeastSquares
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.stationary import MINIMUM, NONE, Stationary
from descent_explorer.progress import checkpoint

_NEWTON_STEPS = 100
"""Ten are usual; classes that are nearly separable take dozens."""
_SETTLED = 1e-9
"""Of θ: Newton's next step would square this, and so change no digit."""
_HARMLESS = 1e-9
"""Of the most that a direction helps a row: a smaller harm to another is the solver's rounding."""


def sigmoid(z: Array) -> Array:
    probability: Array = 1 / (1 + np.exp(-z))
    return probability


def _mean_loss(margins: Array) -> Array:
    """ln(1 + e⁻ᵐ), finite for every finite margin m."""
    loss: Array = (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).mean(axis=-1)
    return loss


class Logistic(Objective):
    """J = mean log-loss + ridge·‖w‖²/n, for targets of 0 and 1."""

    rows = ITSELF
    is_defined_everywhere = True
    envelope: LeastSquares

    def __init__(self, design: Design, ridge: float) -> None:
        self.design, self.row_count = design, design.rows
        self.dimension = len(design.penalised)
        self.size = design.rows * (4 + self.dimension // 3) + 20
        self._penalty = design.penalised * ridge / design.rows
        self._signed = self._sign(design.matrix, design.targets)
        self.envelope = LeastSquares(design, 1 / 8, 8 * ridge)
        """Its Hessian is this cost's at θ = 0, where the curvature is greatest."""

    @staticmethod
    def _sign(matrix: Array, targets: Array) -> Array:
        """Rows whose product with θ is the margin: positive where the class is right."""
        return np.multiply(matrix, (2 * targets - 1)[:, None], order="F")  # long columns are quicker than short rows

    def cost(self, theta: Array) -> Array:
        loss = in_blocks(lambda points: _mean_loss(points @ self._signed.T), theta, self.design.rows)
        penalty: Array = (self._penalty * theta * theta).sum(axis=-1)
        return loss + penalty

    def gradient(self, theta: Array) -> Array:
        return in_blocks(lambda points: self._gradient(points, self._signed), theta, self.design.rows)

    def batch_gradient(self, theta: Array, rows: Ints) -> Array:
        return self._gradient(theta, self._signed.take(rows, axis=0))

    def _gradient(self, theta: Array, signed: Array) -> Array:
        # sigmoid(−margin), written out to spare two passes over the rows.
        doubts = 1 / (1 + np.exp(theta.dot(signed.T)))
        gradient: Array = 2 * self._penalty * theta - doubts.dot(signed) / len(signed)
        return gradient

    def hessian(self, theta: Array) -> Array:
        points = theta.reshape(-1, self.dimension)
        matrices = np.array([self._curvature(self._signed, self._signed @ point) for point in points])
        return matrices.reshape(*theta.shape, self.dimension) + 2 * np.diag(self._penalty)

    @staticmethod
    def _curvature(signed: Array, margins: Array) -> Array:
        return signed.T * (sigmoid(margins) * sigmoid(-margins)) @ signed / len(signed)

    def row_curvature(self) -> float:
        return self.design.largest_row / 4 + 2 * float(self._penalty.max())

    def scores(self, theta: Array, cost: Array) -> tuple[Array, Array]:
        """No root-mean-square error; and the accuracy."""
        matrix, is_high = self.design.matrix, self.design.targets == 1
        accuracy = in_blocks(lambda points: ((points @ matrix.T > 0) == is_high).mean(axis=-1), theta, len(matrix))
        return np.full_like(cost, np.nan), accuracy

    def held_out_cost(self, features: Array, targets: Array) -> Callable[[Array], Array]:
        signed = self._sign(self.design.expand(features), targets)
        return lambda theta: in_blocks(lambda points: _mean_loss(points @ signed.T), theta, len(signed))

    def nearest_centre(self, theta: Array) -> Array:
        """The nearest minimiser; NaN when the classes are separable."""
        if self.minimizer is None:
            return np.full_like(theta, np.nan)
        flat = self.envelope.vectors[:, ~self.envelope.curved]
        return self.minimizer + (theta - self.minimizer) @ flat @ flat.T

    def nearest_stationary(self, theta: Array, scale: Array) -> Stationary:
        return Stationary(self.nearest_centre(theta), np.full(len(theta), NONE if self.minimizer is None else MINIMUM))

    def curvatures(self, theta: Array) -> tuple[Array, Array]:
        values, vectors = super().curvatures(theta)
        return np.maximum(values, 0) * self.envelope.curved, vectors

    def shape_at(self, centre: Array) -> Quadratic:
        """The curvature at the minimum, unless there is none or raw columns make it too thin to compute this way."""
        values, vectors = self.curvatures(centre)
        return Quadratic(values, vectors, centre, 0.0) if values[-1] > ROUNDING * values[0] else self.envelope

    @cached_property
    def _whiten(self) -> Array:
        """From coordinates in which the cost at θ = 0 is round, so that raw columns lose no digits."""
        curved = self.envelope.curved
        basis: Array = self.envelope.vectors[:, curved] / np.sqrt(self.envelope.eigenvalues[curved])
        return basis

    @cached_property
    def _round(self) -> tuple[Array, Array]:
        """The signed rows and the penalty's Hessian in those coordinates."""
        return self._signed @ self._whiten, 2 * (self._whiten.T * self._penalty) @ self._whiten

    def _solve(self, margins: Array, gradient: Array) -> Array:
        signed, penalty = self._round
        hessian = self._curvature(signed, margins) + penalty
        if not np.isfinite(hessian).all() or not np.isfinite(gradient).all():
            return np.full_like(gradient, np.nan)
        return np.linalg.lstsq(hessian, gradient, rcond=4 * EPS)[0].astype(np.float64)

    def newton_step(self, theta: Array, gradient: Array) -> tuple[Array, Mask]:
        pairs = zip(theta.reshape(-1, self.dimension), gradient.reshape(-1, self.dimension), strict=True)
        steps = [self._whiten @ self._solve(self._signed @ point, slope @ self._whiten) for point, slope in pairs]
        step = np.reshape(steps, theta.shape)
        return step, np.isfinite(length(step))

    @cached_property
    def minimizer(self) -> Array | None:
        """By damped Newton steps. None for separable classes."""
        signed, penalty = self._round
        point = np.zeros(len(penalty))

        def cost(candidate: Array) -> float:
            return float(_mean_loss(signed @ candidate) + 0.5 * candidate @ penalty @ candidate)

        for _ in range(_NEWTON_STEPS if len(point) else 0):
            checkpoint()
            margins = signed @ point
            step = -self._solve(margins, penalty @ point - sigmoid(-margins) @ signed / len(signed))
            if length(step) <= _SETTLED * (1 + length(point)):
                return self._whiten @ (point + step)
            # A direction that helps some rows and hurts none proves that the cost falls for ever.
            gains = (change for change in (margins, signed @ step) if change.max() > 0)
            if not self._penalty.any() and any(gain.min() >= -_HARMLESS * gain.max() for gain in gains):
                return None
            ceiling = cost(point) * (1 + ROUNDING)
            while cost(point + step) > ceiling:
                step /= 2
            point = point + step
        return self._whiten @ point
