"""How the last layer's scores are read and scored. Scores and targets have shape (..., outputs, rows)."""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.logistic import sigmoid

OutputName = Literal["linear", "logistic", "softmax"]


class Output(ABC):
    error_factor = 1.0
    """The slope of a row's loss along its scores is this times (prediction − target)."""

    @abstractmethod
    def predict(self, scores: Array) -> Array: ...

    @abstractmethod
    def losses(self, scores: Array, targets: Array) -> Array:
        """One for each row."""

    @abstractmethod
    def respond(self, predictions: Array, change: Array) -> Array:
        """How fast the predictions move when the scores move along `change`."""

    @abstractmethod
    def scores_for(self, predictions: Array) -> Array:
        """Scores that give these predictions."""


class LinearOutput(Output):
    """The mean squared error."""

    error_factor = 2.0

    def predict(self, scores: Array) -> Array:
        return scores

    def losses(self, scores: Array, targets: Array) -> Array:
        return np.square(scores - targets)[..., 0, :]

    def respond(self, predictions: Array, change: Array) -> Array:
        return change

    def scores_for(self, predictions: Array) -> Array:
        return predictions


class LogisticOutput(Output):
    """The mean log-loss of two classes, from one score."""

    def predict(self, scores: Array) -> Array:
        return sigmoid(scores)

    def losses(self, scores: Array, targets: Array) -> Array:
        margins = (scores * (2 * targets - 1))[..., 0, :]
        losses: Array = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
        return losses

    def respond(self, predictions: Array, change: Array) -> Array:
        return predictions * (1 - predictions) * change

    def scores_for(self, predictions: Array) -> Array:
        return np.log(predictions / (1 - predictions))


class SoftmaxOutput(Output):
    """The mean cross-entropy, from one score a class. A row's target is 1 for its class and 0 for the others."""

    def predict(self, scores: Array) -> Array:
        odds = np.exp(scores - scores.max(axis=-2, keepdims=True))
        shares: Array = odds / odds.sum(axis=-2, keepdims=True)
        return shares

    def losses(self, scores: Array, targets: Array) -> Array:
        lowered = scores - scores.max(axis=-2, keepdims=True)
        losses: Array = np.log(np.exp(lowered).sum(axis=-2)) - (lowered * targets).sum(axis=-2)
        return losses

    def respond(self, predictions: Array, change: Array) -> Array:
        response: Array = predictions * (change - (predictions * change).sum(axis=-2, keepdims=True))
        return response

    def scores_for(self, predictions: Array) -> Array:
        return np.log(predictions)


OUTPUTS: dict[OutputName, Output] = {"linear": LinearOutput(), "logistic": LogisticOutput(), "softmax": SoftmaxOutput()}
