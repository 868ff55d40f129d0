"""Arithmetic on nodes that simplifies as it builds, so that derivatives are short to compute and to read."""

from fractions import Fraction

from descent_explorer.engine.objectives.formula.graph import Graph, Node, calculate

_ONE = Fraction(1)


class Algebra(Graph):
    def __init__(self) -> None:
        super().__init__()
        self.zero = self.number(0)
        self.one = self.number(1)
        self.two = self.number(2)

    def plus(self, a: Node, b: Node) -> Node:
        if a.value == 0 or b.value == 0:
            return b if a.value == 0 else a
        (p, u), (q, v) = self._split(a), self._split(b)
        if u is v and (total := calculate("add", (p, q))) is not None:
            return self._scaled(total, u)
        return self.node("sub", a, self._scaled(-q, v)) if q < 0 else self.node("add", a, b)

    def minus(self, a: Node, b: Node) -> Node:
        return self.plus(a, self.negated(b))

    def negated(self, a: Node) -> Node:
        p, u = self._split(a)
        return self._scaled(-p, u)

    def times(self, a: Node, b: Node) -> Node:
        if a.value == 0 or b.value == 0:
            return self.zero
        if a is self.one or b is self.one:
            return b if a is self.one else a
        (p, u), (q, v) = self._split(a), self._split(b)
        factor = calculate("mul", (p, q))
        if not factor:
            return self.node("mul", a, b)
        if u is self.one or v is self.one:
            return self._scaled(factor, v if u is self.one else u)
        return self._scaled(factor, self.node("pow", u, self.two) if u is v else self.node("mul", u, v))

    def over(self, a: Node, b: Node) -> Node:
        if a.value == 0 or b is self.one:
            return a
        (p, u), (q, v) = self._split(a), self._split(b)
        ratio = calculate("div", (p, q))
        if not ratio:
            return self.node("div", a, b)
        if ratio.denominator == 1 or p.denominator == q.denominator == 1:
            p, q = Fraction(ratio.numerator), Fraction(ratio.denominator)
        top, bottom = self._with_factor(abs(p), u), self._with_factor(abs(q), v)
        quotient = top if bottom is self.one else self.node("div", top, bottom)
        return self._with_factor(_ONE if ratio > 0 else -_ONE, quotient)

    def power(self, base: Node, exponent: Node) -> Node:
        if exponent.value == 0:
            return self.one
        return base if exponent.value == 1 else self.node("pow", base, exponent)

    def square(self, a: Node) -> Node:
        return self.node("pow", a, self.two)

    def _split(self, a: Node) -> tuple[Fraction, Node]:
        """A numeric factor and what it multiplies."""
        negative = False
        while a.op == "neg":
            negative, a = not negative, a.args[0]
        factor = _ONE
        if a.number is not None:
            factor, a = a.number, self.one
        elif a.op == "mul" and a.args[0].number is not None:
            factor, a = a.args[0].number, a.args[1]
        return -factor if negative else factor, a

    def _scaled(self, factor: Fraction, a: Node) -> Node:
        """factor × a, with the factor moved into the numerator of a quotient."""
        if a.op == "div" and abs(factor) != 1:
            p, u = self._split(a.args[0])
            if merged := calculate("mul", (factor, p)):
                return self.over(self._with_factor(merged, u), a.args[1])
        return self._with_factor(factor, a)

    def _with_factor(self, factor: Fraction, a: Node) -> Node:
        if a is self.one or factor == 0:
            return self.number(factor)
        if factor == 1:
            return a
        return self.node("neg", a) if factor == -1 else self.node("mul", self.number(factor), a)
