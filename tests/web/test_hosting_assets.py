import gzip
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import brotli
import pytest
from starlette.testclient import TestClient

from descent_explorer._root import ROOT
from descent_explorer.text.messages import catalogue
from descent_explorer.web import content
from descent_explorer.web.app import create_app
from descent_explorer.web.assets import Assets

VENDOR = ROOT / "static" / "vendor"
PLOTLY = "vendor/plotly/plotly-basic.min.js"


@pytest.fixture(scope="module")
def base(client):
    return "/" + re.search(r"assets/\w+/", client.get("/docs").text)[0]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("path", [PLOTLY, "docs/start.js"])
@pytest.mark.parametrize(
    ("offered", "sent"),
    [
        ("gzip, deflate, br, zstd", "br"),
        ("gzip, deflate", "gzip"),
        ("br;q=0, gzip;q=0.5", "gzip"),
        ("gzip; q=0.0", None),
        ("identity", None),
    ],
)
def test_an_asset_comes_in_the_best_encoding_offered(client, base, path, offered, sent):
    response = client.get(base + path, headers={"accept-encoding": offered})
    assert response.headers.get("content-encoding") == sent
    assert response.content == (ROOT / "static" / path).read_bytes()
    assert response.headers["content-type"] == "text/javascript; charset=utf-8"
    assert response.headers["vary"] == "Accept-Encoding"
    assert "immutable" in response.headers["cache-control"]


def test_a_page_of_another_release_gets_the_file_but_may_not_keep_it(client):
    response = client.get(f"/assets/0123456789ab/{PLOTLY}")
    assert (response.status_code, response.headers["cache-control"]) == (200, "no-store")


@pytest.mark.parametrize("path", ["missing.js", "vendor", "..%2Fpyproject.toml", "%2e%2e/pyproject.toml", "%00"])
def test_only_assets_are_served(client, base, path):
    assert client.get(base + path).status_code == 404


def test_each_language_has_its_merged_catalogue(client, base):
    assert client.get(f"{base}locales/fr.json").json() == catalogue("fr", "page")


def test_a_class_arriving_together_causes_one_compression(monkeypatch, base):
    calls = []
    monkeypatch.setitem(content.COMPRESSORS, "br", lambda body: calls.append(body) or brotli.compress(body))
    with TestClient(create_app()) as client, ThreadPoolExecutor(20) as students:
        statuses = set(students.map(lambda path: client.get(base + path).status_code, ["docs/start.js", PLOTLY] * 20))
    assert statuses == {200}
    assert calls == [(ROOT / "static" / "docs" / "start.js").read_bytes()]


def test_the_prefix_depends_on_content_alone(tmp_path):
    first = write(tmp_path / "first", {"js/a.js": "1", "js/b.js": "2"})
    replica = shutil.copytree(first, tmp_path / "replica", copy_function=shutil.copyfile)
    assert Assets(first).version == Assets(replica).version
    assert Assets(first).version != Assets(write(replica, {"js/b.js": "3"})).version


def test_the_import_graph_follows_static_imports_only(tmp_path):
    files = {
        "js/main.js": 'import {\n  a,\n  b as c,\n} from "./views/a.js";\nimport "./effect.js";\nimport("./lazy.js");',
        "js/views/a.js": 'export * from "../shared.js";\n// import "../lazy.js";\nexport const b = "../lazy.js";',
        "js/shared.js": 'import * as main from "./main.js";',
        "js/effect.js": "",
        "js/lazy.js": "",
    }
    graph = Assets(write(tmp_path, files)).import_graph("js/main.js")
    assert graph == ["js/main.js", "js/views/a.js", "js/effect.js", "js/shared.js"]


@pytest.mark.parametrize("file", [*VENDOR.rglob("*.js"), *VENDOR.rglob("*.css")], ids=lambda file: file.name)
def test_a_vendored_file_has_its_licence_and_true_compressed_copies(file):
    assert any((VENDOR / file.relative_to(VENDOR).parts[0]).glob("LICENSE*"))
    assert brotli.decompress(file.with_name(f"{file.name}.br").read_bytes()) == file.read_bytes()
    assert gzip.decompress(file.with_name(f"{file.name}.gz").read_bytes()) == file.read_bytes()


def test_both_plotly_bundles_are_the_same_release(client, base):
    paths = [PLOTLY, "vendor/plotly/plotly-full.min.js"]
    basic, full = (re.search(r"plotly\.js.* v([\d.]+)", client.get(base + path).text[:200])[1] for path in paths)
    assert basic == full, "scripts/vendor.py and scripts/constraints.txt disagree"
