"""What the browser's Python is made of: the pinned runtime, and this package as one more part of it."""

import ast
import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from descent_explorer import runtime
from descent_explorer._root import ROOT
from descent_explorer.lessons.library import Lesson
from descent_explorer.publish.site.in_browser import OWN_LESSONS

_PACKAGE = Path(runtime.__file__).parent
_LEFT_OUT = ("web", "notebook", "page", "publish/homework", "static", "__pycache__")
"""Folders whose Python no route imports."""
_DATA = ("datasets/*", "gallery.json", "lessons/*.toml", "locales/*/api/*.json")
_ON_DEMAND = {"chardet": "chardet", "python_calamine": "python-calamine"}
"""By module, the parts that only reading a file needs."""
_ROOT_MODULE = "from pathlib import Path\n\nROOT = Path(__file__).parent\n"
_NO_DATE = (1980, 1, 1, 0, 0, 0)
"""So that the same lessons give the same file, which browsers have already."""


def engine_files(own_lessons: list[Lesson]) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The files by their path in the site, and what the page is told of them."""
    folder = runtime.provide(ROOT)
    files = {f"{runtime.FOLDER}/{file.name}": file.read_bytes() for file in folder.iterdir()}
    parts = json.loads((folder / runtime.INDEX).read_bytes())["parts"]
    parts["descent-explorer"], content = runtime.packed("descent-explorer", _zip(dict(_package(own_lessons))))
    files[f"{runtime.FOLDER}/{parts['descent-explorer']['file']}"] = content
    on_demand = {module: parts.pop(part) for module, part in _ON_DEMAND.items()}
    return files, {"parts": parts, "on_demand": on_demand}


def _package(own_lessons: list[Lesson]) -> Iterator[tuple[str, bytes]]:
    for file in _PACKAGE.rglob("*.py"):
        path = file.relative_to(_PACKAGE).as_posix()
        if not path.startswith(tuple(f"{folder}/" for folder in _LEFT_OUT)):
            yield path, _ROOT_MODULE.encode() if path == "_root.py" else _without_comments(file.read_bytes())
    for pattern in _DATA:
        yield from ((file.relative_to(ROOT).as_posix(), file.read_bytes()) for file in (ROOT / "data").glob(pattern))
    for rank, lesson in enumerate(own_lessons, 1):
        yield f"{OWN_LESSONS}/{rank}-{lesson.id}.toml", lesson.source.encode()


def _without_comments(source: bytes) -> bytes:
    """With the docstrings, they are about a quarter of what the package's code weighs."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")
    return ast.unparse(tree).encode()


def _zip(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as target:
        for path in sorted(files):
            target.writestr(zipfile.ZipInfo(f"{_PACKAGE.name}/{path}", _NO_DATE), files[path])
    return archive.getvalue()
