"""What runs a student's code in the sandbox."""

import pytest

NO_PATH = {"arguments": {"theta": [1]}, "changes": [], "carry": None}


def test_a_script_runs_as_the_main_program_beside_its_table(run_script):
    report = run_script("""
import csv, os, sys
from dataclasses import dataclass
@dataclass
class Car:
    km: float
if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    with open(os.path.join(os.path.dirname(os.path.abspath(__file__)), "data.csv")) as file:
        print([Car(float(row["km"])) for row in csv.DictReader(file)][0], end="")
    print("\\rθ", end="", file=sys.stderr)
    sys.exit()
""")
    assert (report["output"], report["error"]) == ("Car(km=240000.0)\nθ\n", None)


def test_a_run_leaves_nothing_to_the_next(run_script):
    run_script("import numpy as np\nnp.set_printoptions(precision=1)\nkept = 1\nopen('theta.txt', 'w').close()")
    report = run_script("import os, numpy as np\nprint(np.array([0.125]), 'kept' in globals(), os.listdir())")
    assert report["output"] == "[0.125] False ['data.csv']\n"


def test_a_traceback_shows_her_lines_alone_and_keeps_the_output(run_script):
    report = run_script("import numpy as np\ndef solve():\n    np.linalg.inv([[0]])\nprint('before')\nsolve()\n")
    error = report["error"]
    assert (report["output"], error["line"], error["advice"]) == ("before\n", 3, None)
    assert [line.strip() for line in error["traceback"].splitlines() if "File" in line] == [
        'File "script.py", line 5, in <module>',
        'File "script.py", line 3, in solve',
    ]
    assert "np.linalg.inv([[0]])" in error["traceback"]
    assert error["message"] == "numpy.linalg.LinAlgError: Singular matrix"


@pytest.mark.parametrize(
    ("source", "line", "advice", "name"),
    [
        ("x = 1\nfor i in range(3)\n    pass", 2, None, ""),
        ("if True:\nprint(1)", 2, None, ""),
        ("\neval('1 +')", 2, None, ""),
        ("def f(): f()\nf()", 1, None, ""),
        ("from not_installed.linear_model import Model", 1, "no_module", "not_installed"),
        ("\nopen('C:/Users/me/cars.csv')", 2, "no_file", ""),
        ("import numpy as np\nnp.loadtxt('cars.txt')", 2, "no_file", ""),
        ("km = input('Mileage? ')", 1, "no_input", ""),
        ("import sys\nopen(sys.argv[1])", 2, "no_arguments", ""),
        ("import pandas as pd\npd.read_csv('data.csv').groupby('km')", 2, "small_pandas", "groupby"),
        ("import pandas as pd\npd.read_csv('data.csv', thousands=' ')", 2, "small_pandas", "thousands="),
    ],
)
def test_an_error_has_its_line_and_the_advice_that_fits(run_script, source, line, advice, name):
    error = run_script(source)["error"]
    assert (error["line"], error["advice"], error["name"]) == (line, advice, name)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def g(theta): pass", "no_function"),
        ("def f(): pass", "parameters"),
        ("def f(theta):\n    while True:\n        try: theta = -theta\n        except Exception: pass", "endless"),
    ],
)
def test_a_function_that_cannot_be_tried_says_why(run_script, source, advice):
    assert run_script(source, function="f", trials=[{"theta": [1]}], path=NO_PATH)["error"]["advice"] == advice


def test_each_call_gets_new_arrays_of_floats(run_script):
    path = {"arguments": {"theta": [1]}, "changes": [{}, {}], "carry": [0, 1]}
    report = run_script(
        "def f(theta):\n    theta /= 2\n    return theta", function="f", trials=[{"theta": [1]}] * 2, path=path
    )
    assert [each["numbers"] for each in report["trials"] + report["path"]] == [[0.5], [0.5], [0.5], [0.25]]


def test_a_flood_of_output_keeps_its_start_and_its_end(run_script):
    report = run_script("for i in range(50_000): print(i)")
    sent, ending = report["output"].split(), report["ending"].split()
    assert (sent[0], ending[-1]) == ("0", "49999")
    assert len(sent) + report["lines_left_out"] + len(ending) == 50_000 > 2 * len(sent)


def test_plots_and_progress_bars_are_skipped(run_script):
    report = run_script("""
%matplotlib inline
!pip install numpy
import matplotlib
import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation
from mpl_toolkits.mplot3d import Axes3D
from tqdm.auto import tqdm, trange
matplotlib.use("TkAgg")
plt.rcParams["figure.dpi"] = 100
fig, ax = plt.subplots(figsize=(4, 3))
fig, (left, right) = plt.subplots(1, 2)
fig, grid = plt.subplots(nrows=2, ncols=2)
line, = grid[0, 1].plot([1], [2])
with plt.style.context("ggplot"):
    ax.spines["top"].set_visible(False)
for k in (bar := tqdm(range(2), desc="training")):
    bar.set_postfix(cost=1)
    tqdm.write(f"step {k}")
print(list(trange(2)))
plt.show()
""")
    assert (report["output"], report["error"], report["stand_ins"]) == ("step 0\nstep 1\n[0, 1]\n", None, ["drawing"])
