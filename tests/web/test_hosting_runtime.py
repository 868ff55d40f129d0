"""Serving Python for the browser, and the sandbox that runs it."""

import re


def test_the_runtime_is_served_from_its_index_and_cached_for_good(client, runtime_folder):
    index = client.get("/pyodide/index.json")
    part = index.json()["parts"]["pyodide.mjs"]
    served = client.get(f"/pyodide/{part['file']}")
    assert served.content == (runtime_folder / part["file"]).read_bytes()
    assert (index.headers["cache-control"], "immutable" in served.headers["cache-control"]) == ("no-cache", True)
    assert {client.get(f"/pyodide/{name}").status_code for name in ("other.bin", "..%2Fpyproject.toml")} == {404}


def test_only_the_sandbox_may_compile_webassembly_and_it_may_reach_nothing(client):
    page = client.get("/")
    assets = re.search(r"assets/\w+", page.text)[0]
    for response in (page, client.get(f"/{assets}/js/main.js")):
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'self'; script-src 'self'; ")
        assert not re.search("eval|worker-src|frame-src|connect-src", policy)
    sandbox = client.get(f"/{assets}/sandbox.html")
    assert "content-security-policy" not in sandbox.headers
    policy = re.search(r'content="(default-src \'none\';.*)"', sandbox.text)[1]
    assert set(policy.replace(";", "").split()) - {
        "'none'",
        "'unsafe-inline'",
        "'wasm-unsafe-eval'",
        "data:",
    } == {*("default-src", "script-src", "worker-src", "base-uri", "form-action")}
