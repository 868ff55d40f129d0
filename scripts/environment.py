"""A virtual environment with the project and its locked dependencies, made with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "scripts" / "constraints.txt"


def prepare(name: str, requirement: str) -> Path:
    """Install `requirement` in .venv-<name>, unless it is up to date. Returns the folder of its programs."""
    if sys.version_info < (3, 11):  # noqa: UP036 (the first thing that an older Python runs)
        sys.exit(f"Descent Explorer needs Python 3.11 or newer; this is Python {sys.version.split()[0]}.")
    folder = ROOT / f".venv-{name}"
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    inputs = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + f"{ROOT} {sys.version}".encode()
    stamp = folder / f"installed-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if not stamp.exists():
        print(f"Installing into {folder}. This needs the network, once.", flush=True)
        pip = [str(programs / "python"), "-m", "pip", "--disable-pip-version-check"]
        for command in (
            [sys.executable, "-m", "venv", "--clear", str(folder)],
            [*pip, "install", "--quiet", "--constraint", str(CONSTRAINTS), "--editable", requirement],
        ):
            if subprocess.call(command, cwd=ROOT):
                sys.exit("The installation failed, for the reason above. Once that is mended, run this command again.")
        stamp.touch()
    # It returns at once if it has nothing to fetch. If it fails it says why, and all else still works.
    subprocess.call([programs / "python", "-m", "descent_explorer.runtime"], cwd=ROOT)
    return programs
