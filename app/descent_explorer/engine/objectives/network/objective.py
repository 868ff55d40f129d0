"""A network's mean loss over the rows of a table."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, in_blocks
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.objectives.network.layers import Layers, pulled_back
from descent_explorer.engine.objectives.network.outputs import Output

_OPERATIONS_A_NEURON = 2
_WEIGHTS_AN_OPERATION = 20
"""For each row. Matrix products do many multiplications in the time that `size` counts as one operation."""


class Network(Objective):
    """`inputs` are the first layer's values, and `targets` have shape (outputs, rows)."""

    is_defined_everywhere = True
    is_searchable = False

    def __init__(self, layers: Layers, output: Output, inputs: Array, targets: Array) -> None:
        self.layers, self.output, self.inputs, self.targets = layers, output, inputs, targets
        self.dimension, self.rows, self.row_count = layers.dimension, self, inputs.shape[-1]
        neurons = sum(layers.widths[1:])
        self.size = self.row_count * (_OPERATIONS_A_NEURON * neurons + layers.dimension // _WEIGHTS_AN_OPERATION)
        self.calls = 16 * len(layers.widths)
        self.numbers_held = self.row_count * neurons
        """By one pass, for one θ."""

    def values(self, theta: Array) -> tuple[list[Array], Array]:
        """Each hidden layer's outputs on each row, and the scores."""
        values, scores = self.layers.forward(self.layers.matrices(theta), self.inputs)
        return [layer[..., :-1, :] for layer in values[1:]], scores

    def cost(self, theta: Array) -> Array:
        return in_blocks(lambda points: self._mean_loss(self.values(points)[1]), theta, self.numbers_held)

    def _mean_loss(self, scores: Array) -> Array:
        loss: Array = self.output.losses(scores, self.targets).mean(axis=-1)
        return loss

    @cached_property
    def constant_cost(self) -> float:
        """That of the best model that ignores the inputs."""
        scores = self.output.scores_for(self.targets.mean(axis=-1, keepdims=True))
        # A class with no row has a score of −∞, and no part in the cost.
        return float(self._mean_loss(np.nan_to_num(scores)))

    def accuracy(self, theta: Array) -> Array:
        """The share of the rows whose own class is the likeliest."""

        def of_block(points: Array) -> Array:
            scores = self.values(points)[1]
            if len(self.targets) == 1:
                return np.array(((scores > 0) == self.targets).mean(axis=(-2, -1)))
            return np.array((scores.argmax(axis=-2) == self.targets.argmax(axis=0)).mean(axis=-1))

        return in_blocks(of_block, theta, self.numbers_held)

    def gradient(self, theta: Array) -> Array:
        return in_blocks(self._gradient, theta, self.numbers_held)

    def batch_gradient(self, theta: Array, rows: Ints) -> Array:
        return self._gradient(theta, rows)

    def _gradient(self, theta: Array, rows: Ints | None = None) -> Array:
        inputs, targets = self.inputs, self.targets
        if rows is not None:
            inputs, targets = inputs.take(rows, axis=-1), targets.take(rows, axis=-1)
        matrices = self.layers.matrices(theta)
        values, scores = self.layers.forward(matrices, inputs)
        errors = (self.output.predict(scores) - targets) * (self.output.error_factor / inputs.shape[-1])
        return self.layers.backward(matrices, values, errors)

    def row_curvature(self) -> float:
        """Roughly: that of one neuron on the longest row."""
        return self.output.error_factor * float(np.square(self.inputs).sum(axis=0).max())

    def hessian(self, theta: Array) -> Array:
        units = np.eye(self.dimension)
        matrices = [
            in_blocks(self.hessian_product(point), units, self.numbers_held)
            for point in theta.reshape(-1, self.dimension)
        ]
        return np.reshape(matrices, (*theta.shape, self.dimension))

    def hessian_product(self, theta: Array) -> Callable[[Array], Array]:
        """The function v ↦ H·v: both passes of the gradient, differentiated along v (Pearlmutter, 1994)."""
        layers, activation, factor = self.layers, self.layers.activation, self.output.error_factor / self.row_count
        matrices = layers.matrices(theta)
        values, scores = layers.forward(matrices, self.inputs)
        predictions = self.output.predict(scores)
        hidden = [layer[..., :-1, :] for layer in values[1:]]
        slopes = [activation.slope(layer) for layer in hidden]
        errors = [(predictions - self.targets) * factor]
        twists: list[Array] = []
        for matrix, layer, slope in zip(matrices[:0:-1], hidden[::-1], slopes[::-1], strict=True):
            pull = pulled_back(matrix, errors[0])
            errors.insert(0, pull * slope)
            twists.insert(0, pull * activation.bend(layer))

        def product(direction: Array) -> Array:
            turns = layers.matrices(direction)
            change, changes = turns[0] @ values[0], []
            for layer, slope in enumerate(slopes, 1):
                changes.append(slope * change)
                change = turns[layer] @ values[layer] + matrices[layer][..., :-1] @ changes[-1]
            change = self.output.respond(predictions, change) * factor
            parts = []
            for layer in range(len(slopes), 0, -1):
                parts.append(change @ values[layer].mT)
                parts[-1][..., :-1] += errors[layer] @ changes[layer - 1].mT
                pull = pulled_back(turns[layer], errors[layer]) + pulled_back(matrices[layer], change)
                change = slopes[layer - 1] * pull + twists[layer - 1] * changes[layer - 1]
            return layers.vector([change @ values[0].mT, *parts[::-1]])

        return product
