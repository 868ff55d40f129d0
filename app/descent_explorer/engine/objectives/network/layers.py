"""A network's shape, and the passes through it. θ may have any leading axes.

A layer's values have a row for each neuron and a column for each row of data, then a last row of ones. Its matrix has
the biases as a last column, so one product applies both, and one gives both their gradients.
"""

from itertools import accumulate, pairwise

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.network.activations import Activation


def parameter_count(widths: tuple[int, ...]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))


def as_inputs(features: Array) -> Array:
    """From rows of scaled features to the first layer's values."""
    return np.vstack([np.ascontiguousarray(features.T), np.ones(len(features))])


class Layers:
    """θ is in the order of torch's `parameters_to_vector`: each layer's weights row by row, then its biases."""

    def __init__(self, widths: tuple[int, ...], activation: Activation) -> None:
        self.widths, self.activation, self.dimension = widths, activation, parameter_count(widths)
        shapes = [(outputs, inputs + 1) for inputs, outputs in pairwise(widths)]
        firsts = list(accumulate((rows * columns for rows, columns in shapes), initial=0))
        self._places = []
        """For each layer, where each entry of its matrix is in θ."""
        for first, (rows, columns) in zip(firsts, shapes, strict=False):
            weights, biases = np.split(first + np.arange(rows * columns), [rows * (columns - 1)])
            self._places.append(np.column_stack([weights.reshape(rows, -1), biases]))

    def matrices(self, theta: Array) -> list[Array]:
        return [theta.take(places, axis=-1) for places in self._places]

    def vector(self, matrices: list[Array]) -> Array:
        """The way back from `matrices`."""
        theta = np.empty((*matrices[0].shape[:-2], self.dimension))
        for places, matrix in zip(self._places, matrices, strict=True):
            theta.T[places.T] = matrix.T
        return theta

    def random_start(self, seed: int) -> Array:
        """As `torch.nn.Linear` draws it: uniform within ±1/√(the layer's inputs)."""
        bounds = self.vector([np.full(places.shape, (places.shape[1] - 1) ** -0.5) for places in self._places])
        return bounds * np.random.default_rng(seed).uniform(-1, 1, self.dimension)

    def forward(self, matrices: list[Array], inputs: Array) -> tuple[list[Array], Array]:
        """The values that enter each layer, and the last layer's scores."""
        values, rows = [inputs], inputs.shape[-1]
        for matrix in matrices[:-1]:
            layer = np.empty((*matrix.shape[:-2], matrix.shape[-2] + 1, rows))
            layer[..., -1, :] = 1
            self.activation.apply(np.matmul(matrix, values[-1], out=layer[..., :-1, :]))
            values.append(layer)
        return values, matrices[-1] @ values[-1]

    def backward(self, matrices: list[Array], values: list[Array], errors: Array) -> Array:
        """The gradient, from `errors`: the cost's slope along each score."""
        slopes = [errors @ values[-1].mT]
        for layer in range(len(matrices) - 1, 0, -1):
            errors = pulled_back(matrices[layer], errors)
            errors *= self.activation.slope(values[layer][..., :-1, :])
            slopes.append(errors @ values[layer - 1].mT)
        return self.vector(slopes[::-1])


def pulled_back(matrix: Array, errors: Array) -> Array:
    """From slopes along a layer's sums to slopes along the values that enter it."""
    weights = matrix[..., :-1].mT
    # For a single neuron this is an outer product, at which `@` is slow.
    return weights * errors if weights.shape[-1] == 1 else weights @ errors
