"""Install the benchmarks' own environment if need be, and run them. `--help` lists the parts."""

import os
import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    root = Path(__file__).resolve().parents[1]
    python = runpy.run_path(str(root / "scripts" / "environment.py"))["prepare"]("bench", ".[bench]") / "python"
    os.chdir(root)
    # One thread for the product, NumPy and torch alike, as the server sets for itself.
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    os.execve(python, [python, "-m", "benchmarks", *sys.argv[1:]], os.environ | threads)
