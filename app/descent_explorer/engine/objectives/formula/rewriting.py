"""The typed formula in a form that is equal to it, has the same domain, and behaves better in floating point."""

from descent_explorer.engine.objectives.formula.algebra import Algebra
from descent_explorer.engine.objectives.formula.graph import Node, walk
from descent_explorer.engine.objectives.formula.operations import ARITHMETIC


def stabilised(root: Node, algebra: Algebra) -> Node:
    """Do the arithmetic on plain numbers, and name the sigmoids and softpluses that were written out.

    Left as typed, the slope of 1/(1 + eᵘ) would be ∞/∞ far along its plateau.
    """
    rewritten: dict[Node, Node] = {}
    for node in walk([root]):
        args = [rewritten[arg] for arg in node.args]
        if node.value is not None and node.op in (*ARITHMETIC, "abs") and all(arg.op == "number" for arg in args):
            rewritten[node] = algebra.number(node.value)
        elif args:
            rewritten[node] = _plateau(algebra, node.op, args) or algebra.node(node.op, *args)
        else:
            rewritten[node] = node
    return rewritten[root]


def _plateau(g: Algebra, op: str, args: list[Node]) -> Node | None:
    first, last = args[0], args[-1]
    if op == "ln" and first.op == "sigmoid":
        return g.negated(g.node("softplus", g.negated(first.args[0])))
    if op == "ln" and (u := _exponent_in_one_plus_exp(first)):
        return g.node("softplus", u)
    if op == "div" and (u := _exponent_in_one_plus_exp(last)):
        if first is g.node("exp", u):
            return g.node("sigmoid", u)
        sigmoid = g.node("sigmoid", g.negated(u))
        return sigmoid if first is g.one else g.node("mul", first, sigmoid)
    if op == "pow" and last.value is not None and last.value < 0 and (u := _exponent_in_one_plus_exp(first)):
        return g.power(g.node("sigmoid", g.negated(u)), g.negated(last))
    return None


def _exponent_in_one_plus_exp(node: Node) -> Node | None:
    if node.op == "add":
        for one, exponential in (node.args, node.args[::-1]):
            if one.value == 1 and exponential.op == "exp":
                return exponential.args[0]
    return None
