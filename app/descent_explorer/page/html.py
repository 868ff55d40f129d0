"""The templates, filled in, and the configuration that the page reads."""

from dataclasses import asdict
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from descent_explorer._root import ROOT
from descent_explorer.limits import LIMITS
from descent_explorer.page.files import PLOTLY_FULL, PageFiles, catalogue_path
from descent_explorer.text.messages import LANGUAGES, catalogue, say

MODES = ("present", "embed")
POLICY = (
    "default-src 'self'; script-src 'self'; "
    "style-src 'self' 'unsafe-inline'; "  # Plotly and KaTeX write inline styles
    "img-src 'self' data: blob:; media-src blob:; "  # exports are drawn in the browser
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
TEMPLATES = Environment(
    loader=FileSystemLoader(ROOT / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(
    files: PageFiles,
    template: str,
    lang: str,
    mode: str | None = None,
    join_url: str | None = None,
    site: dict[str, Any] | None = None,
    **values: Any,
) -> str:
    """`site` is what a static site adds to the configuration. `values` are for the template."""
    asset = files.url
    shared = {"lang": lang, "languages": {code: say("language.name", code) for code in LANGUAGES}, "mode": mode}
    config = shared | {
        "join_url": join_url,
        "assets": asset(),
        "catalogues": {code: asset(catalogue_path(code)) for code in LANGUAGES},
        "plotly_full": asset(PLOTLY_FULL),
        "limits": asdict(LIMITS),
        "site": site,
    }
    return TEMPLATES.get_template(template).render(
        shared,
        t=catalogue(lang, "page").__getitem__,
        in_each_language=lambda key: {code: catalogue(code, "page")[key] for code in LANGUAGES},
        asset=asset,
        modules=lambda entry: [asset(module) for module in files.import_graph(entry)],
        config=config,
        **values,
    )
