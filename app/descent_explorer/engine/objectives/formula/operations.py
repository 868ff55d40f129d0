"""Every operation that a formula can hold: how it is computed, typeset and exported."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

CONSTANTS = {"pi": math.pi, "e": math.e}
_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu rho sigma tau phi chi psi omega"
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθκλμνρστφχψω", strict=True))
SEVERAL_ARGUMENTS = ("pow", "max", "min")
WITH_A_DOMAIN = ("sqrt", "ln", "log2", "log10", "tan", "asin", "acos")

# These work on fractions, NumPy scalars and arrays alike.
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "neg": operator.neg,
}


class Builtin(NamedTuple):
    compute: Callable[..., Any]
    latex: str  # in both templates, # stands for the arguments
    numpy: str


def _plain(ufunc: np.ufunc, command: str) -> Builtin:
    return Builtin(ufunc, rf"{command}\left(#\right)", f"np.{ufunc.__name__}(#)")


TYPED_FUNCTIONS = {
    "abs": Builtin(operator.abs, r"\left|#\right|", "np.abs(#)"),
    "sqrt": Builtin(np.sqrt, r"\sqrt{#}", "np.sqrt(#)"),
    "exp": Builtin(np.exp, "e^{#}", "np.exp(#)"),
    "ln": _plain(np.log, r"\ln"),
    "log2": _plain(np.log2, r"\log_{2}"),
    "log10": _plain(np.log10, r"\log_{10}"),
    "sin": _plain(np.sin, r"\sin"),
    "cos": _plain(np.cos, r"\cos"),
    "tan": _plain(np.tan, r"\tan"),
    "asin": _plain(np.arcsin, r"\arcsin"),
    "acos": _plain(np.arccos, r"\arccos"),
    "atan": _plain(np.arctan, r"\arctan"),
    "sinh": _plain(np.sinh, r"\sinh"),
    "cosh": _plain(np.cosh, r"\cosh"),
    "tanh": _plain(np.tanh, r"\tanh"),
    "sigmoid": Builtin(
        lambda u: 1 / (1 + np.exp(-u)), r"\operatorname{sigmoid}\left(#\right)", "(1 / (1 + np.exp(-(#))))"
    ),
    "softplus": Builtin(lambda u: np.logaddexp(0, u), r"\operatorname{softplus}\left(#\right)", "np.logaddexp(0, #)"),
    "relu": Builtin(lambda u: np.maximum(0, u), r"\operatorname{relu}\left(#\right)", "np.maximum(0, #)"),
    "max": _plain(np.maximum, r"\max"),
    "min": _plain(np.minimum, r"\min"),
}

# The others arise only in derivatives.
FUNCTIONS = TYPED_FUNCTIONS | {
    "sign": _plain(np.sign, r"\operatorname{sign}"),
    "step": Builtin(lambda u: np.heaviside(u, 0.5), r"\operatorname{step}\left(#\right)", "np.heaviside(#, 0.5)"),
    "sech": Builtin(lambda u: 1 / np.cosh(u), r"\operatorname{sech}\left(#\right)", "(1 / np.cosh(#))"),
}

COMPUTE: dict[str, Callable[..., Any]] = {
    **ARITHMETIC,
    **{name: function.compute for name, function in FUNCTIONS.items()},
    # Its argument, or NaN below zero: the slope 1/u of ln u must not exist where ln u does not. It is never printed.
    "nonnegative": lambda u: u + 0 * np.sqrt(u),
}
