"""Ctrl+C while requests are still waiting."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx2
import pytest

LONG = json.dumps({"problem": {"kind": "quadratic"}, "optimizer": {"method": "adam"}, "steps": 500_000})


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send this signal to one process")
@pytest.mark.parametrize("is_impatient", [False, True])
def test_those_who_wait_are_told_in_json_and_the_log_stays_short(start_server, is_impatient):
    main = f"from descent_explorer import cli; cli.GRACE_SECONDS = {600 if is_impatient else 0.2}; cli.main()"
    with (
        start_server(command=[sys.executable, "-c", main], stderr=subprocess.STDOUT) as (url, process),
        ExitStack() as held,
    ):
        clients = [held.enter_context(closing(HTTPConnection(url.removeprefix("http://")))) for _ in range(12)]
        for spaces, client in enumerate(clients[1:]):  # so that none is answered with another's run
            client.request("POST", "/api/v1/descent", LONG + " " * spaces)
        clients[0].request("POST", "/api/v1/descent", "{", {"Content-Length": "100"})
        httpx2.get(f"{url}/healthz", timeout=60)  # by its answer, the server has read the others
        process.send_signal(signal.SIGINT)
        if is_impatient:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
            process.send_signal(signal.SIGINT)
        answers = [(response.status, json.load(response)) for response in map(HTTPConnection.getresponse, clients)]
        output, _ = process.communicate(timeout=60)
    assert answers[0][1]["detail"][0]["type"] == "stopping"
    assert {status for status, _ in answers} <= {200, 503}
    assert (process.returncode, output.splitlines()[1:]) == (0, [])
