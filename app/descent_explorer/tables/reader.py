"""From a file's bytes to a table."""

from dataclasses import dataclass, replace

import numpy as np

from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS
from descent_explorer.tables import delimited, workbook
from descent_explorer.tables.columns import Converter
from descent_explorer.tables.extra_rows import ask_last_line, data_rows, footer_note, last_row_is_sum
from descent_explorer.tables.header import find_pattern, find_top, quote_row
from descent_explorer.tables.model import FileTable, Note, Preview, ReadOptions
from descent_explorer.tables.names import UNNAMED, check_widths, line_up, numbers_the_rows, unique_names
from descent_explorer.tables.text_rows import EDGE_ROWS, TextRows, check_size, gather, shown

_AUTOMATIC = ReadOptions()
_PREVIEW_ROWS = 8


@dataclass(frozen=True)
class _Source:
    cells: TextRows
    options: ReadOptions  # with the delimiter or the sheet that was found
    sheets: list[str]
    quoted_lines: set[int]  # among the first


def read_table(content: bytes, options: ReadOptions = _AUTOMATIC) -> FileTable:
    """Read delimited text or a workbook. Raises InputError, with `option` and `choices` if the file is ambiguous."""
    return _read(_open(content, options))


def _read(source: _Source) -> FileTable:
    options = source.options
    notes: list[Note] = []
    if len(source.sheets) > 1:
        notes.append(Note("tables.several_sheets", {"sheet": options.sheet, "count": len(source.sheets)}))
    body, header = _find_table(source, notes)
    names, has_index, usable = _find_columns(body, header, options, notes)
    converter = Converter(body.lines, options, notes)
    columns = converter.convert({names[column]: body.columns[column] for column in usable})
    if not columns:
        strays = [note for note in notes if note.key in ("tables.stray_text", "tables.mixed_units")]
        raise InputError("tables.no_clean_numbers", **strays[0].values) if strays else InputError("tables.no_numbers")
    if options.last_line is None and last_row_is_sum(list(columns.values())):
        if all(body.tail(1)[0][column] for column in usable):
            raise ask_last_line(body, 1)
        return _read_above_total(source, body)

    all_names = list(names.values())
    counters = [name for name, values in columns.items() if numbers_the_rows(name, values)]
    notes += [Note("tables.row_numbers", {"column": name}) for name in counters]
    preview = [[shown(row[column], LIMITS.name_length) for column in names] for row in body.head(_PREVIEW_ROWS)]
    return FileTable(
        columns=columns,
        rows=len(body),
        text_columns=[name for name in all_names[has_index:] if name not in columns],
        index_columns=all_names[:has_index] + counters,
        notes=notes,
        preview=Preview(all_names, preview),
        options=options.model_copy(update={"header": header is not None, "index": has_index, **converter.settled}),
        sheets=source.sheets,
    )


def _read_above_total(source: _Source, body: TextRows) -> FileTable:
    last = int(body.lines[-2])
    cells = source.cells.only(source.cells.lines <= last)
    table = _read(replace(source, cells=cells, options=source.options.model_copy(update={"last_line": last})))
    return replace(table, notes=[*table.notes, footer_note(body, 1)])


def _find_columns(
    body: TextRows, header: list[str] | None, options: ReadOptions, notes: list[Note]
) -> tuple[dict[int, str], bool, list[int]]:
    """The name of each column that is not blank, whether the first is an index, and those that may hold data."""
    written = {column: header[column] if header and column < len(header) else "" for column in range(len(body.columns))}
    written = {column: name for column, name in written.items() if name or body.columns[column].strip()}
    first = next(iter(written))
    has_index = options.index
    if has_index is None:
        has_index = header is not None and len(written) > 1 and bool(UNNAMED.fullmatch(written[first]))
    check_size(len(body), len(written) - has_index)
    names = unique_names(written, notes)
    usable = []
    for column, name in names.items():
        if has_index and column == first:
            notes.append(Note("tables.index_column", {"column": name}))
        elif header and not written[column] and _is_sparse(body, column):
            notes.append(Note("tables.jottings", {"column": name}))
        else:
            usable.append(column)
    return names, has_index, usable


def _is_sparse(body: TextRows, column: int) -> bool:
    return 2 * body.columns[column].split("\n").count("") > len(body)


def _open(content: bytes, options: ReadOptions) -> _Source:
    if len(content) > LIMITS.file_bytes:
        raise TooLargeError("tables.file_too_large", megabytes=LIMITS.file_bytes // 2**20)
    if not content:
        raise InputError("tables.empty")
    sheets: list[str] = []
    lines: list[str] = []
    if workbook.is_workbook(content):
        sheet = workbook.read_sheet(content, options.sheet)
        records, sheets = sheet.records, sheet.all_names
        options = options.model_copy(update={"sheet": sheet.name, "delimiter": None})
    else:
        lines = delimited.read_lines(content)
        options = options.model_copy(update={"sheet": None, "delimiter": delimited.find_delimiter(lines, options)})
        records = delimited.records(lines, options.delimiter)
    first, last = options.first_line or 1, options.last_line or np.inf
    cells = gather(record for record in records if first <= record[0] <= last)
    quoted = {line for line in cells.lines[: 2 * EDGE_ROWS].tolist() if lines and lines[line - 1].startswith('"')}
    return _Source(cells, options, sheets, quoted)


def _find_table(source: _Source, notes: list[Note]) -> tuple[TextRows, list[str] | None]:
    """The rows of data, and the names over them if there are any."""
    cells, options = source.cells, source.options
    pattern = find_pattern(cells)
    if not pattern.kinds:
        raise InputError("tables.no_rows" if len(cells) == 1 else "tables.no_numbers")
    top = find_top(cells, pattern, options)
    head = cells.head(top.first_data + 1)
    if skipped := [place for place in range(top.first_data) if place != top.header]:
        values = {"count": len(skipped), "line": int(cells.lines[skipped[0]]), "value": quote_row(head[skipped[0]])}
        notes.append(Note("tables.title_skipped", values))
    body = cells.only(np.arange(len(cells)) >= top.first_data)
    header = None if top.header is None else head[top.header]
    body = data_rows(body, pattern, header, options.last_line is None, notes)
    if top.header is None:
        notes.append(Note("tables.no_header", {}))
        names = None
    else:
        quoted = int(body.lines[0]) in source.quoted_lines
        names = line_up(head[top.header], int(cells.fields[top.header]), body, quoted, options)
    check_widths(body, None if names is None else len(names), options, notes)
    return body, names
