"""A function as its author wrote it, turned into one that takes a flat array and gives plain floats."""

import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from descent_explorer.engine.arrays import EPS, Array
from descent_explorer.engine.objectives.function import Function
from descent_explorer.engine.objectives.wide_function import WIDE_FROM, WideFunction
from descent_explorer.errors import InputError
from descent_explorer.problems.function import FunctionSpec

AnyFunction = Callable[..., Any]
_SINGLE_PRECISION = float(np.finfo(np.float32).eps)
_REORDERED_SUM = 1000
"""Roundings: more than a long sum changes by when it is taken in another order, as threads do."""


def as_lists(value: Any) -> Any:
    """Arrays, series and tensors as Python's own lists and numbers, at any depth."""
    if isinstance(value, list | tuple):
        return [as_lists(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def flat(value: Any) -> Array:
    """All its numbers in order, as a new array. It may be a pair such as (weights, bias)."""
    if isinstance(value, list | tuple):
        return np.concatenate([np.zeros(0), *map(flat, value)])
    if isinstance(value, str) or value is None:
        raise TypeError(f"not a number: {value!r}")
    numbers = np.array(value.tolist() if hasattr(value, "requires_grad") else value)
    return numbers.astype(np.float64, casting="unsafe" if numbers.dtype == object else "same_kind").ravel()


def point_of(start: Any, field: str) -> Array:
    try:
        point = flat(start)
    except (TypeError, ValueError):
        point = np.zeros(0)
    if not (len(point) and np.isfinite(point).all()):
        raise InputError("notebook.bad_start", (field,))
    return point


def required_names(function: AnyFunction) -> list[str]:
    """The arguments that a call must give, in order."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # some built-in functions have no signature
        return []
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return [each.name for each in parameters if each.kind in positional and each.default is each.empty]


def function_spec(cost: AnyFunction, gradient: AnyFunction | None, start: Any, field: str = "start") -> FunctionSpec:
    """`field` is the argument that gave `start`. What her functions raise at the start reaches her as it is."""
    for name, given in (("cost", cost), ("gradient", gradient)):
        if given is not None and not callable(given):
            raise InputError("notebook.not_a_function", (name,), name=name)
    if start is None:
        raise InputError("notebook.needs_start", (field,), name=field)
    point = point_of(start, field)
    cost_at, precision = _cost_at(_on_flat_array(cost, start, "cost"), point)
    gradient_at = gradient and _gradient_at(_on_flat_array(gradient, start, "gradient"), point)
    is_random = any(_varies(each, point, precision) for each in (cost_at, gradient_at) if each)
    if gradient is None and is_random:
        raise InputError("notebook.cost_varies", ("cost",))
    names = required_names(cost)
    function = (Function if len(point) < WIDE_FROM else WideFunction)(cost_at, gradient_at, point, precision)
    return FunctionSpec(function=function, names=tuple(names) if len(names) == len(point) else (), is_random=is_random)


def _on_flat_array(function: AnyFunction, start: Any, field: str) -> Callable[[Array], Any]:
    """θ is passed in the form that `start` has: f(θ), or f(x, y) with one argument for each entry of `start`."""
    names = required_names(function)
    if len(names) <= 1:
        shaped = _shaped_like(start)
        return function if shaped is None else lambda theta: function(shaped(theta))
    parts = list(start) if isinstance(start, list | tuple) or np.ndim(as_lists(start)) else [start]
    if len(parts) != len(names):
        raise InputError("notebook.extra_arguments", (field,), names=names, first=names[0], name=field)
    split = _splitter(parts)
    return lambda theta: function(*split(theta))


def _shaped_like(start: Any) -> Callable[[Array], Any] | None:
    """None where the flat array itself will do."""
    if hasattr(start, "new_tensor"):
        like = start if start.is_floating_point() else start.float()
        return lambda theta: like.new_tensor(theta).reshape(like.shape)
    try:
        shape = np.shape(as_lists(start))
    except ValueError:  # parts of different sizes, such as (weights, bias)
        return _splitter(list(start))
    return None if len(shape) == 1 else (lambda theta: theta.reshape(shape)) if shape else (lambda theta: theta[0])


def _splitter(parts: list[Any]) -> Callable[[Array], list[Any]]:
    if all(isinstance(part, int | float | np.number) for part in parts):
        return list
    ends = np.cumsum([len(flat(part)) for part in parts]).tolist()
    pieces = list(zip(map(_shaped_like, parts), map(slice, [0, *ends], ends), strict=False))
    return lambda theta: [shaped(theta[place]) if shaped else theta[place] for shaped, place in pieces]


def _cost_at(call: Callable[[Array], Any], start: Array) -> tuple[Callable[[Array], float], float]:
    """With the precision of the floats that it computes in."""
    first = call(start.copy())
    _check_size(first, 1, "cost")

    def cost(theta: Array) -> float:
        try:
            value = call(theta)
        except OverflowError:  # Python's floats raise it where NumPy's become infinite
            return math.inf
        return value if isinstance(value, float) else flat(value).item()

    return cost, _SINGLE_PRECISION if "float32" in str(getattr(first, "dtype", "")) else EPS


def _gradient_at(call: Callable[[Array], Any], start: Array) -> Callable[[Array], Any]:
    first = call(start.copy())
    _check_size(first, len(start), "gradient")
    # NumPy takes the usual results as they are, which is several times quicker than `flat`.
    is_usual = isinstance(first, np.ndarray) and first.shape == start.shape
    is_usual |= isinstance(first, list | tuple) and all(isinstance(item, int | float) for item in first)
    return call if is_usual else lambda theta: flat(call(theta))


def _check_size(result: Any, size: int, field: str) -> None:
    try:
        given = len(flat(result))
    except (TypeError, ValueError):
        key = "notebook.returns_none" if result is None else "notebook.returns_no_number"
        raise InputError(key, (field,), given=repr(result)[:60]) from None
    if given != size:
        raise InputError(f"notebook.{field}_size", (field,), given=given, count=size)


def _varies(function: Callable[[Array], Any], start: Array, precision: float) -> bool:
    first, second = flat(function(start.copy())), flat(function(start.copy()))
    return bool(np.abs(first - second).max() > _REORDERED_SUM * precision * np.abs(first).max())
