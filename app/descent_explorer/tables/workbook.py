"""Workbooks, read in a process of their own.

A few kilobytes of workbook can ask for gigabytes (one far-away cell is enough), and the native reader aborts its
process when it cannot have them. So it runs apart from the server, under a cap on memory and time.
In a browser there are no processes, and the tab is the user's own.
"""

import io
import json
import subprocess
import sys
import threading
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS
from descent_explorer.tables.model import ask
from descent_explorer.tables.text_rows import BLOCK_ROWS, EXACT, Block

_HAS_PROCESSES = sys.platform != "emscripten"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKER = Path(__file__).with_name("workbook_worker.py")
_BASE_MEMORY = 256 * 2**20  # for Python and the native reader themselves
_MEMORY_PER_BYTE = 6  # of unpacked workbook: what the native reader needs for a sheet of short numbers

Message = dict[str, Any]


@dataclass(frozen=True)
class Worksheet:
    name: str
    all_names: list[str]
    blocks: Iterator[Block]


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


@contextmanager
def open_sheet(content: bytes, name: str | None) -> Iterator[Worksheet]:
    """The sheet called `name`; by default, the first visible one that holds numbers."""
    job = {
        "sheet": name,
        "memory": _BASE_MEMORY + _MEMORY_PER_BYTE * _unpacked_size(content),
        "block_rows": BLOCK_ROWS,
        "cell_length": LIMITS.name_length + 1,
        "characters": LIMITS.workbook_unpacked_bytes,
        "exact": EXACT,
    }
    with closing(_from_process(content, job) if _HAS_PROCESSES else _from_here(content, job)) as source:
        messages = map(_checked, source)
        first = next(messages)
        yield Worksheet(first["sheet"], first["sheets"], ((block["lines"], block["rows"]) for block in messages))


def _from_here(content: bytes, job: Message) -> Generator[Message]:
    from descent_explorer.tables.workbook_worker import messages  # loads the native reader

    yield from messages(content, job)


def _from_process(content: bytes, job: Message) -> Generator[Message]:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-P", _WORKER], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as worker:
        assert worker.stdin and worker.stdout
        deadline = threading.Timer(LIMITS.workbook_seconds, worker.kill)
        deadline.start()
        try:
            with suppress(BrokenPipeError), worker.stdin:  # a worker that died is reported below
                worker.stdin.writelines([json.dumps(job).encode(), b"\n", content])
            yield from (json.loads(line) for line in worker.stdout if line.endswith(b"\n"))
            if worker.wait():
                yield {"fault": "sheet_too_large"}
        finally:
            deadline.cancel()
            worker.kill()


def _checked(message: Message) -> Message:
    match message.get("fault"):
        case None:
            return message
        case "bug":
            raise RuntimeError(f"The workbook reader failed: {message['error']}")
        case "unknown_sheet":
            raise ask("tables.unknown_sheet", "sheet", message["sheets"])
        case "sheet_too_large":
            raise TooLargeError("tables.sheet_too_large", rows=LIMITS.rows, columns=LIMITS.columns)
        case fault:
            raise InputError(f"tables.{fault}")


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
