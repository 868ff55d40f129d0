"""A user's file, as the answer of `/tables`."""

from typing import Any

from typing_extensions import TypedDict

from descent_explorer import tables
from descent_explorer.api.allowance import Context
from descent_explorer.models import Figures
from descent_explorer.problems.table import LARGE_CELLS, Table
from descent_explorer.text.messages import say


class Upload(TypedDict):
    table: dict[str, Figures]
    """The numeric columns in file order, ready for `problem.table`."""
    categories: dict[str, list[str | None]]
    """The text columns that have few distinct values. Add those that you want to `problem.table`."""
    rows: int
    """How many rows of data the file has."""
    text_columns: list[str]
    """The names of the columns that are not numeric."""
    index_columns: list[str]
    """Columns that only label the rows: never choose one as a feature by default."""
    notes: list[str]
    """What the reader did or noticed, in words."""
    preview: tables.Preview
    """The first and last rows of every column, as the text that was read."""
    options: dict[str, Any]
    """How the file was read. Pass any of these as a query parameter to overrule it."""
    sheets: list[str]
    """The names of a workbook's sheets; empty for a text file."""
    table_digest: str | None
    """Stands for `table`, if it is large."""


def read_upload(content: bytes, options: tables.ReadOptions, context: Context) -> Upload:
    # A workbook is a zip archive, whose size says little about the work inside.
    if len(content) > 2 * LARGE_CELLS or content.startswith(b"PK"):
        context.allowance.admit_large_table()
    read = tables.read_table(content, options)
    return {
        "table": read.columns,
        "categories": read.categories,
        "rows": read.rows,
        "text_columns": read.text_columns,
        "index_columns": read.index_columns,
        "notes": [say(note.key, context.lang, **note.values) for note in read.notes],
        "preview": read.preview,
        "options": read.options.model_dump(),
        "sheets": read.sheets,
        "table_digest": Table(read.columns).remember() if read.columns else None,
    }
