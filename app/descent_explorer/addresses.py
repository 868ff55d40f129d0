"""This machine's addresses, read from its network adapters: nothing is sent and no name is looked up."""

import socket
from ipaddress import ip_address

import psutil

_LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# Containers, virtual machines and VPNs add adapters that the room cannot reach.
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "virtual",
    "vbox",
    "bridge",
    "tun",
    "tap",
    "wg",
    "tail",
)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def local_address(host: str) -> str:
    """The address at which this machine reaches a server listening on `host`."""
    return _LOOPBACK_OF_WILDCARD.get(host, host)


def shared_address(host: str) -> str | None:
    """The address at which other machines reach a server listening on `host`, if they can."""
    if host not in _LOOPBACK_OF_WILDCARD:
        return None if is_loopback(host) else host
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name, one.address)
        for name, addresses in psutil.net_if_addrs().items()
        for one in addresses
        if name.partition(":")[0] in running and one.family == socket.AF_INET  # eth0:1 is a second address of eth0
        if not (ip_address(one.address).is_loopback or ip_address(one.address).is_link_local)
    ]
    return min(found, key=lambda pair: _signs_of_virtual(*pair))[1] if found else None


def _signs_of_virtual(name: str, address: str) -> tuple[bool, bool]:
    """Windows may call a virtual adapter "Ethernet 2", but a machine is the first address of a network that it made."""
    return any(word in name.lower() for word in _VIRTUAL), address.endswith(".1")
