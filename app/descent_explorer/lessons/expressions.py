"""The arithmetic of a lesson, such as `2 / valley.analysis.eigenvalues[0]`.

Python's parser gives the tree, and only the nodes listed here are followed: nothing is compiled or run. A dot reads a
key of an answer, never an attribute of an object.
"""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

from descent_explorer.api.encoding import plain
from descent_explorer.errors import InputError

_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "ceil": math.ceil,
    "len": len,
    "ln": math.log,
    "max": max,
    "min": min,
    "sqrt": math.sqrt,
}


def evaluate(text: str, look_up: Callable[[str], Any]) -> Any:
    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() | str() as constant):
                return constant
            case ast.Name(id=name):
                return look_up(name)
            case ast.Attribute(value=owner, attr=key):
                return _field(value(owner), key)
            case ast.Subscript(value=owner, slice=index):
                return value(owner)[value(index)]
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -value(operand)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return not value(operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return _ARITHMETIC[type(op)](float(value(left)), float(value(right)))
            case ast.BoolOp(op=op, values=parts):
                return (all if isinstance(op, ast.And) else any)(map(value, parts))
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _COMPARISONS:
                return _COMPARISONS[type(op)](value(left), value(right))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
                return _FUNCTIONS[name](*map(value, arguments))
        raise SyntaxError

    try:
        return value(ast.parse(text.strip().replace("^", "**"), mode="eval").body)
    except InputError:
        raise
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError("lessons.not_arithmetic", (), text=text, functions=list(_FUNCTIONS)) from None
    except (ArithmeticError, LookupError, TypeError, ValueError):
        raise InputError("lessons.no_value", (), text=text) from None


def _field(owner: Any, key: str) -> Any:
    if not isinstance(owner, Mapping):
        raise TypeError
    if key not in owner:
        raise InputError("lessons.unknown_name", (), name=key, known=list(owner))
    # Arithmetic is on Python's own numbers, which raise where NumPy's would give NaN.
    return owner[key] if isinstance(owner[key], Mapping) else plain(owner[key])
