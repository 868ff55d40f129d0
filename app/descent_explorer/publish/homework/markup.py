"""A lesson's prose as HTML, in which text stays text. Formulas are left as TeX, for KaTeX or Moodle's MathJax."""

from collections.abc import Callable
from html import escape
from itertools import groupby

from descent_explorer.lessons.schema import Paragraph, Prose, Span
from descent_explorer.publish.homework.version import Version
from descent_explorer.text.messages import number, say

Typesetter = Callable[[str, bool], str]
"""Gives the HTML of some TeX, which is already escaped; the flag says that it has a line of its own."""


def blocks(prose: Prose, formula: Typesetter) -> str:
    def group(paragraphs: list[Paragraph], are_bullets: bool) -> str:
        tag = "li" if are_bullets else "p"
        items = "".join(f"<{tag}>{inline([paragraph], formula)}</{tag}>" for paragraph in paragraphs)
        return f"<ul>{items}</ul>" if are_bullets else items

    return "".join(group(list(same), bullet) for bullet, same in groupby(prose, lambda each: each["bullet"]))


def inline(prose: Prose, formula: Typesetter) -> str:
    return " ".join("".join(_span(span, formula) for span in paragraph["spans"]) for paragraph in prose)


def curvatures_of(version: Version, lang: str) -> str:
    """What the page shows under its picture."""
    names = ["λ"] if len(version.curvatures) == 1 else ["λ<sub>max</sub>", "λ<sub>min</sub>"]
    values = (f"{name}\xa0=\xa0{number(value, lang)}" for name, value in zip(names, version.curvatures, strict=False))
    return say("number.list", lang).join(values)


def instruction_of(version: Version, lang: str) -> str:
    kind = "exact" if version.kind == "number" and not version.tolerance else version.kind
    return say(f"homework.answer_{kind}", lang, percent=100 * version.tolerance)


def _span(span: Span, formula: Typesetter) -> str:
    text, kind = escape(span["text"], quote=False), span["kind"]
    if kind in ("math", "display"):
        return formula(rf"\boldsymbol{{{text}}}" if span.get("bold") else text, kind == "display")
    return text if kind == "text" else f"<{kind}>{text}</{kind}>"
