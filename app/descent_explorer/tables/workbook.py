"""Workbooks, read in a process of their own.

A few kilobytes of workbook can ask for gigabytes (one far-away cell is enough), and the native reader aborts its
process when it cannot have them. So it runs apart from the server, under a cap on memory and time.
"""

import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS
from descent_explorer.tables.model import ask
from descent_explorer.tables.text_rows import EDGE_ROWS, EXACT, Record, check_size

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKER = Path(__file__).with_name("workbook_worker.py")
_BASE_MEMORY = 256 * 2**20
_MEMORY_PER_BYTE = 6


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: list[str]
    records: Iterator[Record]


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(content: bytes, name: str | None) -> Sheet:
    """The sheet called `name`; by default, the first visible one that holds numbers."""
    job = {
        "sheet": name,
        "memory": _BASE_MEMORY + _MEMORY_PER_BYTE * _unpacked_size(content),
        "rows": LIMITS.rows + 2 * EDGE_ROWS,
        "columns": LIMITS.columns + 1,
        "cell_length": LIMITS.name_length + 1,
        "characters": LIMITS.workbook_unpacked_bytes,
        "exact": EXACT,
    }
    try:
        worker = subprocess.run(
            [sys.executable, "-P", _WORKER],
            input=json.dumps(job).encode() + b"\n" + content,
            capture_output=True,
            timeout=LIMITS.workbook_seconds,
            check=True,
        )
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
        raise TooLargeError("tables.sheet_too_large", rows=LIMITS.rows, columns=LIMITS.columns) from None
    rows, _, last_line = worker.stdout.rpartition(b"\n")
    outcome = json.loads(last_line)
    if outcome["fault"] == "unknown_sheet":
        raise ask("tables.unknown_sheet", "sheet", outcome["sheets"])
    if outcome["fault"]:
        raise InputError(f"tables.{outcome['fault']}")
    check_size(outcome["rows"] - 2 * EDGE_ROWS, outcome["columns"] - 1)
    return Sheet(outcome["sheet"], outcome["sheets"], map(json.loads, io.BytesIO(rows)))


def _unpacked_size(content: bytes) -> int:
    if not content.startswith(_ZIP):
        return len(content)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError("tables.broken_workbook") from None
    if size > LIMITS.workbook_unpacked_bytes:
        raise TooLargeError("tables.workbook_too_large", megabytes=LIMITS.workbook_unpacked_bytes // 2**20)
    return size
