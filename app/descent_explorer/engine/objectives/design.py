"""The scaled table that descent sees, and the way back to the data's own units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.factorisation import Factorisation
from descent_explorer.engine.objectives.scaling import Scaling


@dataclass(frozen=True)
class Design:
    table: Factorisation
    scaling: Scaling
    target_scaling: Scaling
    intercept: bool

    @property
    def rows(self) -> int:
        return self.table.columns.rows

    @cached_property
    def penalised(self) -> Array:
        """1 for each parameter that ridge shrinks, 0 for the intercept."""
        return np.concatenate([np.zeros(int(self.intercept)), np.ones(len(self.scaling.scale))])

    def scaled(self, features: Array) -> Array:
        """Rows of raw features to rows of scaled terms."""
        return self.scaling.apply(self.table.terms.expand(features))

    def expand(self, features: Array) -> Array:
        """Rows of raw features to rows of the design matrix."""
        scaled = self.scaled(features)
        return np.column_stack([np.ones(len(scaled)), scaled]) if self.intercept else scaled

    @cached_property
    def matrix(self) -> Array:
        """Row-major, so that taking a batch copies only its rows."""
        return np.ascontiguousarray(self.expand(self.table.features))

    @cached_property
    def targets(self) -> Array:
        return self.target_scaling.apply(self.table.targets)

    @cached_property
    def largest_row(self) -> float:
        """The largest squared norm of a row."""
        return float(np.einsum("ij,ij->i", self.matrix, self.matrix).max())

    def unscale_target(self, scaled: Array) -> Array:
        return self.target_scaling.shift + self.target_scaling.scale * scaled

    def in_data_units(self, theta: Array) -> Array:
        """θ as the intercept (0 without one), then the coefficient of each raw term."""
        weights = theta[..., int(self.intercept) :] / self.scaling.scale * self.target_scaling.scale
        offset = self.unscale_target(theta[..., :1] * self.intercept) - (weights @ self.scaling.shift)[..., None]
        return np.concatenate([offset, weights], axis=-1) + 0.0
