"""What the OpenAPI description needs beyond what FastAPI writes."""

import ast
import inspect
import sys
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from functools import cache
from itertools import pairwise
from typing import Any, get_args, get_type_hints

from typing_extensions import is_typeddict


def drop_nested_defaults(schemas: dict[str, Any]) -> None:
    """Client generators refuse a default that is an object, and its own fields give theirs anyway."""
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            if isinstance(field.get("default"), dict):
                del field["default"]


def describe_fields(schemas: dict[str, Any], answers: Iterable[Any]) -> None:
    """Gives each field of these types, and of those within them, the docstring under it.

    Pydantic does so for requests. For answers it would slow every start, and would miss inherited fields.
    """
    for record in _records_in(answers, set()):
        docstrings = _docstrings(record)
        for name, field in schemas.get(record.__name__, {}).get("properties", {}).items():
            if name in docstrings:
                field["description"] = docstrings[name]


def _records_in(annotations: Iterable[Any], seen: set[type]) -> Iterator[type]:
    for annotation in annotations:
        if isinstance(annotation, type) and (is_typeddict(annotation) or is_dataclass(annotation)):
            if annotation not in seen:
                seen.add(annotation)
                yield annotation
                yield from _records_in(get_type_hints(annotation).values(), seen)
        else:
            yield from _records_in(get_args(annotation), seen)


def _docstrings(record: type) -> dict[str, str]:
    found: dict[str, str] = {}
    for base in filter(is_typeddict, getattr(record, "__orig_bases__", ())):
        found |= _docstrings(base)
    for field, after in pairwise(_classes_of(record.__module__)[record.__name__].body):
        match field, after:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


@cache
def _classes_of(module: str) -> dict[str, ast.ClassDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
