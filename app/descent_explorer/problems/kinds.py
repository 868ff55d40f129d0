"""The kinds of problem that a request can name."""

from typing import Annotated, Any

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from descent_explorer.problems.base import Spec
from descent_explorer.problems.formula import FormulaSpec
from descent_explorer.problems.matrix import MatrixSpec
from descent_explorer.problems.network import NetworkSpec
from descent_explorer.problems.regression import RegressionSpec
from descent_explorer.problems.valley import ValleySpec


def _own_or_named(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """In Python, any instance of `Spec` will do too."""
    return given if isinstance(given, Spec) else validate(given)


AnySpec = Annotated[
    ValleySpec | MatrixSpec | RegressionSpec | FormulaSpec | NetworkSpec,
    Field(discriminator="kind"),
    WrapValidator(_own_or_named),
]
