"""Rewrite constraints.txt for every platform, with uv. Versions stay unless `--upgrade` or `-P NAME` is given."""

import subprocess
import sys

from environment import CONSTRAINTS, ROOT

EXTRAS = ["--extra=test", "--extra=vendor"]
OPTIONS = ["--quiet", "--universal", "--python-version=3.11", *EXTRAS, "--no-annotate", "--no-header"]

if __name__ == "__main__":
    compile_lock = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", f"--output-file={CONSTRAINTS}"]
    sys.exit(subprocess.call([*compile_lock, *OPTIONS, *sys.argv[1:]], cwd=ROOT))
