"""What a single cell holds: all that finding the delimiter, the header and the footer needs to know."""

from typing import Literal

from descent_explorer.tables.dates import is_date
from descent_explorer.tables.forms import form_of

CellKind = Literal["missing", "number", "date", "text"]


def kind_of(cell: str) -> CellKind:
    if not cell:
        return "missing"
    if form := form_of(cell):
        return "missing" if form.kind == "missing" else "number"
    return "date" if is_date(cell) else "text"


def is_value(cell: str) -> bool:
    return kind_of(cell) in ("number", "date")
