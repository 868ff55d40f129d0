"""A user's file, as people really save it, turned into named columns of numbers."""

from descent_explorer.tables.model import Note, Preview, ReadOptions, Table
from descent_explorer.tables.reader import read_table

__all__ = ["Note", "Preview", "ReadOptions", "Table", "read_table"]
