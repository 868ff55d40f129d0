import importlib
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx2
import pytest
from starlette.testclient import TestClient

from descent_explorer import runtime
from descent_explorer._root import ROOT
from descent_explorer.settings import PREFIX
from descent_explorer.web.app import create_app


@pytest.fixture(scope="session", autouse=True)
def _default_settings():
    """The developer's own settings and language must not reach the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(PREFIX)]:
            patch.delenv(name)
        patch.setenv("LC_ALL", "C.UTF-8")
        patch.setenv("PYTHONUTF8", "1")
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        yield


@pytest.fixture(scope="session")
def runtime_folder():
    """Python for the browser, fetched now if the installation has not done so."""
    return runtime.provide(ROOT)


@pytest.fixture(scope="session")
def harness():
    """The module that runs a student's code in the browser. It must leave no bytecode in static/, which is served."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "static" / "python")
        patch.setattr(sys, "dont_write_bytecode", True)
        importlib.import_module("small_pandas")
        return importlib.import_module("harness")


@pytest.fixture(scope="session")
def client():
    """An httpx client on the application in this process, with its lifespan running."""
    with TestClient(create_app()) as client:
        yield client


@pytest.fixture(scope="session")
def start_server():
    """`with start_server(*options) as (url, process)` runs the real command on a free loopback port."""

    @contextmanager
    def start(*options, command=(sys.executable, "-m", "descent_explorer"), **popen):
        arguments = [*command, "--port", "0", "--no-browser", *options]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8", **popen) as process:
            try:
                address = re.search(r"(http://\S+)/", process.stdout.readline())
                assert address, "the server did not start"
                httpx2.get(f"{address[1]}/healthz", timeout=60).raise_for_status()
                yield address[1], process
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="session")
def server_url(start_server):
    """The address of a real server, without a final slash."""
    with start_server() as (url, _):
        yield url
