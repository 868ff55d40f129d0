"""The OpenAPI description: what FastAPI needs to write it, and what it leaves out."""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from functools import cache
from inspect import Parameter, Signature, getsource
from itertools import pairwise
from typing import Annotated, Any, get_args, get_type_hints

from fastapi import APIRouter, Body, FastAPI, Path, Query
from fastapi.openapi.utils import get_openapi
from typing_extensions import is_typeddict

from descent_explorer.api.refusals import Refusal
from descent_explorer.models import Model
from descent_explorer.routes.route import PREFIX, Route
from descent_explorer.routes.table import ROUTES
from descent_explorer.text.messages import LANGUAGES

HEALTH_PATH = "/healthz"
_Language = Annotated[str | None, Query(description="Of the messages; else `Accept-Language`.", examples=LANGUAGES)]
_REFUSALS: dict[int | str, dict[str, Any]] = {
    409: {"model": Refusal, "description": "This server does not hold `table_digest`: send the table."},
    413: {"model": Refusal, "description": "Too large: see `/api/v1/limits`."},
    422: {"model": Refusal, "description": "Bad input; `loc` names the field."},
    503: {"model": Refusal, "description": "Too much heavy work is waiting: retry after `Retry-After` seconds."},
}
_NOT_FOUND: dict[int | str, dict[str, Any]] = {404: {"model": Refusal, "description": "It lists the known ids."}}
_FILE = {
    "text/csv": {"schema": {"type": "string"}, "example": "surface;rent\n30,5;1200\n45;1550\n"},
    "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
}


def health() -> dict[str, str]:
    """Answers as long as the server takes requests."""
    return {"status": "ok"}


def description_of(app: FastAPI) -> dict[str, Any]:
    """FastAPI takes a fifth of a second over the routes, so it is given them only when the description is asked for."""
    api = APIRouter()
    api.add_api_route(HEALTH_PATH, health, operation_id="health", tags=["service"])
    for route in ROUTES:
        _describe_route(api, route)
    description = get_openapi(
        title=app.title, summary=app.summary, version=app.version, servers=app.servers, routes=api.routes
    )
    _drop_nested_defaults(schemas := description["components"]["schemas"])
    _describe_fields(schemas, [Refusal, *(kind for route in ROUTES for kind in (route.body, route.answer))])
    return description


def _describe_route(api: APIRouter, route: Route) -> None:
    api.add_api_route(
        PREFIX + route.path,
        _signature_of(route),
        methods=[route.method],
        operation_id=route.name,
        summary=route.summary,
        response_model=route.answer,
        responses=(_REFUSALS if route.body or route.query else {422: _REFUSALS[422]})
        | (_NOT_FOUND if route.example_id else {}),
        openapi_extra={"requestBody": {"required": True, "content": _FILE}} if route.body is bytes else None,
    )


def _signature_of(route: Route) -> Callable[..., None]:
    """A function that takes what the route does, from which FastAPI writes the description."""
    taken: dict[str, Any] = {}
    if route.example_id:
        taken["id"] = Annotated[str, Path(description="As the list of them gives it.", examples=[route.example_id])]
    if route.body and route.body is not bytes:
        examples: Any = {name: {"summary": name, "value": value} for name, value in route.examples.items()}
        taken["body"] = Annotated[route.body, Body(openapi_examples=examples)]
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind) for name, kind in taken.items()]
    if route.query:
        for name, field in route.query.model_fields.items():
            kind: Any = Annotated[field.rebuild_annotation(), Query(description=_docstrings(route.query).get(name))]
            parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=field.default, annotation=kind))
    parameters.append(Parameter("lang", Parameter.KEYWORD_ONLY, default=None, annotation=_Language))

    def described() -> None: ...

    described.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return described


def _drop_nested_defaults(schemas: dict[str, Any]) -> None:
    """Client generators refuse a default that is an object, and its own fields give theirs anyway."""
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            if isinstance(field.get("default"), dict):
                del field["default"]


def _describe_fields(schemas: dict[str, Any], kinds: Iterable[Any]) -> None:
    """Gives each field of these types, and of those within them, the docstring under it.

    Pydantic can do so, but at every start of the package, and it misses the fields that a TypedDict inherits.
    """
    for record in _records_in(kinds, set()):
        docstrings = _docstrings(record)
        for name, field in schemas.get(record.__name__, {}).get("properties", {}).items():
            if name in docstrings:
                field["description"] = docstrings[name]


def _records_in(annotations: Iterable[Any], seen: set[type]) -> Iterator[type]:
    for annotation in annotations:
        if _is_record(annotation):
            if annotation not in seen:
                seen.add(annotation)
                yield annotation
                yield from _records_in(get_type_hints(annotation).values(), seen)
        else:
            yield from _records_in(get_args(annotation), seen)


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and (is_typeddict(kind) or is_dataclass(kind) or issubclass(kind, Model))


def _docstrings(record: type) -> dict[str, str]:
    found: dict[str, str] = {}
    for base in filter(_is_record, getattr(record, "__orig_bases__", record.__bases__)):
        found |= _docstrings(base)
    for field, after in pairwise(_classes_of(record.__module__)[record.__name__].body):
        match field, after:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


@cache
def _classes_of(module: str) -> dict[str, ast.ClassDef]:
    tree = ast.parse(getsource(sys.modules[module]))
    return {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
