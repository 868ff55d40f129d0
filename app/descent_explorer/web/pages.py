"""The explorer's page, and the API's documentation and description, each built once."""

import json

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import Response

from descent_explorer.page.html import MODES, render
from descent_explorer.text.messages import DEFAULT_LANGUAGE
from descent_explorer.web.assets import Assets
from descent_explorer.web.content import Content
from descent_explorer.web.join import join_url_for
from descent_explorer.web.language import language_of
from descent_explorer.web.once import Once


class Pages:
    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._rendered = Once(self._render)
        self._described = Once(_describe)

    async def explorer(self, request: Request) -> Response:
        asked = request.query_params.get("mode")
        mode = asked if asked in MODES else None
        page = await self._rendered("index.html", language_of(request), mode, join_url_for(request))
        request.state.may_be_framed = mode == "embed"
        return await page.respond(request, vary="Accept-Language")

    async def docs(self, request: Request) -> Response:
        page = await self._rendered("docs.html", DEFAULT_LANGUAGE)
        return await page.respond(request)

    async def description(self, request: Request) -> Response:
        description = await self._described(request.app)
        return await description.respond(request)

    def _render(self, template: str, lang: str, mode: str | None = None, join_url: str | None = None) -> Content:
        return Content(render(self._assets, template, lang, mode, join_url).encode(), "text/html")


def _describe(app: FastAPI) -> Content:
    return Content(json.dumps(app.openapi(), ensure_ascii=False, allow_nan=False).encode(), "application/json")
