"""The servers under test, each on a free loopback port."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.report import ROOT

HOST = "127.0.0.1"
START_SECONDS = 60


@dataclass(frozen=True)
class Server:
    port: int
    process: subprocess.Popen[bytes]

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}/"


def explorer(*options: str) -> AbstractContextManager[Server]:
    """The real command, with its default of one worker."""
    port = _free_port()
    return _serving([sys.executable, "-m", "descent_explorer", "--no-browser", "--port", str(port), *options], port)


def files(folder: Path) -> AbstractContextManager[Server]:
    """Python's own file server, which neither compresses nor keeps a connection open."""
    port = _free_port()
    command = [sys.executable, "-m", "http.server", str(port), "--bind", HOST, "--directory", str(folder)]
    return _serving(command, port, errors=subprocess.DEVNULL)  # it logs every request there


def dash(small_plotly: bool = False) -> AbstractContextManager[Server]:
    port = _free_port()
    options = ["--workers=1", "--threads=4", "--keep-alive=75", "--log-level=warning", f"--bind={HOST}:{port}"]
    application = f"benchmarks.peers.dash_explorer:create({small_plotly})"
    return _serving([sys.executable, "-m", "gunicorn", *options, application], port)


@contextmanager
def nginx(first: Server, second: Server) -> Iterator[Server]:
    """docs/nginx.conf as shipped, with only its ports and its log folder changed."""
    port = _free_port()
    with tempfile.TemporaryDirectory() as folder:
        site = (ROOT / "docs" / "nginx.conf").read_text().replace("/var/log/nginx", folder)
        site = site.replace(":8001", f":{first.port}").replace(":8002", f":{second.port}")
        site = site.replace("listen 80", f"listen {HOST}:{port}")
        paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = f"daemon off; master_process off; pid pid; events {{}} http {{ {paths}\n{site} }}"
        Path(folder, "nginx.conf").write_text(main)
        with _serving(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, "/descent/") as server:
            yield server


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def _serving(command: list[str], port: int, path: str = "/", errors: int | None = None) -> Iterator[Server]:
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=errors) as process:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(port, path):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"This server did not start: {' '.join(command)}")
                time.sleep(0.01)
            yield Server(port, process)
        finally:
            process.terminate()


def _answers(port: int, path: str) -> bool:
    connection = HTTPConnection(HOST, port, timeout=START_SECONDS)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except ConnectionError:
        return False
    finally:
        connection.close()
