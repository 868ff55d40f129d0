"""What a look inside a network shows, at one θ."""

from typing import NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.network.objective import Network

_NEAR_BOUND = 0.025
"""Of half the range: there, tanh and the sigmoid have a twentieth of their steepest slope."""
_TWIN_DECIMALS = 7
"""Twins drift apart by rounding alone, which stays well under this."""
_COMPARED_ROWS = 400
"""Each is compared with every other, which takes a millisecond or two."""
_ROWS_A_NEIGHBOUR = 20
_NEIGHBOURS = (2, 4)
"""The fewest and the most: in a small table, a third is already far away."""
_FEWEST_ROWS = 12
"""With fewer, neighbours cannot tell a pattern from noise."""
_CLEAR_CORRELATION = 0.35
"""Below it, neighbours explain less than an eighth of what is left."""
_CHANCE_DEVIATIONS = 2.5
"""Noise alone seldom goes so far."""


class Count(NamedTuple):
    """Of the neurons of one hidden layer, numbered from 1."""

    layer: int
    affected: float
    width: int

    @property
    def share(self) -> float:
        return self.affected / self.width


def dead(network: Network, theta: Array) -> list[Count]:
    """The ReLUs that give 0 on every row."""
    layers = [] if network.layers.activation.bounds else network.values(theta)[0]
    return [Count(place, int((~layer.any(axis=-1)).sum()), len(layer)) for place, layer in enumerate(layers, 1)]


def saturated(network: Network, theta: Array) -> list[Count]:
    """How many neurons are on a flat end of their activation, on the average row."""
    if not (bounds := network.layers.activation.bounds):
        return []
    middle, reach = np.mean(bounds), (1 - _NEAR_BOUND) * np.ptp(bounds) / 2
    return [
        Count(place, float((np.abs(layer - middle) > reach).mean(axis=-1).sum()), len(layer))
        for place, layer in enumerate(network.values(theta)[0], 1)
    ]


def twins(network: Network, theta: Array) -> list[Count]:
    """The neurons that only repeat another: the same weights and the same bias."""
    return [
        Count(place, len(matrix) - len({tuple(row) for row in matrix.round(_TWIN_DECIMALS).tolist()}), len(matrix))
        for place, matrix in enumerate(network.layers.matrices(theta)[:-1], 1)
    ]


def leaves_pattern(network: Network, theta: Array) -> bool:
    """Whether rows that lie close together err the same way. Noise would not."""
    if network.row_count < _FEWEST_ROWS:
        return True
    rows = np.linspace(0, network.row_count - 1, min(network.row_count, _COMPARED_ROWS)).astype(np.int64)
    errors = (network.output.predict(network.values(theta)[1]) - network.targets)[:, rows]
    inputs = network.inputs[:-1, rows]
    spread = inputs.std(axis=-1, keepdims=True)
    inputs = (inputs - inputs.mean(axis=-1, keepdims=True)) / np.where(spread > 0, spread, 1)
    # The squared distance, less a term that is the same along each row.
    distances = np.square(inputs).sum(axis=0) - 2 * inputs.T @ inputs
    np.fill_diagonal(distances, np.inf)
    count = np.clip(len(rows) // _ROWS_A_NEIGHBOUR, *_NEIGHBOURS)
    nearby = errors[:, np.argpartition(distances, count)[:, :count]].mean(axis=-1)
    correlation = (errors * nearby).sum() / np.sqrt(np.square(errors).sum() * np.square(nearby).sum())
    return bool(correlation > max(_CLEAR_CORRELATION, _CHANCE_DEVIATIONS / np.sqrt(len(rows))))
