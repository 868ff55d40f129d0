import io
import socket
from types import SimpleNamespace

import psutil
import pytest
import segno
from starlette.testclient import TestClient

from descent_explorer.settings import Settings
from descent_explorer.web.app import create_app

LAN = "http://192.168.1.20:8000/"
PUBLIC = "https://example.org/gd/"
LAPTOP = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "192.168.1.20"}


def plug_in(monkeypatch, addresses, down=()):
    adapters = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in addresses.items()}
    states = {name: SimpleNamespace(isup=name not in down) for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)


@pytest.fixture(autouse=True)
def _laptop(monkeypatch):
    plug_in(monkeypatch, LAPTOP)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, None),
        ({"host": "localhost"}, None),
        ({"host": "::1"}, None),
        ({"host": "0.0.0.0"}, LAN),
        ({"host": "::"}, LAN),
        ({"host": "10.0.0.7", "port": 9000}, "http://10.0.0.7:9000/"),
        ({"host": "fd00::7"}, "http://[fd00::7]:8000/"),
        ({"host": "0.0.0.0", "root_path": "/gd"}, None),
        ({"host": "0.0.0.0", "no_join": True}, None),
        ({"host": "0.0.0.0", "no_join": True, "root_path": "/gd", "public_url": PUBLIC}, PUBLIC),
    ],
)
def test_the_address_to_join(settings, expected):
    assert Settings(**settings).join_url == expected


@pytest.mark.parametrize(
    ("addresses", "down", "expected"),
    [
        ({"eth0": "10.0.0.7", "wlan0": "192.168.1.20"}, ["eth0"], LAN),
        ({"eth0": "10.0.0.7"}, ["eth0"], None),
        ({"Ethernet 2": "192.168.56.1", "Wi-Fi": "192.168.1.20"}, [], LAN),
        ({"docker0": "172.17.0.1", "hotspot": "10.42.0.1"}, [], "http://10.42.0.1:8000/"),
    ],
)
def test_the_address_is_on_a_real_network_that_is_up(monkeypatch, addresses, down, expected):
    plug_in(monkeypatch, addresses, down)
    assert Settings(host="0.0.0.0").join_url == expected


def test_a_machine_on_no_network_has_no_address_to_join(monkeypatch):
    plug_in(monkeypatch, {"lo": "127.0.0.1"})
    assert Settings(host="0.0.0.0").join_url is None


@pytest.mark.parametrize(
    ("visitor", "headers", "told"),
    [
        ("127.0.0.1", {"host": "localhost:8000"}, True),
        ("192.168.1.31", {"host": "192.168.1.20:8000"}, True),
        ("127.0.0.1", {"host": "example.org"}, False),
        ("127.0.0.1", {"host": "127.0.0.1:8000", "x-forwarded-for": "203.0.113.9"}, False),
        ("192.168.1.1", {"host": "192.168.1.20:8000", "forwarded": "for=203.0.113.9"}, False),
        ("203.0.113.9", {"host": "localhost:8000"}, False),
    ],
)
def test_only_the_room_is_told_the_local_address(visitor, headers, told):
    client = TestClient(create_app(Settings(host="0.0.0.0")), client=(visitor, 50000), headers=headers)
    assert ("192.168.1.20" in client.get("/").text) == told
    assert client.get("/join.svg").status_code == (200 if told else 404)


def test_the_qr_code_holds_the_public_address_on_white():
    response = TestClient(create_app(Settings(public_url=PUBLIC))).get("/join.svg", headers={"via": "1.1 proxy"})
    expected = io.BytesIO()
    segno.make_qr(PUBLIC, error="m").save(expected, kind="svg", scale=8, light="#fff")
    assert (response.headers["content-type"], response.content) == ("image/svg+xml", expected.getvalue())
