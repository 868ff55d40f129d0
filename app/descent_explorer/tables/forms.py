"""The form of a cell that holds a number: its currency, its sign, its decimal mark.

Cells that differ only in their non-zero digits share a shape, so a column of any length has a few shapes to work out.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

import numpy as np

from descent_explorer.tables.model import Values
from descent_explorer.tables.text_rows import EXACT
from descent_explorer.text.numbers import DecimalMark, readings

_LONGEST = 400  # characters: the largest float, written out in full
_MISSING = re.compile(
    r"|[-–—?.…]{1,3}|n[./]?[acd]\.?|<na>|na[nt]|null|none|missing|manquant|\\n|[-+]?(?:inf|infinity|∞)"
    r"|#n/a|err: ?\d{3}|[$€£] *-|- *[$€£]",
    re.IGNORECASE,
)
# In capitals, in any language: #N/D, #WERT!, #¡DIV/0!, #ЗНАЧ!. A column too narrow for its number shows ####.
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d]{1,20}(?:[/. ][^\W1-9]{1,20}){0,3}\.?[!?]?|##+")
_TRUTH = {"true": 1.0, "vrai": 1.0, "false": 0.0, "faux": 0.0}
_SPACES = "[ \u00a0\u2009\u202f]"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|EUR|USD|GBP|CHF|S?Fr\.?|CAD|kr\.?|zł)"
_BARE = re.compile(r"[-0-9.,]{1,25}")
_DRESSED = re.compile(
    rf"(?P<before>[-+(]?(?:{_CURRENCY}{_SPACES}*)?[-+(]?{_SPACES}?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ \u00a0\u2009\u202f]*[0-9])?\.?)"
    rf"(?P<after>[-)]?(?:{_SPACES}*(?:{_CURRENCY}|%))?\)?)"
)
# 1200.– and 1.200,- € are prices, and not negative.
_NO_CENTS = re.compile(rf"(?<=[0-9])([.,])[-—]{{1,2}}(?=(?:{_SPACES}*{_CURRENCY})?$)")
_SCIENTIFIC = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)[eE][-+]?[0-9]+")
_NUMBER_INSIDE = re.compile(r"[0-9](?:[0-9.,'’\s]*[0-9])?(?:[eE][-+]?[0-9]+)?")
_ZEROS_IN_A_ROW = 3  # longer runs are rare, and only make a few more shapes
_TO_SHAPE = bytes.maketrans(b"12345678", b"9" * 8)
_COMMA_TO_POINT = bytes.maketrans(b",", b".")


@dataclass(frozen=True, slots=True)
class Form:
    """How one cell is written."""

    kind: Literal["number", "missing", "truth"] = "number"
    mark: DecimalMark | None = None  # the decimal mark that the cell proves, or shows if it is `doubtful`
    doubtful: bool = False  # 1,234 or 1.234: that mark may be separating thousands
    literal: bool = False  # its sign and exponent are as Python writes them
    negative: bool = False
    unit: str = ""  # a currency or %


def form_of(cell: str) -> Form | None:
    """None for anything that is not a number, a truth value or a mark for a missing one."""
    if len(cell) > _LONGEST:
        return None
    if _BARE.fullmatch(cell):
        return _bare_form(cell.encode().translate(_TO_SHAPE))
    return _form_of(cell)


@lru_cache(maxsize=4096)
def _bare_form(shape: bytes) -> Form | None:
    return _form_of(shape.decode())


def _form_of(cell: str) -> Form | None:
    if cell.startswith(EXACT):
        return Form(literal=True)
    cell = _plain_minus(cell)
    if whole := _NO_CENTS.search(cell):
        cell = f"{cell[: whole.start()]}{whole[1]}00{cell[whole.end() :]}"
    if dressed := _DRESSED.fullmatch(cell):
        return _dressed_form(dressed["digits"], dressed["before"] + dressed["after"])
    if _SCIENTIFIC.fullmatch(cell):
        return Form(mark="comma" if "," in cell else "point" if "." in cell else None, literal=True)
    if _MISSING.fullmatch(cell) or (_SPREADSHEET_ERROR.fullmatch(cell) and cell == cell.upper()):
        return Form("missing")
    return Form("truth") if cell.lower() in _TRUTH else None


def _dressed_form(digits: str, dress: str) -> Form | None:
    signs = re.sub(r"[^-+()]", "", dress)
    if signs not in ("", "+", "-", "()"):
        return None
    negative, unit = signs in ("-", "()"), re.sub(r"[-+()\s]", "", dress)
    found = readings(digits, point_may_group=True)
    return Form(mark=found[0].mark, doubtful=len(found) > 1, negative=negative, unit=unit) if found else None


def _plain_minus(text: str) -> str:
    return text.replace("−", "-").replace("–", "-")


def last_digit(cell: str) -> float:
    """What the last digit of a cell's number is worth; 0 if it has none."""
    digits = _NUMBER_INSIDE.search(cell[:_LONGEST])
    found = readings(digits[0]) if digits else []
    return found[0].last_digit / (100 if "%" in cell else 1) if found else 0


