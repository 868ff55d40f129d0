"""An update function of the user's own, as a method."""

import inspect
from copy import deepcopy
from types import CellType, FunctionType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.optimizers.base import Method, Rule
from descent_explorer.engine.theory import Scalars
from descent_explorer.errors import InputError
from descent_explorer.notebook.own_function import AnyFunction, flat

RATE_NAMES = ("lr", "learning_rate", "eta", "alpha", "rate", "step_size")
_STEP_NAMES = ("k", "t")

Kept = tuple[AnyFunction, Any]
"""For one run: her function and its state."""


class OwnState(NamedTuple):
    step: int
    states: NDArray[np.object_] | None
    """Hers, in a row for each run, as any rule's state is; None before the first step."""


class OwnUpdate:
    """It takes θ and the gradient; then, in any order, those that it wants of η, `state` and the step's number."""

    def __init__(self, function: AnyFunction) -> None:
        self._function = function
        self.name = getattr(function, "__name__", type(function).__name__).replace("<lambda>", "update")
        if isinstance(function, type):
            raise InputError("notebook.update_arguments", ("method",))
        parameters = list(inspect.signature(function).parameters.values())
        rest = {each.name: each for each in parameters[2:] if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)}
        state = rest.pop("state", None)
        self._takes_state = state is not None
        self._first_state = {} if state is None or state.default is state.empty else state.default
        self._step_name = next((name for name in _STEP_NAMES if rest.pop(name, None)), None)
        required = [name for name, each in rest.items() if each.default is each.empty]
        if len(parameters) < 2 or len(required) > 1:
            raise InputError("notebook.update_arguments", ("method",))
        self._rate_name = next((name for name in (*required, *RATE_NAMES) if name in rest), None)
        self.takes_rate = self._rate_name is not None
        self.default_rate = rest[self._rate_name].default if self._rate_name and not required else None

    def first_state(self) -> Kept:
        """She may also keep a state in an object, a closure or a global variable, so each run has its own of those."""
        function, state = deepcopy((self._function, self._first_state))
        return _with_own_variables(function) if isinstance(function, FunctionType) else function, state

    def __call__(self, kept: Kept, theta: Array, gradient: Array, rate: float, step: int) -> tuple[Kept, Array]:
        """A run that has overflowed is past saving, and her function is spared its infinities."""
        if not np.isfinite(theta @ gradient) and not np.isfinite([theta, gradient]).all():
            return kept, np.full_like(theta, np.nan)
        function, state = kept
        named: dict[str, Any] = {"state": state} if self._takes_state else {}
        if self._rate_name:
            named[self._rate_name] = rate
        if self._step_name:
            named[self._step_name] = step + (self._step_name == "t")
        hers = theta.copy()
        result = function(hers, gradient.copy(), **named)
        if result is None:
            if step == 0 and gradient.any() and np.array_equal(hers, theta):
                raise InputError("notebook.update_returns_none", ("method",))
            return kept, hers
        if self._takes_state and isinstance(result, tuple) and len(result) == 2:
            result, state = result
        if len(moved := flat(result)) != len(theta):
            raise InputError("notebook.update_size", ("method",), given=len(moved), count=len(theta))
        return (function, state), moved


def _with_own_variables(function: FunctionType) -> FunctionType:
    def own(value: Any) -> Any:
        return deepcopy(value) if isinstance(value, np.ndarray | list | dict) else value

    code, shared = function.__code__, function.__globals__
    variables = shared | {name: own(shared[name]) for name in code.co_names if name in shared}
    cells = tuple(CellType(own(cell.cell_contents)) for cell in function.__closure__ or ())
    twin = FunctionType(code, variables, function.__name__, tuple(map(own, function.__defaults__ or ())), cells)
    twin.__kwdefaults__ = own(function.__kwdefaults__)
    return twin


def rule_of(own: OwnUpdate) -> type[Method]:
    class OwnRule(Rule[OwnState]):
        def init(self) -> OwnState:
            return OwnState(0, None)

        def update(self, state: OwnState, theta: Array, gradient: Array, rate: Scalars) -> tuple[OwnState, Array]:
            step, before = state
            after = np.empty((*theta.shape[:-1], 1), dtype=object)
            if theta.ndim == 1:
                after[0], moved = own(state_of(before, 0), theta, gradient, float(rate), step)
                return OwnState(step + 1, after), moved
            moved, rates = np.empty_like(theta), np.broadcast_to(rate, after.shape)[:, 0].tolist()
            for run, each in enumerate(zip(theta, gradient, rates, strict=True)):
                after[run, 0], moved[run] = own(state_of(before, run), *each, step)
            return OwnState(step + 1, after), moved

    def state_of(states: NDArray[np.object_] | None, run: int) -> Any:
        return own.first_state() if states is None else states.item(run)

    return OwnRule
