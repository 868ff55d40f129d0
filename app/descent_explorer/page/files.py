"""Everything that the page fetches, under one prefix that changes whenever any of it does."""

import hashlib
import json
import posixpath
import re
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

from descent_explorer._root import ROOT
from descent_explorer.text.messages import LANGUAGES, catalogue

STATIC = ROOT / "static"
PLOTLY_FULL = "vendor/plotly/plotly-full.min.js"
ENCODING_OF_SUFFIX = {".br": "br", ".gz": "gzip"}
_PLOTLY_BUNDLE = "plotly/package_data/plotly.min.js"
_STATIC_IMPORT = re.compile(r"""^(?:import|export)\b(?:[\w\s$*,{}]*\bfrom)?\s*["'](\.[^"']+)["']""", re.MULTILINE)
_WHOLE_LINE_COMMENT = re.compile(rb"^[ \t]*(?://[^\n]*|/\*(?:[^*]|\*(?!/))*\*/)$", re.MULTILINE)


def _without_comments(source: bytes) -> bytes:
    """They are a quarter of what the page's own code weighs. Lines keep their numbers."""
    return _WHOLE_LINE_COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), source)


def catalogue_path(lang: str) -> str:
    return f"locales/{lang}.json"


def read_files(static: Path = STATIC) -> dict[str, bytes]:
    files = {
        file.relative_to(static).as_posix(): file.read_bytes()
        for file in static.rglob("[!.]*")
        if file.is_file() and file.suffix not in (*ENCODING_OF_SUFFIX, ".pyc")  # pip compiles static/python/
    }
    files |= {path: _without_comments(source) for path, source in files.items() if path.startswith(("js/", "css/"))}
    # Located, not imported: importing plotly would slow every start.
    files[PLOTLY_FULL] = Path(str(distribution("plotly").locate_file(_PLOTLY_BUNDLE))).read_bytes()
    for lang in LANGUAGES:
        entries = json.dumps(catalogue(lang, "page"), ensure_ascii=False, separators=(",", ":"))
        files[catalogue_path(lang)] = entries.encode()
    return files


class PageFiles:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        listing = sorted((path, hashlib.sha256(content).hexdigest()) for path, content in files.items())
        self.version = hashlib.sha256(json.dumps(listing).encode()).hexdigest()[:12]

    def url(self, path: str = "") -> str:
        """Relative to the page, so that it holds under any path prefix."""
        return f"assets/{self.version}/{path}"

    def import_graph(self, entry: str) -> list[str]:
        """A module and all that it imports statically. Preloaded, they cost one round trip and not one a level."""
        modules = [entry] if entry in self.files else []
        for module in modules:
            for target in _STATIC_IMPORT.findall(self.files[module].decode()):
                path = posixpath.normpath(posixpath.join(posixpath.dirname(module), target))
                if path in self.files and path not in modules:
                    modules.append(path)
        return modules
