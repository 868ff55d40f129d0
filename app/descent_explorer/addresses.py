"""This machine's addresses, read from its network adapters: nothing is sent and no name is looked up."""

from ipaddress import ip_address

import ifaddr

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
    adapters = sorted(ifaddr.get_adapters(), key=lambda one: any(word in one.nice_name.lower() for word in _VIRTUAL))
    addresses = (ip_address(ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str))
    return next((str(address) for address in addresses if not (address.is_loopback or address.is_link_local)), None)
