"""Tokens to a graph, by recursive descent. docs/formulas.md gives the grammar and the readings chosen."""

from collections.abc import Sequence
from functools import reduce

from descent_explorer.engine.objectives.formula.graph import VARIABLES, Graph, Node
from descent_explorer.engine.objectives.formula.operations import SEVERAL_ARGUMENTS
from descent_explorer.engine.objectives.formula.tokens import Token
from descent_explorer.limits import LIMITS

_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_BRACKETS = ("(", "[", "{")
_NAMES = ("variable", "constant")


def parse(tokens: Sequence[Token], variables: Sequence[str], graph: Graph) -> Node:
    return _Parser(tokens, variables, graph).formula()


class _Parser:
    def __init__(self, tokens: Sequence[Token], variables: Sequence[str], graph: Graph) -> None:
        self._tokens = tokens
        self._index = 0
        self._axes = dict(zip(variables, VARIABLES, strict=False))
        self._graph = graph
        self._closer = "end"  # what ends the innermost group
        self._nesting = 0  # bounds the parser's recursion
        self._depths: dict[Node, int] = {}  # bounds the length of printed derivatives

    def formula(self) -> Node:
        first = self._next
        if first.kind == "end":
            raise first.refusal("empty")
        root = self._sum()
        if self._next.kind != "end":
            raise self._next.refusal("separator" if self._next.kind == "," else "unopened")
        if root.value is not None:
            raise first.refusal("no_variable")
        return root

    def _sum(self) -> Node:
        total = self._product()
        while self._next.kind in ("+", "-"):
            sign = self._take()
            total = self._build(sign, "add" if sign.kind == "+" else "sub", total, self._product())
        return total

    def _product(self) -> Node:
        product = factor = self._signed()
        open_divisor = False
        while True:
            token, previous = self._next, factor
            if token.kind in ("*", "/"):
                self._take()
            elif not self._factor_follows():
                return product
            elif open_divisor:
                raise token.refusal("ambiguous_division")
            factor = self._signed()
            product = self._build(token, "div" if token.kind == "/" else "mul", product, factor)
            # 1/2x is half of x, as a coefficient is usually written; x/2y has no usual reading.
            open_divisor = token.kind == "/" and (previous.value is None or factor.value is None)

    def _factor_follows(self) -> bool:
        """Whether a multiplication is implied here."""
        kind = self._next.kind
        if kind == "number":
            raise self._next.refusal("missing_operator")
        return kind in (*_NAMES, *_BRACKETS, "function", "√") or (kind == "|" and self._closer != "|")

    def _signed(self) -> Node:
        """Every cycle of the grammar passes through here, so this is where nesting is counted."""
        token = self._next
        if self._nesting > LIMITS.formula_depth:
            raise token.refusal("too_deep", limit=LIMITS.formula_depth)
        self._nesting += 1
        if token.kind in ("+", "-"):
            self._take()
            node = self._signed() if token.kind == "+" else self._build(token, "neg", self._signed())
        else:
            node = self._power()
        self._nesting -= 1
        return node

    def _power(self) -> Node:
        base = self._atom()
        if self._next.kind == "superscript":
            token = self._take()
            base = self._raise(token, base, self._graph.number(token.value))
        if self._next.kind == "^":
            caret = self._take()
            exponent = self._signed()
            last, following = self._tokens[self._index - 1], self._next
            touching = following.kind in _NAMES and following.position == last.end
            if base.op == "e" and touching and last.kind in ("number", *_NAMES):
                raise following.refusal("ambiguous_exponent")
            base = self._raise(caret, base, exponent)
        if self._next.kind == "superscript":
            raise self._next.refusal("unexpected")
        return base

    def _atom(self) -> Node:
        token = self._take()
        match token.kind:
            case "number":
                return self._graph.number(token.value)
            case "variable":
                return self._graph.node(self._axes[token.name])
            case "constant":
                return self._graph.node(token.name)
            case "function":
                return self._call(token)
            case "√":
                return self._build(token, "sqrt", self._argument(token))
            case "|":
                return self._build(token, "abs", self._group(token))
            case "(" | "[" | "{":
                return self._group(token)
        raise token.refusal("unfinished" if token.kind == "end" else "unexpected")

    def _group(self, opener: Token) -> Node:
        inside, separators = self._list(opener)
        if separators:
            raise separators[0].refusal("separator")
        return inside[0]

    def _list(self, opener: Token) -> tuple[list[Node], list[Token]]:
        """What a bracket holds, and the commas between."""
        outer, self._closer = self._closer, _CLOSERS[opener.kind]
        items, separators = [self._sum()], []
        while self._next.kind == ",":
            separators.append(self._take())
            items.append(self._sum())
        if self._take().kind != self._closer:
            raise opener.refusal("unclosed", closer=self._closer)
        self._closer = outer
        return items, separators

    def _call(self, function: Token) -> Node:
        """sin(x) or sin x, with an optional whole power as in sin²x."""
        exponent = None
        if self._next.kind in ("^", "superscript"):
            mark = self._take()
            exponent = self._take() if mark.kind == "^" else mark
            if exponent.value < 1 or exponent.value.denominator != 1:
                raise exponent.refusal("function_power", name=function.name)
        call = self._apply(function)
        return self._raise(exponent, call, self._graph.number(exponent.value)) if exponent else call

    def _apply(self, function: Token) -> Node:
        if function.name in SEVERAL_ARGUMENTS:
            arguments = self._arguments(function)
            if function.name == "pow":
                return self._raise(function, *arguments)
            return reduce(lambda first, second: self._build(function, function.name, first, second), arguments)
        argument = self._argument(function)
        if function.name == "square":
            return self._raise(function, argument, self._graph.number(2))
        if function.name == "frac":
            return self._build(function, "div", argument, self._argument(function))
        return self._build(function, function.name, argument)

    def _arguments(self, function: Token) -> list[Node]:
        arguments, separators = self._list(self._take()) if self._next.kind in _BRACKETS else ([], [])
        for comma in separators if len(arguments) > 2 else ():  # max(0,5, x) may have two arguments or three
            before, after = (self._tokens[self._tokens.index(comma) + side] for side in (-1, 1))
            if comma.typed == "," and before.kind == after.kind == "number" and after.position == before.end + 1:
                raise comma.refusal("ambiguous_arguments")
        if len(arguments) < 2 or (len(arguments) > 2 and function.name == "pow"):
            raise function.refusal("arguments")
        return arguments

    def _argument(self, function: Token) -> Node:
        """Without brackets, a function takes the product written next to it (sin 2πx), and √ one factor."""
        if self._next.kind in _BRACKETS:
            return self._group(self._take())
        enclosed = function.kind == "√" or self._next.kind == "|"
        argument = self._signed()
        while not enclosed and self._extends(argument):
            argument = self._build(self._next, "mul", argument, self._signed())
        return argument

    def _extends(self, argument: Node) -> bool:
        """sin 2(x + 1) and sin 2x are one call each; sin x (y + 1) and sin x e^y are products."""
        if self._next.kind in _NAMES:
            return self._next.name != "e" or argument.value is not None
        return self._next.kind in _BRACKETS and argument.value is not None

    def _raise(self, token: Token, base: Node, exponent: Node) -> Node:
        return self._build(token, "exp", exponent) if base.op == "e" else self._build(token, "pow", base, exponent)

    def _build(self, token: Token, op: str, *args: Node) -> Node:
        if op == "div" and args[1].value == 0:
            raise token.refusal("division_by_zero")
        node = self._graph.node(op, *args)
        if node.value is None and all(arg.value is not None for arg in args):
            raise token.refusal("not_finite")
        self._depths[node] = max(self._depths.get(arg, 0) for arg in args) + (op not in ("add", "sub"))
        if self._depths[node] > LIMITS.formula_depth:
            raise token.refusal("too_deep", limit=LIMITS.formula_depth)
        return node

    @property
    def _next(self) -> Token:
        return self._tokens[self._index]

    def _take(self) -> Token:
        token = self._next
        self._index += token.kind != "end"
        return token
