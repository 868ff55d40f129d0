"""Exact derivatives. Each node is differentiated once, so a derivative is a few times the size of its formula."""

from collections.abc import Callable, Sequence

from descent_explorer.engine.objectives.formula.algebra import Algebra
from descent_explorer.engine.objectives.formula.graph import Node, walk

# The derivative of f(u), from the algebra, u and u′.
_CHAIN_RULES: dict[str, Callable[[Algebra, Node, Node], Node]] = {
    "neg": lambda g, u, du: g.negated(du),
    "abs": lambda g, u, du: g.times(du, g.node("sign", u)),
    "sign": lambda g, u, du: g.zero,
    "step": lambda g, u, du: g.zero,
    "relu": lambda g, u, du: g.times(du, g.node("sign", g.node("relu", u))),
    "nonnegative": lambda g, u, du: du,
    "sqrt": lambda g, u, du: g.over(du, g.times(g.two, g.node("sqrt", u))),
    "exp": lambda g, u, du: g.times(du, g.node("exp", u)),
    "ln": lambda g, u, du: g.over(du, g.node("nonnegative", u)),
    "log2": lambda g, u, du: g.over(du, g.times(g.node("nonnegative", u), g.node("ln", g.two))),
    "log10": lambda g, u, du: g.over(du, g.times(g.node("nonnegative", u), g.node("ln", g.number(10)))),
    "sin": lambda g, u, du: g.times(du, g.node("cos", u)),
    "cos": lambda g, u, du: g.negated(g.times(du, g.node("sin", u))),
    "tan": lambda g, u, du: g.over(du, g.square(g.node("cos", u))),
    "asin": lambda g, u, du: g.over(du, g.node("sqrt", g.minus(g.one, g.square(u)))),
    "acos": lambda g, u, du: g.negated(_CHAIN_RULES["asin"](g, u, du)),
    "atan": lambda g, u, du: g.over(du, g.plus(g.one, g.square(u))),
    "sinh": lambda g, u, du: g.times(du, g.node("cosh", u)),
    "cosh": lambda g, u, du: g.times(du, g.node("sinh", u)),
    # On a plateau, 1 − tanh² and σ(1 − σ) would round to zero; these forms keep their digits.
    "tanh": lambda g, u, du: g.times(du, g.square(g.node("sech", u))),
    "sech": lambda g, u, du: g.negated(g.times(du, g.times(g.node("sech", u), g.node("tanh", u)))),
    "sigmoid": lambda g, u, du: g.times(du, g.times(g.node("sigmoid", u), g.node("sigmoid", g.negated(u)))),
    "softplus": lambda g, u, du: g.times(du, g.node("sigmoid", u)),
}


def derivatives(roots: Sequence[Node], variable: str, algebra: Algebra) -> list[Node]:
    """The partial derivative of each root with respect to `variable`."""
    slopes: dict[Node, Node] = {}
    for node in walk(roots):
        inner = [slopes[arg] for arg in node.args]
        if inner.count(algebra.zero) == len(inner):
            slopes[node] = algebra.one if node.op == variable else algebra.zero
        elif len(inner) == 1:
            slopes[node] = _CHAIN_RULES[node.op](algebra, node.args[0], inner[0])
        else:
            slopes[node] = _binary_rule(algebra, node, *inner)
    return [slopes[root] for root in roots]


def _binary_rule(g: Algebra, node: Node, du: Node, dv: Node) -> Node:
    u, v = node.args
    match node.op:
        case "add":
            return g.plus(du, dv)
        case "sub":
            return g.minus(du, dv)
        case "mul":
            return g.plus(g.times(du, v), g.times(u, dv))
        case "div":
            return g.minus(g.over(du, v), g.over(g.times(u, dv), g.square(v)))
        case "max" | "min":  # at a tie, the mean of the two slopes
            lead = g.minus(u, v) if node.op == "max" else g.minus(v, u)
            return g.plus(g.times(du, g.node("step", lead)), g.times(dv, g.node("step", g.negated(lead))))
        case _:
            through_base = g.times(g.times(v, du), g.power(u, g.minus(v, g.one)))
            if dv is g.zero:
                return through_base
            return g.plus(through_base, g.times(g.times(dv, g.node("ln", u)), node))