def shapes_of(column: str) -> list[bytes]:
    """Each cell with its digits as 9, but for the zeros that may lead a number or make up the whole of it."""
    characters = np.frombuffer(bytearray(column.encode().translate(_TO_SHAPE)), np.uint8)
    for _ in range(_ZEROS_IN_A_ROW):
        characters[1:][(characters[1:] == ord("0")) & (characters[:-1] == ord("9"))] = ord("9")
    return characters.tobytes().split(b"\n")


def to_values(column: str, forms: dict[bytes, Form | None], decimal: DecimalMark | None) -> Values:
    """A column's numbers, given each shape's form; NaN for anything else. `decimal` settles the doubtful cells."""
    text = _plain_minus(column.replace(EXACT, "")).encode()
    if all(_is_plain(shape, form, decimal) for shape, form in forms.items()):
        cells = text.translate(_COMMA_TO_POINT).split(b"\n")
        numbers: Iterable[float] = map(float, [cell or b"nan" for cell in cells] if b"" in forms else cells)
    else:
        cells = text.replace(b"r.", b"r").split(b"\n")  # the point of "Fr." or "kr." is no decimal mark
        recipes = {shape: _recipe(form, decimal) for shape, form in forms.items() if form and form.kind == "number"}
        numbers = (
            float(recipe[0] % cell.translate(_COMMA_TO_POINT, recipe[1]))
            if recipe
            else _TRUTH.get(cell.decode().lower(), np.nan)
            for cell, recipe in zip(cells, map(recipes.get, shapes_of(column)), strict=True)
        )
    values = np.fromiter(numbers, np.float64, len(cells))
    values[np.isinf(values)] = np.nan
    return values


def _is_plain(shape: bytes, form: Form | None, decimal: DecimalMark | None) -> bool:
    """Whether the cell is empty, or `float` reads it once its decimal mark is a point."""
    if form is None or form.kind != "number":
        return not shape
    mark = b"," if (decimal if form.doubtful else form.mark) == "comma" else b"."
    return form.literal or not shape.removeprefix(b"-").translate(None, b"09" + mark)


def _recipe(form: Form, decimal: DecimalMark | None) -> tuple[bytes, bytes]:
    """A template for the cell's digits, and the bytes to drop from them. An exponent gives an exact percentage."""
    mark = decimal if form.doubtful else form.mark
    kept = b"+-eE.," if form.literal else b"," if mark == "comma" else b"." if mark == "point" else b""
    template = (b"-%b" if form.negative else b"%b") + (b"e-2" if form.unit == "%" else b"")
    return template, _all_but_digits_and(kept)


@cache
def _all_but_digits_and(kept: bytes) -> bytes:
    return bytes(range(256)).translate(None, b"0123456789" + kept)
