"""How results print and draw, and how long work behaves."""

import base64
import doctest
import inspect
import io
import json
import pickle
import pydoc
import re
import subprocess
import sys
from importlib import import_module
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

import descent_explorer
from descent_explorer import RequestError, compare, explore, run
from descent_explorer.notebook import waiting

RAW_CARS = {"problem": {"kind": "regression", "dataset": "cars", "scaling": "none"}}


def picture_of(result):
    (encoded,) = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]+)"', result._repr_html_())
    return ElementTree.fromstring(base64.b64decode(encoded))


def python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8", check=True).stdout


def test_an_answer_is_the_json_of_the_api_and_prints_in_a_few_lines(client):
    answer = run(RAW_CARS)
    assert answer == client.post("/api/v1/descent", json=RAW_CARS).json() == json.loads(json.dumps(answer))
    assert pickle.loads(pickle.dumps(answer)) == answer
    lines = repr(answer).splitlines()
    assert len(lines) < 15 and answer["verdict"]["title"] in lines[0]


def test_run_points_arrays_to_explore():
    with pytest.raises(RequestError, match=r"explore\(X, y\)"):
        run(np.ones((3, 2)), np.ones(3))


@pytest.mark.parametrize("name", descent_explorer.__all__)
def test_each_name_has_its_own_help(name):
    member = getattr(descent_explorer, name)
    assert f"{name}(" in pydoc.render_doc(member, renderer=pydoc.plaintext)
    assert inspect.getdoc(member) and "arguments" not in inspect.signature(member).parameters


def test_the_help_of_explore_covers_every_keyword():
    assert [
        name for name in inspect.signature(explore).parameters if not re.search(rf"\b{name}[,\n]", explore.__doc__)
    ] == []


@pytest.mark.parametrize("module", ["", ".notebook.calls", ".notebook.explore", ".notebook.comparison"])
def test_the_examples_in_the_help_run(module):
    failed, tried = doctest.testmod(import_module(f"descent_explorer{module}"))
    assert tried and not failed


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("cars", {"scaling": "none", "lr": 0.1}),
        ("cars", {"scaling": "none"}),
        ("rent", {"steps": 0}),
        ("exam", {}),
        ("pinwheel", {"hidden": 4, "steps": 30}),
        ("curve", {"hidden": [4], "steps": 30, "validation": 0.3}),
        ("wave", {"degree": 9, "validation": 0.4, "lang": "fr"}),
        ("collinear", {"batch_size": 4, "epochs": 3}),
        ("x^2", {"start": [0]}),
        ("x^2 - y^2", {}),
        ("-exp(x)", {"lr": 1}),
        ("log(x)", {}),
        ("0*x", {}),
        ({"x": [1], "y": [2]}, {}),
        ({"x": [1e-30, 2e-30, 4e-30], "y": [1e12 + 1, 1e12 + 3, 1e12 + 2]}, {"scaling": "none"}),
    ],
)
def test_every_kind_of_run_shows_itself(data, settings):
    result = explore(data, **settings)
    assert len(repr(result).splitlines()) < 12 and repr(result).startswith(result.verdict["title"])
    drawing = ElementTree.tostring(picture_of(result), encoding="unicode")
    assert "path" in drawing and not re.search(r"\b(nan|inf)\b", drawing)
    assert len(result._repr_html_()) < 200_000


def test_a_column_name_stays_text():
    name = '<b onclick="x">$\x07'
    result = explore({name: [1, 2, 4], "y": [1, 3, 4]})
    assert "<b onclick" not in result._repr_html_() and "<b onclick" not in result.plot().to_json().replace(
        "\\u003c", "<"
    )
    assert name[:-1] in "".join(picture_of(result).itertext())


def test_the_figure_plays_the_run():
    result = explore("x^2 + 10y^2", start=[3, 1], lr=0.09, steps=20)
    figure = result.plot()
    assert [frame.name for frame in figure.frames] == [str(step) for step in range(21)]
    path = figure.frames[5].data[0]
    assert np.column_stack([path.x, path.y]) == approx([3, 1] * np.array([0.82, -0.8]) ** np.arange(6)[:, None])
    assert figure.data[figure.frames[5].traces[1]].y == approx(result.costs)


def test_compared_runs_are_named_by_what_differs():
    slow, fast, adam = explore("rent", lr=0.1), explore("rent", lr=0.4), explore("rent", lr=0.1, schedule="inverse")
    assert list(compare(slow, adam).runs) == ["Plain descent", "schedule = inverse"]
    both = compare([slow, fast])
    assert repr(both).startswith("First to arrive: η = 0.4")
    assert [trace.name for trace in both.plot().data if trace.showlegend] == ["η = 0.1", "η = 0.4"]
    assert both.to_frame()["steps"].tolist() == [len(slow.history) - 1, len(fast.history) - 1]


def test_runs_on_different_costs_share_no_level_curves():
    titles = [note.text for note in compare(explore("rent"), explore("rent", scaling="none")).plot().layout.annotations]
    assert titles == ["<b>Cost above the minimum</b>", "<b>The fit</b>"]


def test_long_work_shows_progress_in_a_terminal_and_stops_at_an_interrupt(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def cost(x):
        if re.search(r"Step [1-9]", terminal.getvalue()):
            raise KeyboardInterrupt
        return x**2

    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 0)
    monkeypatch.setattr(waiting, "REDRAW_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        explore(cost, start=1, lr=1e-9, steps=10**7)
    *_, shown, cleared, _ = terminal.getvalue().split("\r")
    assert "of at most 10,000,00" in shown and not cleared.strip()


def test_showing_a_run_imports_no_heavy_library():
    program = "import sys, descent_explorer as d; d.explore('rent')._repr_html_(); print(*sys.modules)"
    assert not {"pandas", "polars", "plotly", "fastapi", "IPython"} & set(python(program).split())
