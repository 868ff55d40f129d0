"""docs/nginx.conf as shipped, with only its ports and log folder changed, in front of two real replicas."""

import re
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
from starlette.testclient import TestClient

from descent_explorer.limits import LIMITS
from descent_explorer.settings import Settings
from descent_explorer.web.app import create_app

from ..sampling import draws

STUDENTS = draws(201, 48)
EXAMPLE = (Path(__file__).parents[2] / "docs" / "nginx.conf").read_text()
NGINX = shutil.which("nginx")


@contextmanager
def proxy(folder, first, second):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    site = EXAMPLE.replace("listen 80", f"listen {address}").replace("/var/log/nginx", str(folder))
    site = site.replace("127.0.0.1:8001", urlsplit(first).netloc).replace("127.0.0.1:8002", urlsplit(second).netloc)
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ {temporary}\n{site} }}"
    (folder / "nginx.conf").write_text(main)
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while process.poll() is None and not (folder / "pid").exists():  # it writes this once it listens
                time.sleep(0.01)
            with httpx2.Client(base_url=f"http://{address}/descent/", timeout=60) as client:
                yield client
        finally:
            process.terminate()


def test_the_example_lets_the_largest_body_through():
    assert int(re.search(r"client_max_body_size (\d+)m", EXAMPLE)[1]) * 2**20 > LIMITS.body_bytes


def test_a_redirect_keeps_the_scheme_and_host_that_the_visitor_used():
    client = TestClient(create_app(Settings(root_path="/descent")), follow_redirects=False)
    assert client.get("/descent?lang=fr").headers["location"] == "/descent/?lang=fr"
    assert client.get("/docs/").headers["location"] == "/descent/docs"


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_two_replicas_serve_one_class_and_stopping_one_loses_no_request(start_server, tmp_path):
    with (
        start_server("--root-path", "/descent") as (first, first_process),
        start_server("--root-path", "/descent") as (second, _),
        proxy(tmp_path, first, second) as client,
    ):
        assert httpx2.get(f"{first}/").text == httpx2.get(f"{second}/").text == client.get("?note=private").text

        assert client.get(str(client.base_url).rstrip("/")).headers["location"] == "/descent/"

        # With a file in place of each folder, nginx would fail wherever it wrote a body to disk.
        for kind in ("client_body", "proxy"):
            (tmp_path / kind).rmdir()
            (tmp_path / kind).touch()
        request = b'{"problem": {"kind": "quadratic"}}'
        for body in (request.ljust(999_999), request.ljust(3_000_000), iter([request.ljust(3_000_000)])):
            assert client.post("api/v1/descent", content=body).status_code == 200

        def fit(slope):
            if slope == STUDENTS // 3:
                first_process.terminate()
            table = {"x": [1, 2, 3], "y": [slope, 2 * slope, 3 * slope]}
            answer = client.post("api/v1/descent", json={"problem": {"kind": "regression", "table": table}})
            coefficients = answer.raise_for_status().json()["best_model"]["coefficients"]
            return coefficients[0]

        with ThreadPoolExecutor(8) as students:
            assert list(students.map(fit, range(1, STUDENTS))) == pytest.approx(range(1, STUDENTS))
        first_process.wait(60)
        assert client.get("?note=private").status_code == 200
    assert not any("private" in log.read_text() for log in tmp_path.glob("*.log"))
