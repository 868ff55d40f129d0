"""Tries a lesson's mathematics on the page's own KaTeX, so that what passes here is what the page can set."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from descent_explorer._root import ROOT
from descent_explorer.errors import InputError

_TRY = """try { katex.renderToString(dukpy.tex, { displayMode: dukpy.display, strict: false }); null }
catch (error) { error.rawMessage || String(error) }"""


def check_formulas(part: Any) -> None:
    """Of every span in this part of an answer."""
    for tex, is_display in _formulas(part):
        if why := _fault(tex, is_display):
            raise InputError("lessons.bad_tex", (), text=tex, why=why)


def _formulas(part: Any) -> Iterator[tuple[str, bool]]:
    if isinstance(part, dict) and part.get("kind") in ("math", "display"):
        yield part["text"], part["kind"] == "display"
    elif isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _formulas(inner)


@cache
def _fault(tex: str, is_display: bool) -> str | None:
    why: str | None = _katex().evaljs(_TRY, tex=tex, display=is_display)
    return why


@cache
def _katex() -> Any:
    import dukpy  # only the check needs it, and Python in a browser has no build of it

    interpreter = dukpy.JSInterpreter()
    interpreter.evaljs([(ROOT / "static" / "vendor" / "katex" / "katex.min.js").read_text(encoding="utf-8"), "null"])
    return interpreter
