"""Evaluation: a flat list of operations, played on NumPy scalars for one point and on arrays for many."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from descent_explorer.engine.objectives.formula.graph import VARIABLES, Node, walk
from descent_explorer.engine.objectives.formula.operations import COMPUTE

Array = NDArray[np.float64]

_LIVE_NUMBERS = 2**22  # a batch is cut into pieces whose intermediate values fit in 32 MB
_MULTIPLIED_POWERS = range(2, 9)  # far quicker by multiplication than by pow


class Tape:
    """Computes `outputs`, arranged in `shape`. Its slots hold the constants, the variables, then each step's result."""

    def __init__(self, outputs: Sequence[Node], dimension: int, shape: tuple[int, ...]) -> None:
        nodes = walk(outputs)
        constants = {node: np.float64(node.value) for node in nodes if node.value is not None}
        slots = {node: slot for slot, node in enumerate(constants)}
        self._constants = list(constants.values())
        self._first_result = len(constants) + dimension
        self._steps: list[tuple[Callable[..., Any], int, int | None]] = []
        for node in nodes:
            if node.op in VARIABLES:
                slots[node] = len(constants) + VARIABLES.index(node.op)
            elif node.op == "pow" and node.value is None and (exponent := node.args[1].value) in _MULTIPLIED_POWERS:
                slots[node] = self._record_power(slots[node.args[0]], int(exponent or 0))
            elif node.value is None:
                slots[node] = self._record(node.op, *(slots[arg] for arg in node.args))
        self._outputs = [slots[node] for node in outputs]
        self._dimension = dimension
        self._shape = shape
        self.size = max(1, len(self._steps))

    def evaluate(self, theta: Array) -> Array:
        if theta.ndim == 1:
            results = np.array(self._play(theta))
            return results if len(self._shape) == 1 else results.reshape(self._shape)[()]
        points = theta.reshape(-1, self._dimension)
        results = np.empty((len(points), len(self._outputs)))
        piece = _LIVE_NUMBERS // self.size
        for start in range(0, len(points), piece):
            for index, values in enumerate(self._play(points[start : start + piece].T)):
                results[start : start + piece, index] = values
        return results.reshape(theta.shape[:-1] + self._shape)

    def _play(self, coordinates: Array) -> list[Any]:
        slots = [*self._constants, coordinates[0]]
        if self._dimension == 2:  # indexing is quicker than iterating over an array
            slots.append(coordinates[1])
        for compute, a, b in self._steps:
            slots.append(compute(slots[a]) if b is None else compute(slots[a], slots[b]))
        return [slots[slot] for slot in self._outputs]

    def _record(self, op: str, a: int, b: int | None = None) -> int:
        self._steps.append((COMPUTE[op], a, b))
        return self._first_result + len(self._steps) - 1

    def _record_power(self, base: int, exponent: int) -> int:
        result = base
        for bit in f"{exponent:b}"[1:]:
            result = self._record("mul", result, result)
            if bit == "1":
                result = self._record("mul", result, base)
        return result
