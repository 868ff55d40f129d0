"""A number as a student types it."""

import math
import re
import unicodedata

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def readings(typed: str) -> list[float]:
    """Every value that the text can mean: none if it is not a number, two for "1,500"."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=10)(?=[⁻⁰¹²³⁴-⁹])", "^", typed)).lower()
    text = re.sub(r"[\s'’]", "", re.sub("[−–]", "-", text))
    top, slash, bottom = text.partition("/")
    values = [a / b for a in _plain(top) for b in _plain(bottom) if b] if slash else _plain(top)
    return [value for value in values if math.isfinite(value)]


def _plain(text: str) -> list[float]:
    text = re.sub(r"^([-+]?)10\^", r"\g<1>1e", re.sub(r"[×x*·]10\^", "e", text))
    spellings = [text.replace(",", "."), *([text.replace(",", "")] if _GROUPED.fullmatch(text) else [])]
    return [float(spelling) for spelling in spellings if _NUMBER.fullmatch(spelling)]
