"""The terms of a linear model: its features, their powers and products, and an indicator for each category."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask


class Factor(NamedTuple):
    """A feature's own value or, with a `category`, 1 where the feature equals that code and 0 elsewhere."""

    feature: int
    category: int | None = None


@dataclass(frozen=True)
class Terms:
    factors: tuple[Factor, ...]
    products: tuple[tuple[int, ...], ...]
    """The places of each term's factors: x²y is (0, 0, 1). Without any one of them, it is an earlier term."""

    @classmethod
    def of(cls, factors: Sequence[Factor], degree: int, interactions: bool) -> "Terms":
        """x, x², y, y²; or with interactions x, y, x², xy, y², in the order of scikit-learn's PolynomialFeatures."""

        def may_follow(last: Factor, factor: Factor) -> bool:
            # An indicator is its own square, and no row is in two categories of one feature.
            return factor.category is None if factor.feature == last.feature else interactions

        products: list[tuple[int, ...]] = [(place,) for place in range(len(factors))]
        for product in products:  # which grows as it is walked
            if len(product) < degree:
                later = range(product[-1], len(factors))
                products += [(*product, place) for place in later if may_follow(factors[product[-1]], factors[place])]
        return cls(tuple(factors), tuple(products if interactions else sorted(products)))

    @staticmethod
    def count(factors: Sequence[Factor], degree: int, interactions: bool) -> int:
        """How many terms `of` would make, which can be far too many to list."""
        if not interactions:
            return sum(degree if factor.category is None else 1 for factor in factors)
        by_degree = [1] + [0] * degree
        for feature in {factor.feature for factor in factors}:
            own = [factor for factor in factors if factor.feature == feature]
            lowest = [0 if own[0].category is None else max(total - 1, 0) for total in range(degree + 1)]
            by_degree = [
                ways + len(own) * sum(by_degree[lowest[total] : total]) for total, ways in enumerate(by_degree)
            ]
        return sum(by_degree) - 1

    def __len__(self) -> int:
        return len(self.products)

    @cached_property
    def exponents(self) -> Ints:
        """Of each factor, in each term."""
        return np.array([np.bincount(product, minlength=len(self.factors)) for product in self.products])

    @cached_property
    def uses(self) -> Mask:
        """For each term, whether each feature is in it."""
        features = np.array([factor.feature for factor in self.factors])
        return np.asarray(self.exponents @ (features[:, None] == np.arange(features[-1] + 1)) > 0)

    @cached_property
    def has_categories(self) -> bool:
        return any(factor.category is not None for factor in self.factors)

    def expand(self, features: Array) -> Array:
        """Rows of features to rows of terms."""
        return self.multiply(self.factor_values(features))

    def factor_values(self, features: Array) -> Array:
        if not self.has_categories:
            return features
        columns = [features[:, place] if code is None else features[:, place] == code for place, code in self.factors]
        return np.array(columns, dtype=np.float64).T

    def multiply(self, factors: Array) -> Array:
        if len(self.products) == len(self.factors):
            return factors
        terms = np.empty((len(self.products), len(factors)))
        made: dict[tuple[int, ...], Array | float] = {(): 1.0}
        for product, term in zip(self.products, terms, strict=True):
            made[product] = np.multiply(made[product[:-1]], factors[:, product[-1]], out=term)
        return terms.T
