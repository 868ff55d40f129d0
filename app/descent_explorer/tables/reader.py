"""From a file's bytes to a table."""

from descent_explorer.tables.model import ReadOptions, Table

_AUTOMATIC = ReadOptions()


def read_table(content: bytes, options: ReadOptions = _AUTOMATIC) -> Table:
    """Read delimited text or a workbook. Raises InputError, with `option` and `choices` if the file is ambiguous."""
    raise NotImplementedError
