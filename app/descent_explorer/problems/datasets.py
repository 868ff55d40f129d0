"""The built-in tables: data/datasets/<id>.csv, described by <id>.json beside it."""

import csv
import json
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from typing_extensions import TypedDict

from descent_explorer._root import ROOT
from descent_explorer.errors import InputError
from descent_explorer.models import Figures
from descent_explorer.problems.table import Table
from descent_explorer.text.messages import translated


class DatasetColumn(TypedDict):
    name: str
    """As `target` and `features` name it."""
    label: str
    """The name in the reader's language, with its unit."""
    unit: str | None
    """Null if it has none."""


class DatasetSummary(TypedDict):
    id: str
    """The value of `problem.dataset`."""
    title: str
    """The table's name."""
    description: str
    """What it holds."""
    credit: str
    """Where it comes from."""
    rows: int
    """How many it has."""
    columns: list[DatasetColumn]
    """In the table's order."""
    suggested: dict[str, Any]
    """A JSON merge patch on a request that shows what the table is for."""


class Dataset(DatasetSummary):
    table: dict[str, Figures]
    """Each column's cells, by name."""


@dataclass(frozen=True)
class BuiltIn:
    id: str
    table: Table
    about: dict[str, Any]

    @property
    def model(self) -> Literal["linear", "logistic"]:
        return "logistic" if self.about.get("classes") else "linear"

    def column(self, name: str, lang: str) -> DatasetColumn:
        about = self.about["columns"][name]
        label, unit = translated(about["label"], lang), about.get("unit")
        return {"name": name, "label": f"{label} ({unit})" if unit else label, "unit": unit}

    def summary(self, lang: str) -> DatasetSummary:
        return {
            "id": self.id,
            "title": translated(self.about["title"], lang),
            "description": translated(self.about["description"], lang),
            "credit": translated(self.about["credit"], lang),
            "rows": self.table.rows,
            "columns": [self.column(name, lang) for name in self.table.columns],
            "suggested": self.about.get("suggested", {}),
        }

    def whole(self, lang: str) -> Dataset:
        return {**self.summary(lang), "table": self.table.columns}


@cache
def built_ins() -> dict[str, BuiltIn]:
    found = []
    for file in (ROOT / "data" / "datasets").glob("*.json"):
        header, *rows = csv.reader(file.with_suffix(".csv").read_text(encoding="utf-8").splitlines())
        columns = {name: [float(row[index]) for row in rows] for index, name in enumerate(header)}
        found.append(BuiltIn(file.stem, Table(columns), json.loads(file.read_bytes())))
    return {entry.id: entry for entry in sorted(found, key=lambda entry: (entry.about.get("order", 99), entry.id))}


def built_in(name: str) -> BuiltIn:
    if name not in built_ins():
        raise InputError("request.unknown_dataset", ("dataset",), name=name, known=list(built_ins()))
    return built_ins()[name]
