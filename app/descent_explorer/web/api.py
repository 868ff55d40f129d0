"""The JSON API over HTTP: each route of the table, and its description."""

import gc
from asyncio import CancelledError
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from inspect import Parameter, Signature
from typing import Annotated, Any

from fastapi import Body, FastAPI, Path, Query, Request, Response
from fastapi.routing import APIRoute

from descent_explorer.api import catalog
from descent_explorer.api.refusals import Refusal, refuse_unknown
from descent_explorer.errors import InputError
from descent_explorer.lessons.library import load
from descent_explorer.routes.route import PREFIX, Route
from descent_explorer.routes.table import ROUTES
from descent_explorer.text.messages import LANGUAGES
from descent_explorer.web.intake import Intake
from descent_explorer.web.lanes import Lanes
from descent_explorer.web.language import language_of
from descent_explorer.web.routing import Handler, answer, refusal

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


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    # A sweep makes thousands of short-lived lists, which by default set the collector off every 700.
    gc.set_threshold(50_000)
    with suppress(CancelledError), app.state.lanes.running():  # a second Ctrl+C cancels this
        yield


def install(app: FastAPI) -> None:
    app.state.lanes, app.state.intake, app.state.lessons = Lanes(), Intake(), load(app.state.settings.lessons)
    for route in ROUTES:
        _add(app, route)
    app.add_route(f"{PREFIX}/gallery/{{name}}.svg", _thumbnail, include_in_schema=False)


def _add(app: FastAPI, route: Route) -> None:
    """FastAPI describes the route but never parses its body, as a large one would block the loop."""

    class Unparsed(APIRoute):
        def get_route_handler(self) -> Handler:
            return partial(answer, route=route)

    app.router.add_api_route(
        PREFIX + route.path,
        _signature_of(route),
        methods=[route.method],
        route_class_override=Unparsed,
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
    for name, field in route.query.model_fields.items() if route.query else ():
        kind: Any = Annotated[field.rebuild_annotation(), Query(description=field.description)]
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=field.default, annotation=kind))
    parameters.append(Parameter("lang", Parameter.KEYWORD_ONLY, default=None, annotation=_Language))

    def described() -> None: ...

    described.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return described


async def _thumbnail(request: Request) -> Response:
    try:
        picture = catalog.thumbnail(request.path_params["name"])
    except InputError as error:
        lang = language_of(request)
        return refusal(refuse_unknown(error, lang), lang)
    return Response(picture, media_type="image/svg+xml", headers={"Cache-Control": "max-age=86400"})
