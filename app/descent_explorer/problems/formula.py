"""A typed function."""

from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.objectives.formula import Formula
from descent_explorer.engine.objectives.quadratic import Matrix
from descent_explorer.errors import under
from descent_explorer.limits import LIMITS
from descent_explorer.problems import gallery
from descent_explorer.problems.base import Problem, Spec, Typeset, Validation
from descent_explorer.problems.plane import Box, Plane
from descent_explorer.problems.source import Remark, Source, lines


class FormulaSpec(Spec):
    """A typed function of `x`, or of `x` and `y`."""

    kind: Literal["formula"]
    """Chooses this kind of problem."""
    expression: Annotated[str, Field(max_length=LIMITS.formula_length)]
    """Such as `x^4 - 3x^2 + x`."""

    def build(self, start: Array | None, validation: Validation | None) -> Problem:
        return FormulaProblem(self, start)


@lru_cache(maxsize=64)
def _parse(expression: str) -> tuple[Formula, Objective]:
    """A polynomial of degree 2 is descended as a matrix, which gives it the exact theory."""
    formula = Formula(expression)
    return formula, Matrix(*formula.polynomial) if formula.polynomial else formula


class FormulaProblem(Problem):
    def __init__(self, spec: FormulaSpec, start: Array | None) -> None:
        with under("problem", "expression"):
            self._formula, objective = _parse(spec.expression)
        self._gallery_entry = gallery.entry_for(spec.expression)
        super().__init__(objective, start)

    def default_start(self) -> Array:
        entry = self._gallery_entry
        return np.array(entry["start"], dtype=np.float64) if entry else super().default_start()

    def parameters(self, lang: str) -> list[str]:
        return list(self._formula.variables)

    @property
    def terrain(self) -> Objective:
        return self._formula

    def region(self, plane: Plane) -> Box:
        if not self._gallery_entry:
            return super().region(plane)
        box = Box(*zip(*self._gallery_entry["window"].values(), strict=True))
        return box if box.holds(self.start) else Box.around(np.array([box.low, box.high, self.start]), margin=0.05)

    def typeset(self) -> Typeset:
        return {"latex": self._formula.latex, "gradient_latex": list(self._formula.gradient_latex)}

    def source(self, remark: Remark, with_hessian: bool) -> Source:
        def listed(items: list[str]) -> str:
            return lines("np.array([", *(f"    {item}," for item in items), "], dtype=float)")

        cost, partials = self._formula.numpy_source
        unpack = "x, y = theta" if self._formula.dimension == 2 else "x = theta[0]"
        results = {"cost": cost, "gradient": listed(partials)}
        if with_hessian:
            results["hessian"] = listed([f"[{', '.join(row)}]" for row in self._formula.hessian_numpy_source])
        return Source("", [(f"{name}(theta)", f"{unpack}\nreturn {result}") for name, result in results.items()])
