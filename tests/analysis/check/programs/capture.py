"""Write students' programs, right and wrong, run them, and keep what they print.

    python capture.py styles 120 --seed 1 > styles.json     # a module of this folder, and how many programs
    python capture.py held_out 120 --seed 2 > held_out.json
    python capture.py unusual 40 --seed 2 > unusual.json

Needs NumPy, pandas, torch, Rscript and octave-cli. A style writes a right program and lists its bugs as edits.
"""

import argparse
import contextlib
import importlib
import io
import json
import random
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np

COMMANDS = {"R": ["Rscript", "--vanilla"], "octave": ["octave-cli", "--quiet", "--norc"]}


def table_for(rng, features, classes, wide):
    numbers = np.random.default_rng(rng.randrange(2**32))
    rows = rng.choice([7, 9, 11, 13, 17, 24, 30, 47, 60]) + 10 * classes + 3 * features
    spans = [rng.choice([60, 300, 4000]) if wide else rng.choice([2, 5]) for _ in range(features)]
    x = numbers.uniform(0.1, 1, (rows, features))
    signal = (x - 0.55) @ (numbers.uniform(2, 6, features) * numbers.choice([-1, 1], features))
    y = signal + numbers.normal(0, 0.5, rows)
    y = 1.0 * (y > np.quantile(y, 0.4)) if classes else (y + rng.uniform(4, 9)) * rng.choice([1, 1, 10])
    columns = {f"x{j + 1}" if features > 1 else "x": (x[:, j] * span).round(2) for j, span in enumerate(spans)}
    return {name: values.tolist() for name, values in (columns | {"y": y.round(2)}).items()}


def output_of(language, source, table):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        rows = [table, *zip(*table.values(), strict=True)]
        Path("data.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        if language in COMMANDS:
            Path("program.m").write_text(source)
            return subprocess.run([*COMMANDS[language], "program.m"], capture_output=True, text=True, check=True).stdout
        with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="ignore"):
            with contextlib.suppress(OverflowError):
                exec(source, {"__name__": "__main__"})
            return printed.getvalue()


def captured(style, rng):
    program = style(rng)
    table = table_for(rng, program.get("features", 1), program.get("classes", False), program.get("wide", False))
    language, source = program.get("language", "python"), program["source"]
    log = right = output_of(language, source, table)
    bug = None
    if program.get("bugs") and rng.random() < program.get("share_wrong", 0.6):
        bug, *edits = rng.choice(program["bugs"])
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in source, (style.__name__, old)
            source = source.replace(old, new)
        log = output_of(language, source, table)
    problem = program.get("problem", {"kind": "regression", "table": table})
    name = f"{style.__name__}, {program['about']}"
    # A bug that changes no digit of the output cannot be seen in it.
    return {"name": name, "problem": problem, "log": log, "bug": None if log == right else bug}


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("module")
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    styles, rng = importlib.import_module(arguments.module).STYLES, random.Random(arguments.seed)
    cases = [captured(styles[index % len(styles)], rng) for index in range(arguments.count)]
    print("[\n" + ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases) + "\n]")
