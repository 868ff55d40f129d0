"""The script that `workbook` runs. It imports nothing from the package, so that it starts at once.

In: a line of JSON (the job), then the workbook. Out: a line of JSON for each row, then one for the outcome.
It fails only when the sheet is too large to read.
"""

import contextlib
import io
import json
import math
import sys
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

_ROWS_TO_JUDGE = 200


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    content = sys.stdin.buffer.read()
    _cap_memory(job["memory"])
    try:
        outcome = _read(content, job)
    except PasswordError:
        outcome = {"fault": "locked_workbook"}
    except BaseException as error:  # a panic in the native reader is not an Exception
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            raise
        outcome = {"fault": "broken_workbook"}
    print(json.dumps(outcome), end="")


def _cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # an abort must not write the user's data to disk
        with contextlib.suppress(ValueError):  # a lower cap is already in force, or the system has none
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _read(content: bytes, job: dict[str, Any]) -> dict[str, object]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    if not names:
        return {"fault": "empty"}
    if job["sheet"] not in (None, *names):
        return {"fault": "unknown_sheet", "sheets": names}
    sheet = _first_with_numbers(book, names if job["sheet"] is None else [job["sheet"]])
    rows = columns = characters = 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        if row.count("") == len(row):
            continue
        rows, columns = rows + 1, len(row)
        if rows > job["rows"] or columns > job["columns"]:
            break
        text = json.dumps([line, [_text(cell, job["exact"], job["cell_length"]) for cell in row]])
        characters += len(text)
        if characters > job["characters"]:
            raise MemoryError
        print(text)
    return {"fault": None, "sheet": sheet.name, "sheets": names, "rows": rows, "columns": columns}


def _first_with_numbers(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Passes over a cover sheet. Failing that, the first sheet that holds anything."""
    fallback = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = islice(sheet.iter_rows(), _ROWS_TO_JUDGE)
        if sum(sum(not isinstance(cell, str) for cell in row) for row in rows) >= 4:
            return sheet
        if fallback is None or not fallback.height:
            fallback = sheet
    assert fallback is not None
    return fallback


def _text(cell: object, exact: str, length: int) -> str:
    if isinstance(cell, float) and math.isfinite(cell):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e15 else exact + repr(cell)
    return str(cell)[:length].replace(exact, "")


if __name__ == "__main__":
    main()
