"""Firefox and WebKit as a system installs them, which Playwright cannot drive. Both take WebDriver's commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx2
import pytest

PATIENCE_SECONDS = 120


def eventually(attempt, errors=()):
    """The first true result of `attempt`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except errors:
            pass
        time.sleep(0.2)
    raise TimeoutError


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, folder):
    """In a process group of its own, so that all that it starts ends with it."""
    quiet = subprocess.DEVNULL
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment["HOME"] = str(folder)
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=environment, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def require(*programs):
    if os.name == "nt" or not all(map(shutil.which, programs)):
        pytest.skip(f"needs {' and '.join(programs)}")


@contextmanager
def firefox(folder):
    """Gives `send(command, **parameters)`, over Marionette: each message is its length, a colon, and JSON."""
    require("firefox")
    port = free_port()
    (folder / "user.js").write_text(f'user_pref("marionette.port", {port});')
    with (
        running(["firefox", "--headless", "--marionette", "--no-remote", "--profile", folder], folder),
        eventually(lambda: socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS), OSError) as connection,
        connection.makefile("rb") as stream,
    ):

        def receive():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

        def send(command, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{command}", parameters])
            connection.sendall(f"{len(message)}:{message}".encode())
            _, _, error, result = receive()
            assert not error, error
            return result.get("value")

        receive()  # its greeting
        send("NewSession")
        yield send


@contextmanager
def webkit(folder):
    """Gives `send(command, **parameters)`, over WebDriver's HTTP."""
    require("WebKitWebDriver", "xvfb-run")
    port = free_port()
    paths = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions"}
    with (
        running(["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", "WebKitWebDriver", f"--port={port}"], folder),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS) as driver,
    ):

        def post(path, body):
            response = driver.post(path, json=body)
            assert response.is_success, response.text
            return response.json()["value"]

        session = eventually(lambda: post("/session", {"capabilities": {}}), httpx2.ConnectError)["sessionId"]
        yield lambda command, **parameters: post(f"/session/{session}/{paths[command]}", parameters)
