"""Turning columns of text into columns of numbers, with the conventions that the whole file shows."""

import re
from dataclasses import dataclass, field
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from descent_explorer.progress import checkpoint
from descent_explorer.tables import dates
from descent_explorer.tables.categories import as_categories
from descent_explorer.tables.cells import CellKind, kind_of
from descent_explorer.tables.forms import Form, form_of, shapes_of, to_values
from descent_explorer.tables.model import DateOrder, Note, ReadOptions, Values, ask
from descent_explorer.tables.text_rows import EDGE_ROWS, TextRows, shown
from descent_explorer.text.numbers import DecimalMark

_DAY = 86_400  # seconds
_SAMPLED_ABOVE = 100_000  # characters: a longer column is not cut into cells only to look at a hundred
_FILLED_CELL = re.compile(r"\n(.+)")
Forms = dict[bytes, Form | None]


@dataclass
class Converter:
    """Converts one table's columns, and keeps the conventions that it had to settle and the categories that it met."""

    rows: TextRows
    options: ReadOptions
    notes: list[Note]
    settled: dict[str, object] = field(default_factory=dict)
    categories: dict[str, list[str | None]] = field(default_factory=dict)
    _unparsed: dict[str, NDArray[np.intp]] = field(default_factory=dict)  # the rows left to do in a column

    def convert(self, places: dict[str, int]) -> dict[str, Values]:
        """Of the columns in these places, those that hold numbers or dates, by name."""
        texts = {name: self.rows.columns[place] for name, place in places.items()}
        for name, place in places.items():
            if place in self.rows.parsed:
                self._unparsed[name], texts[name] = self.rows.unparsed(place)
        columns = self._convert(texts)
        for name in columns.keys() & self._unparsed.keys():
            from_text, columns[name] = columns[name], self.rows.parsed[places[name]]
            columns[name][self._unparsed[name]] = from_text
        return columns

    def _convert(self, texts: dict[str, str]) -> dict[str, Values]:
        kinds = {name: "number" if name in self._unparsed else _main_kind(text) for name, text in texts.items()}
        forms = {name: self._forms(name, texts[name]) for name, kind in kinds.items() if kind == "number"}
        proven = set().union(*(_proven_marks(found) for found in forms.values() if found))
        columns = {}
        for name, text in texts.items():
            checkpoint()
            values = None
            if found := forms.get(name):
                values = self._numbers(name, text, found, proven)
            elif kinds[name] == "date":
                values = self._dates(name, text)
            elif kinds[name] == "text" and (labels := as_categories(name, text.split("\n"), self.notes)):
                self.categories[name] = labels
            elif kinds[name] != "number":
                self.notes.append(Note(f"tables.{kinds[name]}_column", {"column": name}))
            if values is None:
                continue
            columns[name] = values
            if (missing := np.isnan(values)).any():
                where = self._where(name, text, int(missing.argmax()))
                self.notes.append(Note("tables.missing_cells", {**where, "count": int(missing.sum())}))
        return columns

    def _where(self, name: str, text: str, row: int) -> dict[str, object]:
        line = self.rows.lines[self._unparsed[name][row] if name in self._unparsed else row]
        return {"column": name, "line": int(line), "value": shown(text.split("\n", row + 1)[row])}

    def _first_of(self, shape: bytes, name: str, text: str) -> dict[str, object]:
        return self._where(name, text, shapes_of(text).index(shape))

    def _set_aside(self, key: str, name: str, text: str, row: int) -> None:
        self.notes.append(Note(key, self._where(name, text, row)))

    def _forms(self, name: str, text: str) -> Forms | None:
        """The form of each shape in a column, or None if the column has to be set aside."""
        checkpoint()
        shapes = shapes_of(text)
        forms: Forms = {}
        known: dict[Form | None, Form | None] = {}  # one object a form, however many shapes
        for shape in dict.fromkeys(shapes):
            form = form_of(shape.decode())
            if form is None and not self.options.text_as_missing:
                self._set_aside("tables.stray_text", name, text, shapes.index(shape))
                return None
            forms[shape] = known.setdefault(form, form)
        # A bare 12 among dollars is twelve dollars; among percentages it could be 12 or 0.12.
        units = {shape: form.unit for shape, form in forms.items() if form and form.kind == "number" and b"9" in shape}
        unit = next(filter(None, units.values()), "")
        for shape, other in units.items():
            if other != unit and (other or unit == "%"):
                self._set_aside("tables.mixed_units", name, text, shapes.index(shape))
                return None
        return forms

    def _numbers(self, name: str, text: str, forms: Forms, proven_in_file: set[DecimalMark]) -> Values:
        found = {form for form in forms.values() if form}
        if any(form.unit == "%" for form in found):
            self.notes.append(Note("tables.percent", {"column": name}))
        if any(form.kind == "truth" for form in found):
            self.notes.append(Note("tables.truth", {"column": name}))
        doubtful = {form.mark: shape for shape, form in reversed(forms.items()) if form and form.doubtful}
        if not doubtful:
            return to_values(text, forms, None)
        proven = _proven_marks(forms)
        decimal = self.options.decimal
        if len(proven) == 1:
            decimal = decimal or proven.pop()
        elif decimal is None:
            by_programs = self.options.delimiter in ("comma", "space") and "comma" not in proven_in_file | {*doubtful}
            marks: set[DecimalMark] = {"point"} if by_programs else proven_in_file
            if len(marks) != 1:
                raise ask(
                    "tables.ask_decimal",
                    "decimal",
                    get_args(DecimalMark),
                    **self._first_of(next(iter(doubtful.values())), name, text),
                )
            (decimal,) = marks
        self.settled.setdefault("decimal", decimal)
        self.notes += [
            Note("tables.thousands", self._first_of(shape, name, text))
            for mark, shape in doubtful.items()
            if mark != decimal
        ]
        return to_values(text, forms, decimal)

    def _dates(self, name: str, text: str) -> Values | None:
        cells = text.split("\n")
        distinct = [cell for cell in dict.fromkeys(cells) if cell[:1].isdigit() or kind_of(cell) != "missing"]
        shown_at = dates.orders_shown(text)
        order = self.options.date_order or next(filter(None, shown_at), None)
        if order is None and shown_at:
            where = self._where(name, text, shown_at[None])
            raise ask("tables.ask_date_order", "date_order", get_args(DateOrder), **where)
        if shown_at:
            self.settled.setdefault("date_order", order)
        reading = [dates.seconds(cell, order or "day_first") for cell in distinct]
        if None in reading and not self.options.text_as_missing:
            self._set_aside("tables.stray_text", name, text, cells.index(distinct[reading.index(None)]))
            return None
        values = np.array(list(map(dict(zip(distinct, reading, strict=True)).get, cells)), dtype=np.float64)
        if np.any(values[~np.isnan(values)] % _DAY):
            self.notes.append(Note("tables.timestamps", {"column": name}))
            return values
        self.notes.append(Note("tables.dates", {"column": name}))
        return values / _DAY


def _main_kind(text: str) -> str:
    """What most of a column's cells hold, judged on an even spread of them."""
    if len(text) > _SAMPLED_ABOVE:
        spread = (_FILLED_CELL.search(text, start) for start in range(0, len(text), len(text) // EDGE_ROWS))
        cells = [match[1] for match in spread if match]
    else:
        cells = list(filter(None, text.split("\n")))
    kinds = [kind_of(cell) for cell in cells[:: len(cells) // EDGE_ROWS + 1]]
    if kinds.count("missing") == len(kinds):
        kinds = [kind_of(cell) for cell in list(dict.fromkeys(text.split("\n")))[:EDGE_ROWS]]
    filled: tuple[CellKind, ...] = ("number", "date", "text")
    kind = max(filled, key=kinds.count)
    return kind if kind in kinds else "empty"


def _proven_marks(forms: Forms) -> set[DecimalMark]:
    return {form.mark for form in forms.values() if form and form.mark and not form.doubtful}
