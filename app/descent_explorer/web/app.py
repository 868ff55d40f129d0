"""The application: the API, the pages and their assets, behind the security headers."""

import gc
from asyncio import CancelledError
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.metadata import metadata
from typing import Any, NoReturn

from fastapi import FastAPI, HTTPException, Request
from starlette.datastructures import URL, MutableHeaders
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from descent_explorer.routes.route import PREFIX
from descent_explorer.routes.table import ROUTES, find_route
from descent_explorer.settings import Settings
from descent_explorer.web import join, runtime
from descent_explorer.web.api import THUMBNAIL_PATH, Api, thumbnail
from descent_explorer.web.assets import Assets
from descent_explorer.web.description import HEALTH_PATH, description_of, health
from descent_explorer.web.headers import SecurityHeaders
from descent_explorer.web.memory import return_large_blocks
from descent_explorer.web.pages import Pages


class Application(FastAPI):
    def __init__(self, settings: Settings) -> None:
        package = metadata("descent-explorer")
        super().__init__(
            title="Descent Explorer",
            summary=package["Summary"],
            version=package["Version"],
            lifespan=_lifespan,
            servers=[{"url": settings.root_path}] if settings.root_path else None,
            openapi_url=None,  # turns FastAPI's own pages off: they need a CDN and an inline script
        )
        self.state.settings = settings
        self.api, self._prefix = Api(settings), settings.root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            path = self._path_without_prefix(scope)
            if found := find_route(scope["method"], path):
                return await self.api.answer(*found, scope, receive, send)
        await super().__call__(scope, receive, partial(_with_relative_redirect, send))

    def _path_without_prefix(self, scope: Scope) -> str:
        """uvicorn's own root path serves only proxies that strip the prefix; this also serves those that pass it on."""
        path: str = scope["path"]
        if prefix := self._prefix:
            if f"{path}/".startswith(f"{prefix}/"):
                path = path.removeprefix(prefix)
            scope.update(root_path=prefix, path=prefix + path)
        return path

    def openapi(self) -> dict[str, Any]:
        return description_of(self)

    def build_middleware_stack(self) -> ASGIApp:
        # Outside even the handler of crashes, which `add_middleware` is not: a 500 gets the headers too.
        return SecurityHeaders(super().build_middleware_stack())


@asynccontextmanager
async def _lifespan(app: Application) -> AsyncIterator[None]:
    # A sweep makes thousands of short-lived lists, which by default set the collector off every 700.
    gc.set_threshold(50_000)
    gc.freeze()  # what is loaded stays, and going through it would only slow each full collection
    return_large_blocks()
    with suppress(CancelledError), app.api.lanes.running():  # a second Ctrl+C cancels this
        yield


async def _with_relative_redirect(send: Send, message: Message) -> None:
    """Starlette mends a final slash with a whole address, whose scheme and host a proxy may have changed."""
    if message.get("status") == 307:
        headers = MutableHeaders(scope=message)
        headers["location"] = str(URL(headers["location"]).replace(scheme="", netloc=""))
    await send(message)


def create_app(settings: Settings | None = None) -> FastAPI:
    app = Application(settings or Settings())
    assets = Assets()
    pages = Pages(assets)
    app.add_route("/assets/{version}/{path:path}", assets.serve)
    app.add_route(runtime.PATH, runtime.serve)
    app.add_route("/", pages.explorer)
    app.add_route("/docs", pages.docs)
    app.add_route("/openapi.json", pages.description)
    app.add_route("/join.svg", join.picture)
    app.add_route(THUMBNAIL_PATH, thumbnail)
    app.add_route(HEALTH_PATH, _health)
    # Last, since the router tries each route in turn, and a page asks for a hundred assets.
    for route in ROUTES:
        known = Route(PREFIX + route.path, _not_found)
        known.methods = {route.method}  # and not HEAD, which Starlette adds to GET
        app.router.routes.append(known)
    return app


def _not_found(_: Request) -> NoReturn:
    """`Api` answers before the router, which needs these paths only to refuse a method or mend a final slash."""
    raise HTTPException(404)


async def _health(_: Request) -> JSONResponse:
    return JSONResponse(health())
