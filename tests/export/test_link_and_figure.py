import base64
import json
import zlib

import numpy as np
import plotly.graph_objects as go
import pytest
from pytest import approx

from descent_explorer import RequestError, explore, run

VALLEY = {"problem": {"kind": "quadratic"}, "optimizer": {"learning_rate": 0.9}, "steps": 20}


def experiment_in(link):
    packed = link.partition("#v=1&s=")[2]
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(packed + "==")))["space"]["experiment"]


def test_the_route_gives_a_link_to_its_own_server(client):
    url = client.post("/api/v1/link?lang=fr", json=VALLEY | {"details": True}).json()["url"]
    assert url.startswith("http://testserver/?lang=fr#") and experiment_in(url) == VALLEY


def test_a_request_that_cannot_run_gets_no_link(client):
    assert client.post("/api/v1/link", json=VALLEY | {"batch": {"size": 2}}).status_code == 422


def test_a_link_holds_the_chosen_columns_and_no_others(client):
    table = {"salary": [9, 8, 7, 6], "x": [0.1, None, 2, 5], "y": [1, 2, 6, 7]}
    request = {"problem": {"kind": "regression", "table": table, "features": ["x"]}}
    linked = experiment_in(client.post("/api/v1/link", json=request).json()["url"])
    assert list(linked["problem"]["table"]) == ["x", "y"] and run(linked)["final"] == run(request)["final"]


def test_a_cured_run_links_to_the_cure(monkeypatch):
    monkeypatch.setenv("DESCENT_EXPLORER_PUBLIC_URL", "https://example.org/descent/")
    link = explore("cars", scaling="none", lr=0.1).fixed().link()
    assert link.startswith("https://example.org/descent/?lang=en#")
    assert experiment_in(link) == {"problem": {"kind": "regression", "dataset": "cars"}}


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        (np.random.default_rng(0).normal(size=(3000, 2)), {}, "too large for a link"),
        (lambda x: x**2, {"start": 1}, "cannot run Python"),
        ("rent", {"method": lambda theta, gradient, lr: theta - lr * gradient}, "cannot run Python"),
    ],
)
def test_what_a_link_cannot_hold_is_refused(data, settings, words):
    with pytest.raises(RequestError, match=words):
        explore(data, **settings).link()


def test_the_route_gives_the_figure_of_the_notebook(client):
    figure = go.Figure(client.post("/api/v1/figure", json=VALLEY).json())
    assert figure == explore(VALLEY).plot()
    assert figure.frames[-1].data[0].x == approx((-0.8) ** np.arange(21))


def test_a_diverging_path_leaves_the_window_along_its_first_step():
    result = explore("cars", scaling="none", lr=0.1)
    path = result.plot().frames[-1].data[0]
    assert path.y[1] / path.x[1] == approx(result.history[1, 1] / result.history[1, 0])
    assert set(path.x[2:]) == {None}
