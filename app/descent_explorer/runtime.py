"""Python for the browser: fetches Pyodide and the wheels pinned in data/runtime.toml, and packs them for the page.

`python -m descent_explorer.runtime` does so, unless it is done. Installing the package does too, from
scripts/build_hook.py, which is why this module imports nothing else of the package.

The folder holds one gzipped file for each part, and `index.json`, which lists them. The page unzips them itself, so any
file server sends them compressed.
"""

import configparser
import gzip
import hashlib
import io
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import urllib.request
import zipfile
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any

import certifi

FOLDER = "pyodide"
"""Beside static/ and data/, and at the same path from the page."""
INDEX = "index.json"
_PINS = "data/runtime.toml"
_PACKING = 2
"""Raise it when the packing changes, so that existing folders are made again."""
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_NEVER_IMPORTED = re.compile(
    r"/tests/|/include/|/_examples/|\.(pyi|pxd|pyx|a|c|h|f90)$|/RECORD$|^numpy/f2py/|^pydantic/(v1/|mypy\.py)"
)
"""Tests, type stubs, what a compiler would need (half of NumPy's wheel), and the old pydantic inside the new."""
_SILENCE_SECONDS = 20
"""A registry that sends nothing for this long is out of reach."""


class FetchError(Exception):
    """The runtime could not be fetched. The message says why."""


def provide(root: Path) -> Path:
    """The runtime's folder under `root`, fetched first unless it holds what is pinned."""
    folder, pins = root / FOLDER, tomllib.loads((root / _PINS).read_text(encoding="utf-8"))
    stamp = _digest(json.dumps([_PACKING, pins], sort_keys=True).encode())
    index = folder / INDEX
    if index.exists() and json.loads(index.read_bytes())["stamp"] == stamp:
        return folder
    print("Fetching Python for the browser (15 MB). This needs the network, once.", file=sys.stderr, flush=True)
    try:
        # Made aside and moved in whole, so that an interruption leaves no half of it.
        with tempfile.TemporaryDirectory(dir=root, prefix=f".{FOLDER}-") as scratch:
            made = Path(scratch, FOLDER)
            made.mkdir()
            contents = [*_core(pins["pyodide"]), *_wheels(pins, Path(scratch))]
            parts = {}
            for name, content in contents:
                parts[name], zipped = packed(name, content)
                (made / parts[name]["file"]).write_bytes(zipped)
            (made / INDEX).write_text(json.dumps({"stamp": stamp, "parts": parts}, indent=2), encoding="utf-8")
            shutil.rmtree(folder, ignore_errors=True)
            made.rename(folder)
    except (OSError, HTTPException) as error:
        raise FetchError(error) from error
    return folder


def npm_registry() -> str:
    """Where npm would look, if it were installed: its variable, then the user's .npmrc, then its default."""
    variables = {name.lower(): value for name, value in os.environ.items()}
    file = Path(variables.get("npm_config_userconfig") or Path.home() / ".npmrc")
    npmrc = configparser.ConfigParser(delimiters="=", strict=False, allow_no_value=True, interpolation=None)
    npmrc.read_string("[npm]\n" + (file.read_text(encoding="utf-8-sig") if file.is_file() else ""))
    chosen = variables.get("npm_config_registry") or npmrc["npm"].get("registry") or "https://registry.npmjs.org"
    return chosen.strip("\"'").rstrip("/")


def _core(pin: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    name = f"pyodide-{pin['version']}.tgz"
    trusted = ssl.create_default_context()
    trusted.load_verify_locations(certifi.where())  # python.org's build for macOS comes with no certificates
    try:
        with urllib.request.urlopen(
            f"{npm_registry()}/pyodide/-/{name}", None, _SILENCE_SECONDS, context=trusted
        ) as got:
            tarball = got.read()
    except OSError as error:
        raise FetchError(f"the npm registry did not give {name}: {error}") from error
    if hashlib.sha256(tarball).hexdigest() != pin["sha256"]:
        raise FetchError(f"{name} does not have the hash that {_PINS} pins")
    with tarfile.open(fileobj=io.BytesIO(tarball)) as archive:
        for part in _CORE:
            file = archive.extractfile(f"package/{part}")
            assert file
            yield part, _flattened(file.read()) if part.endswith(".zip") else file.read()


def _wheels(pins: dict[str, Any], scratch: Path) -> Iterator[tuple[str, bytes]]:
    """Through pip, so that its index, proxy and certificates apply. It checks the hashes."""
    wheels, wanted = pins["wheels"], scratch / "requirements.txt"
    lines = (f"{name}=={pin['version']} --hash=sha256:{pin['sha256']}\n" for name, pin in wheels.items())
    wanted.write_text("".join(lines), encoding="utf-8")
    target = [f"--platform={pins['pyodide']['platform']}", f"--python-version={pins['pyodide']['python']}"]
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:", "--require-hashes"]
    download = [sys.executable, "-m", "pip", "download", *options, *target, f"--dest={scratch}", "-r", str(wanted)]
    # Constraints on this machine's own packages say nothing about the browser's.
    done = subprocess.run(download, env=os.environ | {"PIP_CONSTRAINT": os.devnull}, capture_output=True)
    if done.returncode:
        raise FetchError(f"pip did not give the wheels:\n{done.stderr.decode(errors='replace').strip()}")
    for name in wheels:
        yield name, _flattened(next(scratch.glob(f"{name.replace('-', '_')}-*.whl")).read_bytes())


def _flattened(archive: bytes) -> bytes:
    """The same zip, uncompressed: gzip does better on the whole than zip on each file, and Python reads it sooner."""
    flat = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(flat, "w") as target:
        for entry in source.infolist():
            if not _NEVER_IMPORTED.search(entry.filename):
                target.writestr(entry, source.read(entry), zipfile.ZIP_STORED)
    return flat.getvalue()


def packed(name: str, content: bytes) -> tuple[dict[str, Any], bytes]:
    """A part's entry in the index, and its file."""
    zipped = gzip.compress(content, mtime=0)
    # Not .gz, which some servers unzip on the way.
    return {"file": f"{name}-{_digest(content)}.bin", "bytes": len(zipped)}, zipped


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


if __name__ == "__main__":
    from descent_explorer._root import ROOT

    try:
        provide(ROOT)
    except FetchError as failure:
        sys.exit(f"Python for the browser is not installed, so the page cannot run code: {failure}")
