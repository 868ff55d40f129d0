"""A user's file, as people really save it, turned into named columns of numbers."""

from descent_explorer.tables.model import FileTable, Note, Preview, ReadOptions
from descent_explorer.tables.reader import read_table

__all__ = ["FileTable", "Note", "Preview", "ReadOptions", "read_table"]
