"""Fetching Python for the browser, from registries that the tests serve on loopback."""

import gzip
import hashlib
import io
import json
import os
import re
import tarfile
import threading
import tomllib
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from descent_explorer import runtime

CHECKOUT = Path(__file__).parents[1]
PINS = """
pyodide = {{ version = "1.0", sha256 = "{}", python = "3.14", platform = "pyemscripten_2026_0_wasm32" }}
wheels.tiny-wheel = {{ version = "2.0", sha256 = "{}" }}
"""


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """A project that pins a toy Pyodide and a toy wheel. Gives the project's root and those two files."""
    served, root = tmp_path / "served", tmp_path / "project"
    tarball = served / "pyodide/-/pyodide-1.0.tgz"
    wheel = served / "tiny-wheel/tiny_wheel-2.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
    for folder in (tarball.parent, wheel.parent, root / "data"):
        folder.mkdir(parents=True)
    with tarfile.open(tarball, "w:gz") as archive:
        for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"):
            (tmp_path / name).write_bytes(zipped({"os.py": ""}) if name.endswith(".zip") else name.encode())
            archive.add(tmp_path / name, f"package/{name}")
    about = {"METADATA": "Metadata-Version: 2.1\nName: tiny-wheel\nVersion: 2.0\n", "WHEEL": "Wheel-Version: 1.0\n"}
    code = {"tiny/__init__.py": "x = 1", "tiny/tests/test_x.py": "", "tiny/__init__.pyi": ""}
    wheel.write_bytes(zipped(code | {f"tiny_wheel-2.0.dist-info/{name}": text for name, text in about.items()}))
    hashes = (hashlib.sha256(file.read_bytes()).hexdigest() for file in (tarball, wheel))
    (root / "data/runtime.toml").write_text(PINS.format(*hashes))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        for name in [name for name in os.environ if name.upper().startswith(("PIP_", "NPM_CONFIG_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        for name in ("PIP_INDEX_URL", "NPM_CONFIG_REGISTRY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}/")
        yield root, {"tarball": tarball, "wheel": wheel}
        server.shutdown()


def test_it_fetches_from_the_configured_registries_once(registry):
    root, files = registry
    folder = runtime.provide(root)
    parts = json.loads((folder / "index.json").read_text())["parts"]
    contents = {name: gzip.decompress((folder / part["file"]).read_bytes()) for name, part in parts.items()}
    assert contents["pyodide.asm.wasm"] == b"pyodide.asm.wasm"
    names = zipfile.ZipFile(io.BytesIO(contents["tiny-wheel"])).namelist()
    assert [name for name in names if name.startswith("tiny/")] == ["tiny/__init__.py"]

    for file in files.values():
        file.unlink()
    assert runtime.provide(root) == folder


@pytest.mark.parametrize("altered", ["tarball", "wheel"])
def test_a_file_with_another_hash_is_refused_and_nothing_is_left(registry, altered):
    root, files = registry
    files[altered].write_bytes(files[altered].read_bytes() + b"\0")
    with pytest.raises(runtime.FetchError, match=r"(?i)hash"):
        runtime.provide(root)
    assert [path.name for path in root.iterdir()] == ["data"]


def test_the_registry_comes_from_npms_own_settings(tmp_path, monkeypatch):
    for name in ("NPM_CONFIG_REGISTRY", "npm_config_registry"):
        monkeypatch.delenv(name, raising=False)
    npmrc = tmp_path / "npmrc"
    monkeypatch.setenv("npm_config_userconfig", str(npmrc))
    assert runtime.npm_registry() == "https://registry.npmjs.org"
    npmrc.write_text("; ours\n@a:registry=https://a.example/\nfund\nregistry = https://mirror.example/npm/\n")
    assert runtime.npm_registry() == "https://mirror.example/npm"


def test_the_browser_gets_the_versions_that_the_server_is_tested_with():
    pins = tomllib.loads((CHECKOUT / "data/runtime.toml").read_text())["wheels"]
    locked = re.findall(r"^[\w-]+==[\w.]+", (CHECKOUT / "scripts/constraints.txt").read_text(), re.MULTILINE)
    assert {f"{name}=={pin['version']}" for name, pin in pins.items()} <= set(locked)
