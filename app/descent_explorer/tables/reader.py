"""From a file's bytes to a table, in four steps.

1. `delimited` or `workbook` cuts the file into cells, which `text_rows` holds.
2. `header` and `extra_rows` find where the data starts and ends, from the `pattern` of its rows.
3. `columns` turns each column into numbers, dates or categories.
4. `summaries` looks for rows that only sum up the others. If there are any, steps 2 and 3 run again without them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS
from descent_explorer.tables import delimited, workbook
from descent_explorer.tables.columns import Converter
from descent_explorer.tables.extra_rows import Converted, without_footnotes, without_worded_rows
from descent_explorer.tables.header import find_top
from descent_explorer.tables.lines import read_lines
from descent_explorer.tables.model import FileTable, Note, Preview, ReadOptions
from descent_explorer.tables.names import UNNAMED, check_widths, line_up, numbers_the_rows, unique_names
from descent_explorer.tables.pattern import RowPattern, find_pattern
from descent_explorer.tables.text_rows import EDGE_ROWS, Block, Row, TextRows, check_size, gather, quote_row, shown

_AUTOMATIC = ReadOptions()
_SUMMARY_PASSES = 2  # a grand total only adds up once the subtotals are gone
_PREVIEW_FIRST_ROWS = 8  # enough to recognise the table
_PREVIEW_LAST_ROWS = 3  # where a total or a footnote would hide


@dataclass(frozen=True)
class _Source:
    cells: TextRows
    options: ReadOptions  # with the delimiter or the sheet that was found
    sheets: list[str]
    quoted_lines: set[int]  # among the first
    notes: list[Note]


def read_table(content: bytes, options: ReadOptions = _AUTOMATIC) -> FileTable:
    """Read delimited text or a workbook. Raises InputError, with `option` and `choices` if the file is ambiguous."""
    return _read(_open(content, options))


def _read(source: _Source, passes: int = _SUMMARY_PASSES) -> FileTable:
    options, notes = source.options, list(source.notes)
    pattern = find_pattern(source.cells)
    body, header = _find_table(source, pattern, notes)
    names, has_index, usable = _find_columns(body, header, options, notes)
    converter = Converter(body, options, notes)
    columns = converter.convert({names[column]: column for column in usable})
    if not columns:
        strays = [note for note in notes if note.key in ("tables.stray_text", "tables.mixed_units")]
        raise InputError("tables.no_clean_numbers", **strays[0].values) if strays else InputError("tables.no_numbers")
    if passes:
        numbers = {column: columns[name] for column, name in names.items() if name in columns}
        skipped: list[Note] = []
        if len(lines := Converted(body, pattern, numbers).summary_lines(options, skipped)):
            # Their labels may have passed for stray text, so the columns are judged again.
            rest = source.cells.only(~np.isin(source.cells.lines, lines))
            return _read(replace(source, cells=rest, notes=source.notes + skipped), passes - 1)

    all_names = list(names.values())
    counters = [name for name, values in columns.items() if numbers_the_rows(name, values)]
    notes += [Note("tables.row_numbers", {"column": name}) for name in counters]
    last_rows = body.tail(_PREVIEW_LAST_ROWS)[max(0, _PREVIEW_FIRST_ROWS + _PREVIEW_LAST_ROWS - len(body)) :]
    return FileTable(
        columns=columns,
        categories=converter.categories,
        rows=len(body),
        text_columns=[name for name in all_names[has_index:] if name not in columns],
        index_columns=all_names[:has_index] + counters,
        notes=notes,
        preview=Preview(all_names, _as_shown(body.head(_PREVIEW_FIRST_ROWS), names), _as_shown(last_rows, names)),
        options=options.model_copy(update={"header": header is not None, "index": has_index, **converter.settled}),
        sheets=source.sheets,
    )


def _as_shown(rows: list[Row], columns: Iterable[int]) -> list[list[str]]:
    return [[shown(row[column], LIMITS.name_length) for column in columns] for row in rows]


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
    return _open_workbook(content, options) if workbook.is_workbook(content) else _open_text(content, options)


def _open_workbook(content: bytes, options: ReadOptions) -> _Source:
    with workbook.open_sheet(content, options.sheet) as sheet:
        cells = gather(_within(block, options) for block in sheet.blocks)
    count = len(sheet.all_names)
    notes = [Note("tables.several_sheets", {"sheet": sheet.name, "count": count})] if count > 1 else []
    return _Source(
        cells, options.model_copy(update={"sheet": sheet.name, "delimiter": None}), sheet.all_names, set(), notes
    )


def _within(block: Block, options: ReadOptions) -> Block:
    lines, rows = block
    part = slice(bisect_left(lines, options.first_line or 1), bisect_right(lines, options.last_line or lines[-1]))
    return lines[part], rows[part]


def _open_text(content: bytes, options: ReadOptions) -> _Source:
    lines = read_lines(content, options.encoding)
    options = options.model_copy(update={"sheet": None, "delimiter": delimited.find_delimiter(lines, options)})
    notes: list[Note] = []
    cells = gather(delimited.blocks(lines, options, notes))
    quoted = {line for line in cells.lines[: 2 * EDGE_ROWS].tolist() if lines[line - 1].startswith('"')}
    return _Source(cells, options, [], quoted, notes)


def _find_table(source: _Source, pattern: RowPattern, notes: list[Note]) -> tuple[TextRows, list[str] | None]:
    """The rows of data, and the names over them if there are any."""
    cells, options = source.cells, source.options
    if not pattern.kinds:
        raise InputError("tables.no_rows" if len(cells) == 1 else "tables.no_numbers")
    top = find_top(cells, pattern, options)
    if options.data_line:
        above = bisect_left(cells.lines.tolist(), options.data_line)
        top = replace(top, first_data=max(above, 0 if top.header is None else top.header + 1))
    head = cells.head(top.first_data + 1)
    if skipped := [place for place in range(top.first_data) if place != top.header]:
        values = {"count": len(skipped), "line": int(cells.lines[skipped[0]]), "value": quote_row(head[skipped[0]])}
        notes.append(Note("tables.title_skipped", values))
    body = cells.only(np.arange(len(cells)) >= top.first_data)
    header = None if top.header is None else head[top.header]
    if options.last_line is None:
        body = without_footnotes(body, pattern, notes)
    body = without_worded_rows(body, pattern, header, notes)
    if top.header is None:
        notes.append(Note("tables.no_header", {}))
        names = None
    else:
        quoted = int(body.lines[0]) in source.quoted_lines
        names = line_up(head[top.header], int(cells.fields[top.header]), body, quoted, options)
    check_widths(body, None if names is None else len(names), options, notes)
    return body, names
