"""Everything that the page fetches, held in memory under one prefix that changes whenever any of it does."""

import hashlib
import json
import mimetypes
import posixpath
import re
from importlib.metadata import distribution
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from descent_explorer._root import ROOT
from descent_explorer.text.messages import LANGUAGES, catalogue
from descent_explorer.web.content import Content

PLOTLY_FULL = "vendor/plotly/plotly-full.min.js"
_PLOTLY_BUNDLE = "plotly/package_data/plotly.min.js"
_ENCODING_OF_SUFFIX = {".br": "br", ".gz": "gzip"}
# Python's own table, not the system's: the Windows registry often calls JavaScript text/plain, which browsers refuse.
_MEDIA_TYPES = mimetypes.MimeTypes().types_map[True] | {".js": "text/javascript", ".woff2": "font/woff2"}
_STATIC_IMPORT = re.compile(r"""^(?:import|export)\b(?:[\w\s$*,{}]*\bfrom)?\s*["'](\.[^"']+)["']""", re.MULTILINE)


def catalogue_path(lang: str) -> str:
    return f"locales/{lang}.json"


class Assets:
    def __init__(self, static: Path = ROOT / "static") -> None:
        self._contents = {
            file.relative_to(static).as_posix(): _read(file)
            for file in static.rglob("[!.]*")
            if file.is_file() and file.suffix not in (*_ENCODING_OF_SUFFIX, ".pyc")  # pip compiles static/python/
        }
        # Located, not imported: importing plotly would slow every start.
        self._contents[PLOTLY_FULL] = _read(Path(str(distribution("plotly").locate_file(_PLOTLY_BUNDLE))))
        for lang in LANGUAGES:
            entries = json.dumps(catalogue(lang, "page"), ensure_ascii=False, separators=(",", ":"))
            self._contents[catalogue_path(lang)] = Content(entries.encode(), "application/json")
        listing = sorted((path, content.digest) for path, content in self._contents.items())
        self.version = hashlib.sha256(json.dumps(listing).encode()).hexdigest()[:12]

    def url(self, path: str = "") -> str:
        """Relative to the page, so that it holds under any path prefix."""
        return f"assets/{self.version}/{path}"

    def import_graph(self, entry: str) -> list[str]:
        """A module and all that it imports statically. Preloaded, they cost one round trip and not one a level."""
        modules = [entry] if entry in self._contents else []
        for module in modules:
            for target in _STATIC_IMPORT.findall(self._contents[module].body.decode()):
                path = posixpath.normpath(posixpath.join(posixpath.dirname(module), target))
                if path in self._contents and path not in modules:
                    modules.append(path)
        return modules

    async def serve(self, request: Request) -> Response:
        content = self._contents.get(request.path_params["path"])
        if content is None:
            raise HTTPException(404)
        # A page from another release still gets its file, but no cache may keep it under that release's name.
        current = request.path_params["version"] == self.version
        return await content.respond(request, "public, max-age=31536000, immutable" if current else "no-store")


def _read(file: Path) -> Content:
    siblings = {encoding: Path(f"{file}{suffix}") for suffix, encoding in _ENCODING_OF_SUFFIX.items()}
    compressed = {encoding: sibling.read_bytes() for encoding, sibling in siblings.items() if sibling.exists()}
    return Content(file.read_bytes(), _MEDIA_TYPES.get(file.suffix, "text/plain"), compressed)
