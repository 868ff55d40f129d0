"""Refresh the vendored libraries from npm: `python scripts/vendor.py`. Needs npm, and the project's `vendor` extra."""

import re
import shutil
import subprocess
import tarfile
import tempfile
from fnmatch import fnmatch
from pathlib import Path

import brotli
import zopfli.gzip

VENDOR = Path(__file__).parents[1] / "static" / "vendor"
TEST_VENDOR = Path(__file__).parents[1] / "tests" / "browser" / "vendor"

# Keep plotly.js at the version inside the locked Python package, whose bundle draws the 3D view. A test checks it.
LIBRARIES = {
    "plotly": ("plotly.js-basic-dist-min@4.1.1", ["LICENSE", "plotly-basic.min.js"]),
    "katex": ("katex@0.19.6", ["LICENSE", "dist/katex.min.js", "dist/katex.min.css", "dist/fonts/*.woff2"]),
    "lit-html": (
        "lit-html@3.3.3",
        ["LICENSE", "lit-html.js", "directive.js", "directive-helpers.js", "directives/live.js"],
    ),
    "gifenc": ("gifenc@1.0.3", ["LICENSE.md", "dist/gifenc.esm.js"]),
    "swagger-ui": (
        "swagger-ui-dist@5.36.0",
        ["LICENSE", "NOTICE", "swagger-ui-bundle.js", "swagger-ui-bundle.js.LICENSE.txt", "swagger-ui.css"],
    ),
}
TEST_LIBRARIES = {"axe-core": ("axe-core@4.14.1", ["LICENSE", "LICENSE-3RD-PARTY.txt", "axe.min.js"])}
CODEMIRROR = Path(__file__).parent / "codemirror"
NPM = shutil.which("npm") or "npm"
SOURCE_MAP = re.compile(rb"\n/[/*]# sourceMappingURL=[^\n]*\s*$")


def download(package: str, patterns: list[str]) -> dict[str, bytes]:
    files = {}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([NPM, "pack", "--silent", package], cwd=folder, check=True)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            for member in archive:
                name = member.name.removeprefix("package/")
                if any(fnmatch(name, pattern) for pattern in patterns) and (file := archive.extractfile(member)):
                    files[name.removeprefix("dist/")] = file.read()
    return files


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_relative_to(VENDOR) and path.suffix in {".js", ".css"}:
        content = SOURCE_MAP.sub(b"\n", content)  # the maps are not shipped
        Path(f"{path}.br").write_bytes(brotli.compress(content))
        Path(f"{path}.gz").write_bytes(zopfli.gzip.compress(content))
    path.write_bytes(content)


def refresh(folder: Path, libraries: dict[str, tuple[str, list[str]]]) -> None:
    for library, (package, patterns) in libraries.items():
        files = download(package, patterns)
        shutil.rmtree(folder / library, ignore_errors=True)
        for name, content in files.items():
            write(folder / library / name, content)


def bundle_codemirror() -> None:
    """It comes as a dozen packages that import each other by name, which a browser cannot follow."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(CODEMIRROR, Path(scratch, "codemirror")))
        subprocess.run([NPM, "ci", "--silent"], cwd=folder, check=True)
        options = ["--bundle", "--minify", "--format=esm", "--outfile=bundle.js", "--metafile=inputs.json"]
        subprocess.run([NPM, "exec", "--", "esbuild", "entry.js", *options], cwd=folder, check=True)
        packages = re.findall(r"node_modules/((?:@[\w-]+/)?[\w-]+)/", (folder / "inputs.json").read_text())
        licences = (
            f"{name}\n\n".encode() + (folder / "node_modules" / name / "LICENSE").read_bytes()
            for name in sorted(set(packages))
        )
        write(VENDOR / "codemirror" / "LICENSE", b"\n\n".join(licences))
        write(VENDOR / "codemirror" / "codemirror.min.js", (folder / "bundle.js").read_bytes())


if __name__ == "__main__":
    refresh(VENDOR, LIBRARIES)
    refresh(TEST_VENDOR, TEST_LIBRARIES)
    bundle_codemirror()
