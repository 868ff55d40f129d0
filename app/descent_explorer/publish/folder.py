"""Writes a set of files into a folder, and can write it again, without ever losing a file that is the user's."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from descent_explorer.errors import InputError

_RECORD = ".descent-explorer.json"
"""The files that were written, each with a digest of its content."""


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """In the order given. What an earlier call wrote is replaced or removed, unless someone has changed it since."""
    before = _recorded(folder)
    present = {path: _digest((folder / path).read_bytes()) for path in {*files, *before} if (folder / path).is_file()}
    after = {path: _digest(content) for path, content in files.items()}
    for path in files:
        if path in present and present[path] not in (after[path], *before.get(path, ())):
            raise InputError("publish.would_replace", (), file=str(folder / path))
    # Recorded first, so that after an interruption the files of both calls are still known.
    _record(folder, before | {path: [digest, *before.get(path, ())] for path, digest in after.items()})
    for path, content in files.items():
        if present.get(path) != after[path]:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    for path in before.keys() - files.keys():
        if present.get(path) in before[path]:
            _remove(folder, Path(path))
    _record(folder, {path: [digest] for path, digest in after.items()})


def _recorded(folder: Path) -> dict[str, list[str]]:
    try:
        record = dict(json.loads((folder / _RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    inside = folder.resolve()
    return {path: digests for path, digests in record.items() if (folder / path).resolve().is_relative_to(inside)}


def _record(folder: Path, digests: Mapping[str, list[str]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _RECORD).write_text(json.dumps(digests, indent=0, sort_keys=True), encoding="utf-8")


def _remove(folder: Path, path: Path) -> None:
    (folder / path).unlink()
    with suppress(OSError):  # at the first folder that still holds something
        for parent in path.parents[:-1]:
            (folder / parent).rmdir()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
