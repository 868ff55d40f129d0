"""What a hidden neuron does with its weighted sum z. Derivatives are written in terms of its output a."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from descent_explorer.engine.arrays import Array

ActivationName = Literal["tanh", "relu", "sigmoid"]


@dataclass(frozen=True)
class Activation:
    apply: Callable[[Array], object]
    """Turns z into a, in place."""
    slope: Callable[[Array], Array]
    """da/dz."""
    bend: Callable[[Array], Array]
    """The derivative of that slope with respect to a."""
    bounds: tuple[float, float] | None
    """The values that a levels off at, if it does so on both sides."""


def _sigmoid(z: Array) -> None:
    np.reciprocal(1 + np.exp(-z), out=z)


ACTIVATIONS: dict[ActivationName, Activation] = {
    "tanh": Activation(lambda z: np.tanh(z, out=z), lambda a: 1 - a * a, lambda a: -2 * a, (-1, 1)),
    "relu": Activation(lambda z: np.maximum(z, 0, out=z), np.sign, np.zeros_like, None),
    "sigmoid": Activation(_sigmoid, lambda a: a * (1 - a), lambda a: 1 - 2 * a, (0, 1)),
}
