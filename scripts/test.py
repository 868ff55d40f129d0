"""Install what is needed, then run every linter and every test, those in a browser included.

python scripts/test.py               everything
python scripts/test.py --quick       all that needs no browser, in about two minutes on two cores
python scripts/test.py tests/web -x  pytest alone, with these arguments
python scripts/test.py --lowest      the tests that need no browser, on the oldest libraries that pyproject.toml allows
python scripts/test.py --fix         format the Python, JavaScript and CSS, and apply ruff's fixes
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT, prepare

LINTERS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["deno", "lint"],
    ["deno", "fmt", "--check"],
    ["deno", "check", "static/js"],
    ["mypy"],
    ["lint-imports"],
]
WITHOUT_BROWSER = ["pytest", "--ignore=tests/browser", "--ignore=tests/site", "--numprocesses=auto", "--maxprocesses=4"]
ON_LOWEST = [*WITHOUT_BROWSER, "-W", "ignore::DeprecationWarning"]  # old libraries use old calls of new ones
IN_BROWSER = ["pytest", "tests/browser"]
ON_SITE = ["pytest", "--on-site", "@tests/on_site.txt"]
FIXERS = [["ruff", "check", "--fix"], ["ruff", "format"], ["deno", "fmt"]]
VARIABLES = {"DEBIAN_FRONTEND": "noninteractive", "DENO_NO_UPDATE_CHECK": "1", "PYTHONUTF8": "1"}


def succeeds(*command: str | Path) -> bool:
    print("\n$", Path(command[0]).name, *command[1:], flush=True)
    return subprocess.call(command, cwd=ROOT, env=os.environ | VARIABLES) == 0


def provide_chromium(programs: Path) -> None:
    """Use the Chromium named by $CHROMIUM or found on PATH, else Playwright's own, else (as root) Debian's."""
    if os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    may_use_apt = sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get")
    downloaded = succeeds(programs / "playwright", "install", "--only-shell", "chromium")
    if downloaded and (not may_use_apt or succeeds(programs / "playwright", "install-deps", "chromium")):
        return
    if may_use_apt and succeeds("apt-get", "update", "-qq") and succeeds("apt-get", "install", "-qq", "chromium"):
        return
    sys.exit("The browser tests need Chromium. Install it, or set CHROMIUM to the path of Chromium, Chrome or Edge.")


def prepare_lowest(uv: Path) -> Path:
    """Install in .venv-lowest each dependency at its lower bound, and the test tools. Returns its programs' folder."""
    folder = ROOT / ".venv-lowest"
    lowest = folder / "lowest.txt"
    if not (
        succeeds(uv, "venv", "--clear", "--python", sys.executable, folder)
        and succeeds(
            uv, "pip", "compile", "pyproject.toml", "--resolution=lowest-direct", "-o", lowest, "--no-annotate"
        )
        and succeeds(uv, "pip", "install", "--python", folder, "--constraint", lowest, "--editable", ".[test]")
    ):
        sys.exit("The oldest versions could not be installed, for the reason above.")
    return folder / uv.parent.name


def main(arguments: list[str]) -> None:
    programs = prepare("test", ".[test]")
    if arguments == ["--fix"]:
        commands = FIXERS
    elif arguments == ["--quick"]:
        commands = [*LINTERS, WITHOUT_BROWSER]
    elif arguments == ["--lowest"]:
        programs, commands = prepare_lowest(programs / "uv"), [ON_LOWEST]
    else:
        provide_chromium(programs)
        commands = [["pytest", *arguments]] if arguments else [*LINTERS, WITHOUT_BROWSER, IN_BROWSER, ON_SITE]
    failed = [" ".join(command) for command in commands if not succeeds(programs / command[0], *command[1:])]
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}")
    print("\nAll passed.")


if __name__ == "__main__":
    main(sys.argv[1:])
