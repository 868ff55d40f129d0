"""Run the parts that were asked for, and print their tables."""

import argparse
from importlib import import_module

from benchmarks.report import machine, markdown, rewrite

PARTS = (
    "dragging",
    "loading",
    "site",
    "throughput",
    "descents",
    "notebook",
    "networks",
    "hall",
    "replicas",
    "features",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run.py", description="Measure the product beside its peers.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--write", action="store_true", help="also rewrite these tables in docs/performance.md")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in ["machine", *(options.parts or PARTS)]:
        text = machine() if name == "machine" else markdown(import_module(f"benchmarks.parts.{name}").measure())
        print(f"\n## {name}\n\n{text}", flush=True)
        if options.write:
            rewrite(name, text)


if __name__ == "__main__":
    main()
