"""The application: the API, the pages and their assets, behind the security headers."""

from functools import partial
from importlib.metadata import metadata
from typing import Any

from fastapi import FastAPI
from starlette.datastructures import URL, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from descent_explorer.api.refusals import Refusal
from descent_explorer.routes.table import ROUTES
from descent_explorer.settings import Settings
from descent_explorer.web import api, join, runtime
from descent_explorer.web.assets import Assets
from descent_explorer.web.description import describe_fields, drop_nested_defaults
from descent_explorer.web.headers import SecurityHeaders
from descent_explorer.web.pages import Pages


class Application(FastAPI):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # uvicorn's own root path serves only proxies that strip the prefix; this also serves those that pass it on.
        if scope["type"] == "http" and (prefix := self.state.settings.root_path):
            scope["root_path"] = prefix
            if not f"{scope['path']}/".startswith(f"{prefix}/"):
                scope["path"] = prefix + scope["path"]
        await super().__call__(scope, receive, partial(_with_relative_redirect, send))

    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        drop_nested_defaults(schemas := description["components"]["schemas"])
        describe_fields(schemas, [Refusal, *(route.answer for route in ROUTES)])
        return description

    def build_middleware_stack(self) -> ASGIApp:
        # Outside even the handler of crashes, which `add_middleware` is not: a 500 gets the headers too.
        return SecurityHeaders(super().build_middleware_stack())


async def _with_relative_redirect(send: Send, message: Message) -> None:
    """Starlette mends a final slash with a whole address, whose scheme and host a proxy may have changed."""
    if message.get("status") == 307:
        headers = MutableHeaders(scope=message)
        headers["location"] = str(URL(headers["location"]).replace(scheme="", netloc=""))
    await send(message)


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    package = metadata("descent-explorer")
    app = Application(
        title="Descent Explorer",
        summary=package["Summary"],
        version=package["Version"],
        lifespan=api.lifespan,
        servers=[{"url": settings.root_path}] if settings.root_path else None,
        openapi_url=None,  # turns FastAPI's own pages off: they need a CDN and an inline script
    )
    app.state.settings = settings
    api.install(app)
    app.add_api_route("/healthz", health, operation_id="health", tags=["service"])
    assets = Assets()
    pages = Pages(assets)
    app.add_route("/assets/{version}/{path:path}", assets.serve, include_in_schema=False)
    app.add_route(runtime.PATH, runtime.serve, include_in_schema=False)
    app.add_route("/", pages.explorer, include_in_schema=False)
    app.add_route("/docs", pages.docs, include_in_schema=False)
    app.add_route("/openapi.json", pages.description, include_in_schema=False)
    app.add_route("/join.svg", join.picture, include_in_schema=False)
    return app


async def health() -> dict[str, str]:
    """Answers as long as the server takes requests."""
    return {"status": "ok"}
