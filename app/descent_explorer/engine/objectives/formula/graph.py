"""Expressions as a graph in which equal subexpressions are one node. Nothing here or downstream recurses over it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import count
from operator import attrgetter

import numpy as np

from descent_explorer.engine.objectives.formula.operations import ARITHMETIC, COMPUTE, CONSTANTS

VARIABLES = ("x", "y")  # whatever the user calls them
_EXACT_BITS = 4096  # enough for any float; longer fractions are rounded


class Node:
    """`op` is "number", a variable, a constant or an operation; `value` is set on whatever is constant and finite."""

    __slots__ = ("args", "op", "rank", "value")

    def __init__(self, op: str, args: tuple["Node", ...], value: Fraction | None, rank: int) -> None:
        self.op = op
        self.args = args
        self.value = value
        self.rank = rank  # above that of its arguments

    @property
    def number(self) -> Fraction | None:
        """The value of a plain number; None for π or ln 2, which stay symbols in print."""
        return self.value if self.op == "number" else None


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[object, Node] = {}
        self._ranks = count()

    def number(self, value: Fraction | int) -> Node:
        key = value.as_integer_ratio()
        return self._nodes.get(key) or self._add(key, "number", (), Fraction(value))

    def node(self, op: str, *args: Node) -> Node:
        """The operation exactly as given, with no simplification."""
        key = (op, args)
        if known := self._nodes.get(key):
            return known
        values = [arg.value for arg in args if arg.value is not None]
        if op in CONSTANTS:
            return self._add(key, op, args, Fraction(CONSTANTS[op]))
        return self._add(key, op, args, calculate(op, values) if args and len(values) == len(args) else None)

    def _add(self, key: object, op: str, args: tuple[Node, ...], value: Fraction | None) -> Node:
        return self._nodes.setdefault(key, Node(op, args, value, next(self._ranks)))


def walk(roots: Iterable[Node]) -> list[Node]:
    """Each node under the roots once, arguments first."""
    pending = list(roots)
    seen = set()
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            pending += node.args
    return sorted(seen, key=attrgetter("rank"))


def calculate(op: str, values: Sequence[Fraction]) -> Fraction | None:
    """An operation on constants, exact where that is cheap; None if it is undefined or out of floats' range."""
    try:
        if op in ARITHMETIC and (op != "pow" or _is_small_power(*values)):
            exact = bounded(ARITHMETIC[op](*values))
            return exact if float(exact) or not exact else None
        with np.errstate(all="ignore"):
            return Fraction(float(COMPUTE[op](*map(np.float64, values))))
    except (ArithmeticError, ValueError):
        return None


def bounded(value: Fraction) -> Fraction:
    """The value, rounded if it has grown long. Raises OverflowError beyond the range of floats."""
    rounded = float(value)
    return value if _bits(value) <= _EXACT_BITS else Fraction(rounded)


def _is_small_power(base: Fraction, exponent: Fraction) -> bool:
    return exponent.denominator == 1 and abs(exponent.numerator) * _bits(base) <= _EXACT_BITS


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()
