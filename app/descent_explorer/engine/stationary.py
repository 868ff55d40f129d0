"""Stationary points, and their kinds."""

from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask


class PointKind(StrEnum):
    FLAT = auto()
    MINIMUM = auto()
    MAXIMUM = auto()
    SADDLE = auto()


# Indexed by: rises somewhere (1) + falls somewhere (2).
KINDS = tuple(PointKind)
FLAT, MINIMUM, MAXIMUM, SADDLE = range(4)
NONE = -1


class Stationary(NamedTuple):
    """For each of several points: a stationary point (NaN if none was found) and its index in KINDS (else NONE)."""

    theta: Array
    kind: Ints

    @classmethod
    def none(cls, like: Array) -> "Stationary":
        return cls(np.full(like.shape, np.nan), np.full(len(like), NONE))

    def only(self, chosen: Ints | Mask) -> "Stationary":
        return Stationary(self.theta[chosen], self.kind[chosen])

    def where(self, kept: Mask) -> "Stationary":
        return Stationary(np.where(kept[:, None], self.theta, np.nan), np.where(kept, self.kind, NONE))

    def or_else(self, other: "Stationary") -> "Stationary":
        known = self.kind != NONE
        return Stationary(np.where(known[:, None], self.theta, other.theta), np.where(known, self.kind, other.kind))
