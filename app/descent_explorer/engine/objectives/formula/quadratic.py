"""Recognises polynomials of degree at most 2, in exact arithmetic: a singular form stays singular."""

from fractions import Fraction

import numpy as np

from descent_explorer.engine.objectives.formula.graph import Node, bounded, walk
from descent_explorer.engine.objectives.formula.tape import Array

# Nonzero coefficients by monomial: "", "x", "y", "xx", "xy" or "yy".
Polynomial = dict[str, Fraction]


def quadratic_form(root: Node, dimension: int) -> tuple[Array, Array, float] | None:
    """(A, b, c) with root = ½θᵀAθ − bᵀθ + c; None if it has no such form in finite floats."""
    expanded: dict[Node, Polynomial] = {}
    try:
        for node in walk([root]):
            terms = _expand(node, [expanded[arg] for arg in node.args])
            if terms is None or any(len(monomial) > 2 for monomial in terms):
                return None
            expanded[node] = {monomial: bounded(factor) for monomial, factor in terms.items() if factor}
        c, x, y, xx, xy, yy = (expanded[root].get(monomial, 0) for monomial in ("", "x", "y", "xx", "xy", "yy"))
        a, b = np.array([[2 * xx, xy], [xy, 2 * yy]], dtype=float), np.array([-x, -y], dtype=float)
    except OverflowError:
        return None
    return a[:dimension, :dimension], b[:dimension], float(c)


def _expand(node: Node, args: list[Polynomial]) -> Polynomial | None:
    if node.value is not None:
        return {"": node.value}
    if not args:
        return {node.op: Fraction(1)}
    p, q = args[0], args[-1]
    match node.op:
        case "neg":
            return _negative(p)
        case "add":
            return _sum(p, q)
        case "sub":
            return _sum(p, _negative(q))
        case "mul":
            return _product(p, q)
        case "div" if q.keys() == {""}:
            return _product(p, {"": 1 / q[""]})
        case "pow":
            return _power(p, node.args[1].value)
    return None


def _negative(p: Polynomial) -> Polynomial:
    return {monomial: -factor for monomial, factor in p.items()}


def _sum(p: Polynomial, q: Polynomial) -> Polynomial:
    return p | {monomial: p.get(monomial, 0) + factor for monomial, factor in q.items()}


def _product(p: Polynomial, q: Polynomial) -> Polynomial:
    result: Polynomial = {}
    for monomial, factor in p.items():
        result = _sum(result, {"".join(sorted(monomial + other)): factor * q[other] for other in q})
    return result


def _power(p: Polynomial, exponent: Fraction | None) -> Polynomial | None:
    if exponent == 0:
        return {"": Fraction(1)}
    if exponent == 1:
        return p
    return _product(p, p) if exponent == 2 else None
