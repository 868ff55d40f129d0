"""Random tables, files and formulas."""

import io
from typing import Any

import numpy as np
import openpyxl

from benchmarks.timing import Random
from descent_explorer.engine.arrays import Array

Body = dict[str, Any]
Table = dict[str, Array]


def table(random: Random, rows: int, features: int, *, classes: bool = False) -> Table:
    """Correlated features of unlike sizes, then a noisy target, as a spreadsheet would hold them."""
    standard = random.normal(size=(rows, features)) + random.normal(size=(rows, 1))
    target = standard @ random.normal(size=features) + random.normal(size=rows)
    raw = (standard + random.uniform(0, 5, features)) * 10 ** random.uniform(0, 2, features)
    columns = {f"x{index}": column.round(3) for index, column in enumerate(raw.T)}
    return columns | {"y": (target > 0).astype(np.float64) if classes else target.round(3)}


def regression(random: Random, rows: int, features: int, model: str = "linear") -> Body:
    return {"kind": "regression", "table": table(random, rows, features, classes=model == "logistic"), "model": model}


def valley(random: Random) -> Body:
    problem = {"kind": "quadratic", "condition": random.uniform(1, 100)}
    return {"problem": problem, "optimizer": {"learning_rate": random.uniform(0.05, 1.2)}, "steps": 20}


def formula(random: Random, ripples: int = 3) -> Body:
    """A bowl with ripples, and so with several minima."""
    waves = (
        f"{random.choice(['sin', 'cos'])}({random.uniform(0.5, 2):.1f}*x{random.choice(['+', '-', '*'])}y)"
        for _ in range(ripples)
    )
    return {"kind": "formula", "expression": f"(x^2+y^2)/{random.uniform(2, 9):.3f}+{'+'.join(waves)}"}


def csv(columns: Table) -> bytes:
    """With semicolons and decimal commas, as French Excel saves it."""
    rows = (";".join(map(str, cells)) for cells in np.column_stack(list(columns.values())).tolist())
    return "\r\n".join([";".join(columns), *rows, ""]).replace(".", ",").encode()


def workbook(columns: Table) -> bytes:
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for cells in [list(columns), *np.column_stack(list(columns.values())).tolist()]:
        sheet.append(cells)
    book.save(file)
    return file.getvalue()
