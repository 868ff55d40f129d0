"""The cost of a linear regression: a quadratic, so a full-batch step costs nothing per row."""

from collections.abc import Callable
from copy import copy

import numpy as np

from descent_explorer.engine.arrays import EPS, Array, Ints, length
from descent_explorer.engine.objectives.base import ITSELF
from descent_explorer.engine.objectives.design import Design
from descent_explorer.engine.objectives.factorisation import row_blocks, triangle_of
from descent_explorer.engine.objectives.quadratic import Quadratic, check_representable, check_spectrum
from descent_explorer.engine.spectrum import singular_pairs, solve


class LeastSquares(Quadratic):
    """J = weight·(mean squared error + ridge·‖w‖²/n). The weight is 1, ½, n or n/2, by convention."""

    envelope: "LeastSquares"
    rows = ITSELF
    _is_centred = False

    def __init__(self, design: Design, weight: float, ridge: float) -> None:
        self.design, self.row_count = design, design.rows
        self._weight, self._has_ridge = weight, ridge > 0
        self._penalty = design.penalised * ridge / design.rows
        factor, target, centre, leftover, self.redundant = _reduce(design, ridge)
        check_representable(factor, centre)
        values, vectors = singular_pairs(factor)
        eigenvalues = 2 * weight * values**2
        rank = len(factor)
        check_spectrum(eigenvalues[:rank])
        super().__init__(eigenvalues, vectors, centre, weight * leftover * leftover)
        # The same figure as centre·vectors, but without its cancellation along the steep directions.
        along = target @ (factor @ self.vectors[:, :rank] / values[:rank]) / values[:rank]
        direct_is_better = length(target) * values[0] / values[:rank] ** 2 < np.abs(centre) @ np.abs(vectors[:, :rank])
        self.centre_modes[:rank] = np.where(direct_is_better, along, self.centre_modes[:rank])

    def batch_gradient(self, theta: Array, rows: Ints) -> Array:
        part = self.design.matrix.take(rows, axis=0)
        residuals = theta.dot(part.T)  # on a few rows, `dot` takes half the time of `@`
        if not self._is_centred:
            residuals -= self.design.targets.take(rows)
        gradient: Array = residuals.dot(part) * (2 * self._weight / len(rows))
        return gradient + 2 * self._weight * self._penalty * theta if self._has_ridge else gradient

    def centred(self) -> Quadratic:
        centred = super().centred()
        centred.rows = rows = copy(self)
        rows._is_centred = True
        return centred

    def row_curvature(self) -> float:
        return 2 * self._weight * (self.design.largest_row + float(self._penalty.max()))

    def scores(self, theta: Array, cost: Array) -> tuple[Array, Array]:
        """The root-mean-square error in the target's own units, from the cost at θ; and no accuracy."""
        squared = np.maximum(cost / self._weight - np.vecdot(self._penalty * theta, theta), 0)
        return np.sqrt(squared) * self.design.target_scaling.scale[0], np.full_like(cost, np.nan)

    def held_out_cost(self, features: Array, targets: Array) -> Callable[[Array], Array]:
        """The cost on other rows, without the penalty, on the same scale as the training cost."""
        blocks = (
            np.column_stack([self.design.expand(features[part]), self.design.target_scaling.apply(targets[part])])
            for part in row_blocks(len(targets))
        )
        triangle = triangle_of(blocks, self.dimension + 1) * np.sqrt(self._weight / len(targets))
        return lambda theta: length(theta @ triangle[:, :-1].T - triangle[:, -1]) ** 2


def _reduce(design: Design, ridge: float) -> tuple[Array, Array, Array, float, list[int]]:
    """The mean squared error as ‖factor·θ − target‖² + leftover², with `factor` of full row rank.

    Also gives a minimiser, and the columns that the others make redundant.
    """
    table, scale = design.table, design.scaling.scale
    target_scale = float(design.target_scaling.scale[0])
    means = design.scaling.scaled_mean(table.columns)
    target_mean = design.target_scaling.scaled_mean(table.target_column)
    rows, target = table.basis @ table.to_raw / scale, table.target / target_scale
    if not design.intercept:
        rows, target = np.vstack([means, rows]), np.concatenate([target_mean, target])
    if ridge:
        rows = np.vstack([rows, np.sqrt(ridge / design.rows) * np.eye(len(scale))])
        target = np.concatenate([target, np.zeros(len(scale))])
    check_representable(rows, target, np.diag(table.to_raw) ** -1)
    if design.intercept and not ridge:
        solution = solve(table.basis, target, table.noise)
        weights = np.linalg.solve(table.to_raw, solution.x) * scale
    else:
        solution = solve(rows, target, np.full(len(scale), EPS))
        weights = solution.x
    span = solution.independent
    missed = 0.0 if span.shape[1] == len(target) else float(length(target - span @ (span.T @ target)))
    leftover = float(np.hypot(table.unexplained / target_scale, missed))
    if span.shape[1] < len(target):
        rows, target = span.T @ rows, span.T @ target
    if design.intercept:
        rows = np.block([[np.ones((1, 1)), means[None]], [np.zeros((len(rows), 1)), rows]])
        target = np.concatenate([target_mean, target])
        weights = np.concatenate([target_mean - means @ weights, weights])
    return rows, target, weights, leftover, solution.redundant
