"""What the rest of the product sees of a typed function."""

from functools import cached_property

from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.objectives.formula.algebra import Algebra
from descent_explorer.engine.objectives.formula.derivatives import derivatives
from descent_explorer.engine.objectives.formula.graph import VARIABLES, Node, walk
from descent_explorer.engine.objectives.formula.operations import WITH_A_DOMAIN
from descent_explorer.engine.objectives.formula.parser import parse
from descent_explorer.engine.objectives.formula.printing import to_latex, to_numpy
from descent_explorer.engine.objectives.formula.quadratic import quadratic_form
from descent_explorer.engine.objectives.formula.rewriting import stabilised
from descent_explorer.engine.objectives.formula.tape import Array, Tape
from descent_explorer.engine.objectives.formula.tokens import tokenize
from descent_explorer.engine.objectives.formula.variables import name_variables


def _takes_any_value(node: Node) -> bool:
    if node.value is None and node.op in ("div", "pow"):
        constant = node.args[1].value
        return constant is not None and (node.op == "div" or (constant >= 0 and constant.denominator == 1))
    return node.value is not None or node.op not in WITH_A_DOMAIN


class Formula(Objective):
    """A cost J(θ) read from text. A refusal is an InputError whose `position` indexes the character at fault.

    `cost`, `gradient` and `hessian` take points of shape (..., dimension). Outside the domain they give NaN or an
    infinity, with NumPy's usual warning unless the caller silences it.
    """

    def __init__(self, text: str) -> None:
        tokens = tokenize(text)
        self._algebra = Algebra()
        self.variables = name_variables(tokens)
        self.dimension = len(self.variables)
        self._typed = parse(tokens, self.variables, self._algebra)
        self._cost = stabilised(self._typed, self._algebra)
        self._partials = [derivatives([self._cost], name, self._algebra)[0] for name in VARIABLES[: self.dimension]]
        self._gradient_tape = Tape(self._partials, self.dimension, (self.dimension,))
        self.size = self.calls = self._gradient_tape.size
        self.is_defined_everywhere = all(map(_takes_any_value, walk([self._cost])))

    def cost(self, theta: Array) -> Array:
        return self._cost_tape.evaluate(theta)

    def gradient(self, theta: Array) -> Array:
        return self._gradient_tape.evaluate(theta)

    def hessian(self, theta: Array) -> Array:
        return self._hessian_tape.evaluate(theta)

    @cached_property
    def polynomial(self) -> tuple[Array, Array, float] | None:
        """(A, b, c) with J = ½θᵀAθ − bᵀθ + c, if the formula is a polynomial of degree at most 2."""
        return quadratic_form(self._typed, self.dimension)

    @cached_property
    def latex(self) -> str:
        return to_latex(self._typed, self.variables)

    @cached_property
    def gradient_latex(self) -> list[str]:
        return [to_latex(partial, self.variables) for partial in self._partials]

    @cached_property
    def numpy_source(self) -> tuple[str, list[str]]:
        """The cost and its partial derivatives as Python expressions over `x`, `y` and `np`."""
        return to_numpy(self._cost), [to_numpy(partial) for partial in self._partials]

    @cached_property
    def hessian_numpy_source(self) -> list[list[str]]:
        return [[to_numpy(entry) for entry in row] for row in self._second_partials]

    @cached_property
    def _cost_tape(self) -> Tape:
        return Tape([self._cost], self.dimension, ())

    @cached_property
    def _second_partials(self) -> list[list[Node]]:
        axes = range(self.dimension)
        rows = [derivatives(self._partials[: i + 1], VARIABLES[i], self._algebra) for i in axes]
        return [[rows[max(i, j)][min(i, j)] for j in axes] for i in axes]

    @cached_property
    def _hessian_tape(self) -> Tape:
        entries = [entry for row in self._second_partials for entry in row]
        return Tape(entries, self.dimension, (self.dimension, self.dimension))
