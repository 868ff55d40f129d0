"""The explorer's page, and the API's documentation and description, each built once."""

import json
from dataclasses import asdict

from fastapi import FastAPI
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import Response

from descent_explorer._root import ROOT
from descent_explorer.limits import LIMITS
from descent_explorer.text.messages import DEFAULT_LANGUAGE, LANGUAGES, catalogue, say
from descent_explorer.web.assets import PLOTLY_FULL, Assets, catalogue_path
from descent_explorer.web.content import Content
from descent_explorer.web.join import join_url_for
from descent_explorer.web.language import language_of
from descent_explorer.web.once import Once

MODES = ("present", "embed")


class Pages:
    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._templates = Environment(
            loader=FileSystemLoader(ROOT / "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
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
        asset = self._assets.url
        shared = {"lang": lang, "languages": {code: say("language.name", code) for code in LANGUAGES}, "mode": mode}
        config = shared | {
            "join_url": join_url,
            "assets": asset(),
            "catalogues": {code: asset(catalogue_path(code)) for code in LANGUAGES},
            "plotly_full": asset(PLOTLY_FULL),
            "limits": asdict(LIMITS),
        }
        html = self._templates.get_template(template).render(
            shared,
            t=catalogue(lang, "page").__getitem__,
            asset=asset,
            module_preloads=[asset(module) for module in self._assets.import_graph("js/main.js")],
            config=config,
        )
        return Content(html.encode(), "text/html")


def _describe(app: FastAPI) -> Content:
    return Content(json.dumps(app.openapi(), ensure_ascii=False, allow_nan=False).encode(), "application/json")
