"""Reading a sheet. `workbook` runs this as a script, which starts at once because it imports nothing from the package.

In: a line of JSON (the job), then the workbook. Out: a line of JSON for each of `messages`.
The script fails only when the sheet is too large to read.
"""

import contextlib
import io
import json
import math
import shutil
import sys
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

_ROWS_TO_JUDGE = 200  # a table starts within so many rows
_FEWEST_NUMBERS = 4  # two points; a cover sheet may hold a date and a version
_EXACT_INTEGERS = 1e15  # a spreadsheet keeps 15 digits
_DAY_ZERO = datetime(1899, 12, 30)  # from which LibreOffice and Google Sheets count earlier dates backwards
_STYLES = "xl/styles.xml"

Message = dict[str, Any]


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    content = sys.stdin.buffer.read()
    _cap_memory(job["memory"])
    for message in messages(content, job):
        print(json.dumps(message))


def _cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # an abort must not write the user's data to disk
        with contextlib.suppress(ValueError):  # a lower cap is already in force, or the system has none
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def messages(content: bytes, job: Message) -> Iterator[Message]:
    """First {sheet, sheets}, then {lines, rows} for each block of rows. A {fault} ends them at any point."""
    try:
        yield from _read(content, job)
    except PasswordError:
        yield {"fault": "locked_workbook"}
    except (GeneratorExit, KeyboardInterrupt):
        raise
    except (TypeError, AttributeError) as error:  # a wrong call to the reader, which is no fault of the file
        yield {"fault": "bug", "error": repr(error)}
    except BaseException as error:  # a panic in the native reader is not an Exception
        is_too_large = isinstance(error, MemoryError) or "limit exceeded" in str(error)
        yield {"fault": "sheet_too_large" if is_too_large else "broken_workbook"}


def _read(content: bytes, job: Message) -> Iterator[Message]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    if not names or job["sheet"] not in (None, *names):
        yield {"fault": "unknown_sheet" if names else "empty", "sheets": names}
        return
    sheet = _first_with_numbers(book, names if job["sheet"] is None else [job["sheet"]])
    yield {"sheet": sheet.name, "sheets": names}
    filled = ((line, row) for line, row in enumerate(_rows(sheet, content), 1) if row.count("") < len(row))
    characters = 0
    while block := list(islice(filled, job["block_rows"])):
        rows = [[_text(cell, job["exact"], job["cell_length"]) for cell in row] for _, row in block]
        characters += sum(sum(map(len, row)) for row in rows)
        if characters > job["characters"]:  # one stored string can fill every cell
            raise MemoryError
        yield {"lines": [line for line, _ in block], "rows": rows}


def _first_with_numbers(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Passes over a cover sheet. Failing that, the first sheet that holds anything."""
    fallback = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = islice(sheet.iter_rows(), _ROWS_TO_JUDGE)
        if sum(sum(not isinstance(cell, str) for cell in row) for row in rows) >= _FEWEST_NUMBERS:
            return sheet
        if fallback is None or not fallback.height:
            fallback = sheet
    assert fallback is not None
    return fallback


def _rows(sheet: CalamineSheet, content: bytes) -> Iterator[list[Any]]:
    """The native reader keeps only the time of a date before 1900, so the day is taken from the stored number."""
    stored: Iterator[list[Any]] | None = None
    for place, row in enumerate(sheet.iter_rows()):
        if stored is None and time in map(type, row):
            stored = islice(_without_formats(content, sheet.name).iter_rows(), place, None)
        if stored is None:
            yield row
            continue
        yield [
            _DAY_ZERO + timedelta(seconds=round(days * 86_400))
            if isinstance(cell, time) and isinstance(days, float) and 1 <= -days < _DAY_ZERO.toordinal()
            else cell
            for cell, days in zip(row, next(stored), strict=True)
        ]


def _without_formats(content: bytes, sheet: str) -> CalamineSheet:
    """The sheet of an xlsx workbook with its dates as the numbers that are stored. Another format stays as it is."""
    copy = io.BytesIO()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
            for name in dict.fromkeys(source.namelist()).keys() - {_STYLES}:
                with source.open(name) as part, target.open(name, "w") as copied:
                    shutil.copyfileobj(part, copied)
    book = CalamineWorkbook.from_filelike(io.BytesIO(copy.getvalue() or content))
    return book.get_sheet_by_name(sheet, load_merged_cells=False)


def _text(cell: object, exact: str, length: int) -> str:
    if isinstance(cell, float) and math.isfinite(cell):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < _EXACT_INTEGERS else exact + repr(cell)
    return str(cell)[:length].replace(exact, "")


if __name__ == "__main__":
    main()
