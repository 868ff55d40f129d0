"""The user's own Python function. It can be given in Python only, never in a request over HTTP."""

from typing import Literal

from pydantic import InstanceOf

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.objectives.function import Function
from descent_explorer.problems.base import Problem, Spec, Validation

_SURVEYED_SIZE = {1: 100_000, 2: 10_000}
"""By dimension, the largest `size` at which the search for every stationary point takes about a second."""


class FunctionSpec(Spec):
    kind: Literal["function"] = "function"
    function: InstanceOf[Function]
    names: tuple[str, ...] = ()
    """Of the parameters, if the function takes them one by one."""
    is_random: bool = False
    """Two calls at one point give two results, as with mini-batches of her own."""
    measured_gradient: bool = False
    """Set her gradient aside, and measure it on the cost."""

    @property
    def objective(self) -> Function:
        return self.function.without_gradient if self.measured_gradient else self.function

    def build(self, start: Array | None, validation: Validation | None) -> Problem:
        return FunctionProblem(self, self.function.start if start is None else start)


class FunctionProblem(Problem):
    def __init__(self, spec: FunctionSpec, start: Array) -> None:
        self._spec = spec
        super().__init__(spec.objective, start)

    def parameters(self, lang: str) -> list[str]:
        return list(self._spec.names) or super().parameters(lang)

    @property
    def terrain(self) -> Objective | None:
        is_quick = self.objective.size <= _SURVEYED_SIZE.get(self.objective.dimension, 0)
        return self.objective if is_quick and not self._spec.is_random else None
