"""The HTML pages, each rendered once: the explorer and the API's documentation."""

from dataclasses import asdict
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import Response

from descent_explorer._root import ROOT
from descent_explorer.limits import LIMITS
from descent_explorer.messages import DEFAULT_LANGUAGE, LANGUAGES, catalogue, say
from descent_explorer.web.assets import PLOTLY_FULL, Assets, catalogue_path
from descent_explorer.web.content import Content
from descent_explorer.web.join import join_url_for
from descent_explorer.web.language import language_of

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
        self._rendered = cache(self._render)

    async def explorer(self, request: Request) -> Response:
        mode = request.query_params.get("mode")
        page = self._rendered(
            "index.html", language_of(request), mode if mode in MODES else None, join_url_for(request)
        )
        request.state.may_be_framed = mode == "embed"
        return await page.respond(request, vary="Accept-Language")

    async def docs(self, request: Request) -> Response:
        return await self._rendered("docs.html", DEFAULT_LANGUAGE).respond(request)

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
