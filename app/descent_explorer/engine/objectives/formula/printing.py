"""A graph written out as LaTeX or as NumPy source. Only templates and numbers are printed, never the user's text."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from descent_explorer.engine.objectives.formula.graph import VARIABLES, Node, walk
from descent_explorer.engine.objectives.formula.operations import FUNCTIONS, GREEK

_LATEX_LETTERS = {letter: f"\\{name}" for name, letter in GREEK.items()}
_LARGEST_FRACTION_PART = 10**6  # with longer parts, a fraction is harder to read than its decimals


class _Level(IntEnum):
    """How tightly a piece of text holds together."""

    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


class _Text(NamedTuple):
    text: str
    level: _Level = _Level.ATOM


class _Printer(ABC):
    """What the two notations share: sums, signs, and where brackets are needed."""

    brackets: str

    @abstractmethod
    def decimal(self, digits: str) -> _Text: ...

    @abstractmethod
    def product(self, left: str, right: str) -> str: ...

    @abstractmethod
    def quotient(self, top: _Text, bottom: _Text) -> _Text: ...

    @abstractmethod
    def power(self, base: str, exponent: _Text) -> str: ...

    @abstractmethod
    def call(self, name: str, argument: str) -> _Text: ...

    def print(self, root: Node, symbols: Mapping[str, str]) -> str:
        printed: dict[Node, _Text] = {}
        for node in walk([root]):
            if node.number is not None:
                printed[node] = self._number(node.number)
            elif node.args:
                printed[node] = self._operation(node.op, printed[node.args[0]], printed[node.args[-1]])
            else:
                printed[node] = _Text(symbols[node.op])
        return printed[root].text

    def wrap(self, piece: _Text, level: _Level, *, leading: bool = False) -> str:
        """The piece, in brackets if it is looser than `level` or would put two signs side by side."""
        bare = piece.level >= level and (leading or not piece.text.startswith("-"))
        return piece.text if bare else self.brackets.replace("#", piece.text)

    def _number(self, value: Fraction) -> _Text:
        size = abs(value)
        digits = repr(float(size)).removesuffix(".0")
        if Fraction(digits) != size and max(size.numerator, size.denominator) <= _LARGEST_FRACTION_PART:
            piece = self.quotient(_Text(str(size.numerator)), _Text(str(size.denominator)))
        else:
            piece = self.decimal(digits)
        return self._operation("neg", piece, piece) if value < 0 else piece

    def _operation(self, op: str, first: _Text, last: _Text) -> _Text:
        match op:
            case "add":
                return _Text(f"{first.text} + {self.wrap(last, _Level.SUM)}", _Level.SUM)
            case "sub":
                return _Text(f"{first.text} - {self.wrap(last, _Level.PRODUCT)}", _Level.SUM)
            case "neg":
                return _Text(f"-{self.wrap(first, _Level.PRODUCT)}", _Level.PRODUCT)
            case "mul":
                left, right = self.wrap(first, _Level.PRODUCT, leading=True), self.wrap(last, _Level.PRODUCT)
                return _Text(self.product(left, right), _Level.PRODUCT)
            case "div":
                return self.quotient(first, last)
            case "pow":
                return _Text(self.power(self.wrap(first, _Level.ATOM), last), _Level.POWER)
            case "max" | "min":
                return self.call(op, f"{first.text}, {last.text}")
            case "nonnegative":
                return first
        return self.call(op, first.text)


class _Latex(_Printer):
    brackets = r"\left(#\right)"

    def decimal(self, digits: str) -> _Text:
        mantissa, _, exponent = digits.partition("e")
        if not exponent:
            return _Text(digits)
        return _Text(rf"{mantissa} \cdot 10^{{{int(exponent)}}}".removeprefix(r"1 \cdot "), _Level.PRODUCT)

    def product(self, left: str, right: str) -> str:
        # Side by side, 2 and 3 would read as 23, 2 and ½ as 2½, and |a| b |c| as nested bars.
        dotted = right[0].isdigit() or right.startswith(r"\frac") or left.endswith("|")
        return rf"{left} \cdot {right}" if dotted else f"{left} {right}"

    def quotient(self, top: _Text, bottom: _Text) -> _Text:
        return _Text(rf"\frac{{{top.text}}}{{{bottom.text}}}", _Level.POWER)

    def power(self, base: str, exponent: _Text) -> str:
        return f"{base}^{{{exponent.text}}}"

    def call(self, name: str, argument: str) -> _Text:
        return _Text(FUNCTIONS[name].latex.replace("#", argument), _Level.ATOM if name == "abs" else _Level.POWER)


class _Numpy(_Printer):
    brackets = "(#)"

    def decimal(self, digits: str) -> _Text:
        return _Text(digits)

    def product(self, left: str, right: str) -> str:
        return f"{left} * {right}"

    def quotient(self, top: _Text, bottom: _Text) -> _Text:
        left, right = self.wrap(top, _Level.PRODUCT, leading=True), self.wrap(bottom, _Level.POWER)
        return _Text(f"{left} / {right}", _Level.PRODUCT)

    def power(self, base: str, exponent: _Text) -> str:
        return f"{base}**{self.wrap(exponent, _Level.ATOM)}"

    def call(self, name: str, argument: str) -> _Text:
        return _Text(FUNCTIONS[name].numpy.replace("#", argument))


def to_latex(root: Node, variables: Sequence[str]) -> str:
    symbols = {axis: _latex_name(name) for axis, name in zip(VARIABLES, variables, strict=False)}
    return _Latex().print(root, symbols | {"pi": r"\pi", "e": "e"})


def _latex_name(name: str) -> str:
    letter, index = _LATEX_LETTERS.get(name[0], name[0]), unicodedata.normalize("NFKC", name[1:])
    return f"{letter}_{{{index}}}" if index else letter


def to_numpy(root: Node) -> str:
    return _Numpy().print(root, {"x": "x", "y": "y", "pi": "np.pi", "e": "np.e"})
