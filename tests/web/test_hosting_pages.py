import json
import logging
import re
from functools import cache
from urllib.parse import urljoin

import pytest
from starlette.testclient import TestClient

from descent_explorer.limits import LIMITS
from descent_explorer.settings import Settings
from descent_explorer.web.app import create_app
from descent_explorer.web.logs import DiscreetFormatter


def config_of(response):
    return json.loads(re.search(r'<script[^>]*type="application/json"[^>]*>(.*?)</script>', response.text, re.S)[1])


def policy_of(response):
    directives = (directive.split() for directive in response.headers["content-security-policy"].split(";"))
    return {name: values for name, *values in directives}


def test_the_page_is_told_its_language_mode_and_limits(client):
    config = config_of(client.get("/?mode=present", headers={"accept-language": "fr-CA,en;q=0.5"}))
    assert (config["lang"], config["mode"], config["join_url"]) == ("fr", "present", None)
    assert config["languages"].items() >= {("en", "English"), ("fr", "Français")}
    assert config["limits"]["file_bytes"] == LIMITS.file_bytes
    for url in [*config["catalogues"].values(), config["plotly_full"], config["assets"] + "js/main.js"]:
        assert client.head(f"/{url}", headers={"accept-encoding": "identity"}).status_code == 200


def test_nothing_from_the_address_is_written_into_the_page(client):
    assert client.get("/", params={"mode": "</script>", "lang": "<b>", "x": "<i>"}).text == client.get("/").text


def test_the_page_is_checked_again_at_each_visit_but_not_sent_again(client):
    first = client.get("/")
    assert (first.headers["cache-control"], first.headers["vary"]) == ("no-cache", "Accept-Encoding, Accept-Language")
    assert client.get("/", headers={"if-none-match": first.headers["etag"]}).status_code == 304
    assert client.get("/?lang=fr", headers={"if-none-match": first.headers["etag"]}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/?mode=present", "/?mode=embed", "/docs", "/docs?mode=embed", "/missing"])
def test_pages_run_only_their_own_scripts_and_only_embed_mode_may_be_framed(client, path):
    response = client.get(path)
    policy = policy_of(response)
    assert policy["script-src"] == policy["default-src"] == ["'self'"]
    assert policy.get("frame-ancestors") == (None if path == "/?mode=embed" else ["'none'"])
    assert response.headers["x-content-type-options"] == "nosniff"
    assert response.headers["referrer-policy"] == "no-referrer"
    assert not {"set-cookie", "access-control-allow-origin"} & set(response.headers)


@cache
def app_under(root_path):
    return create_app(Settings(root_path=root_path))


@pytest.mark.parametrize(("root_path", "sent"), [("", ""), ("/gd", "/gd"), ("/gd", "")])
def test_any_origin_may_call_the_api(root_path, sent):
    client = TestClient(app_under(root_path), headers={"origin": "https://course.example"})
    preflight = client.options(f"{sent}/api/v1/descent", headers={"access-control-request-method": "POST"})
    assert preflight.status_code == 204
    assert "POST" in preflight.headers["access-control-allow-methods"]
    assert preflight.headers["access-control-allow-headers"] == "*"
    for response in (preflight, client.get(f"{sent}/api/v1/missing"), client.get(f"{sent}/openapi.json")):
        assert response.headers["access-control-allow-origin"] == "*"


@pytest.mark.parametrize("path", ["/api/v1/limits", "/api/v1/gallery/booth.svg"])
def test_even_a_crash_can_be_read_from_another_origin(monkeypatch, path):
    monkeypatch.setattr("descent_explorer.routes.table.Limits", lambda: 1 / 0)
    monkeypatch.setattr("descent_explorer.api.catalog.thumbnail", lambda _: 1 / 0)
    response = TestClient(app_under(""), raise_server_exceptions=False).get(path)
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (500, "*")


def test_a_crash_is_logged_with_its_place_and_type_but_not_the_data():
    cell = "a student's name"
    with pytest.raises(ValueError, match=cell) as crash:
        float(cell)
    line = DiscreetFormatter().format(logging.makeLogRecord({"exc_info": (crash.type, crash.value, crash.tb)}))
    assert "float(cell)" in line
    assert "ValueError" in line
    assert cell not in line


@pytest.mark.parametrize("proxy_strips_it", [False, True])
@pytest.mark.parametrize("page", ["", "docs"])
def test_every_address_in_a_page_stays_under_the_path_prefix(page, proxy_strips_it):
    client = TestClient(app_under("/maths/gd"), headers={"accept-encoding": "identity"})

    def get(path):
        assert path.startswith("/maths/gd/")
        return client.get(path.removeprefix("/maths/gd") if proxy_strips_it else path).raise_for_status()

    addresses = re.findall(r'<(?:script|link)[^>]* (?:src|href)="(?!data:)([^"]+)"', get(f"/maths/gd/{page}").text)
    assert addresses
    for address in addresses:
        get(urljoin(f"/maths/gd/{page}", address))
    assert get("/maths/gd/openapi.json").json()["servers"] == [{"url": "/maths/gd"}]
    assert get("/maths/gd/docs/").url.path == "/maths/gd/docs"
    assert get("/maths/gd/healthz").json() == {"status": "ok"}


def test_the_prefix_without_its_slash_leads_to_the_page():
    response = TestClient(app_under("/gd")).get("/gd?lang=fr")
    assert str(response.url) == "http://testserver/gd/?lang=fr"
