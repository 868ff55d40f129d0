"""A lesson's text, with its figures filled in, as paragraphs of plain, bold, code and TeX spans. Never HTML."""

import re
from collections.abc import Iterator
from typing import Any, Literal
from unicodedata import normalize

from descent_explorer.errors import InputError
from descent_explorer.lessons.file import Text
from descent_explorer.lessons.schema import Paragraph, Prose, Span
from descent_explorer.lessons.variant import PLACEHOLDER, Variant
from descent_explorer.text.messages import number, say, superscript, translated

_MARKED = re.compile(r"(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$(.+?)\$|\*\*(.+?)\*\*|`(.+?)`")
_KINDS: tuple[Literal["text", "display", "math", "strong", "code"], ...] = ("text", "display", "math", "strong", "code")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?=\s*- )")
_UNBREAKABLE_SPACE = re.compile(r" (?=[:;?!»%])|(?<=«) ")
_POWER = re.compile(f"[{superscript(-1234567890)}]+")
_TEX = str.maketrans({",": "{,}", "×": r"{\times}", "−": "-", "\u202f": r"\,", "\xa0": r"\,"})


def prose(text: Text | str | None, variant: Variant) -> Prose:
    """A plain string is in the variant's language already."""
    blocks = _PARAGRAPH_BREAK.split(translated(text, variant.lang) if isinstance(text, dict) else text or "")
    return [_paragraph(re.sub(r"[ \t\n]+", " ", block.strip()), variant) for block in blocks if block.strip()]


def _paragraph(block: str, variant: Variant) -> Paragraph:
    return {"bullet": block.startswith("- "), "spans": list(_spans(block.removeprefix("- "), variant))}


def _spans(block: str, variant: Variant) -> Iterator[Span]:
    for index, part in enumerate(_MARKED.split(block)):
        if not part:
            continue
        kind = _KINDS[index % len(_KINDS)]
        if kind == "code":
            yield {"kind": kind, "text": part}
            continue
        if kind == "strong":
            yield from map(_bold, _spans(part, variant))
            continue
        is_tex = kind in ("math", "display")
        if "<<" in PLACEHOLDER.sub("", part) or (not is_tex and re.search(r"(?<!\\)\$", part)):
            raise InputError("lessons.unclosed", (), text=part)
        filled = _filled(part, variant, is_tex)
        yield {"kind": kind, "text": filled if is_tex else _UNBREAKABLE_SPACE.sub("\xa0", filled).replace(r"\$", "$")}


def _bold(span: Span) -> Span:
    return span | {"kind": "strong"} if span["kind"] == "text" else span | {"bold": True}


def _filled(part: str, variant: Variant, is_tex: bool) -> str:
    def written(value: Any, found: re.Match[str]) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, list):
            separator = say("number.list", variant.lang)
            between = separator.replace("\xa0", r"\,").replace(" ", r"\ ") if is_tex else separator
            return f"({between.join(written(item, found) for item in value)})"
        if not isinstance(value, int | float):
            raise InputError("lessons.no_value", (), text=found[1])
        text = number(value, variant.lang, max(int(found[2] or 4), 1))
        return _as_tex(text) if is_tex else text

    return PLACEHOLDER.sub(lambda found: written(variant.value(found[1]), found), part)


def _as_tex(figure: str) -> str:
    return _POWER.sub(lambda power: f"^{{{normalize('NFKC', power[0])}}}", figure).translate(_TEX)
