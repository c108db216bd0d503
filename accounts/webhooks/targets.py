"""Anyone may create an organisation, so a webhook must not become a way into the server's own network."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx
from django.conf import settings
from django.utils.translation import gettext as _

from accounts.errors import RefusedError

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = ip_network("2000::/3")
_HOST = re.compile(rb"[a-z0-9_.:-]{1,253}", re.IGNORECASE)
_NAT64 = ip_network("64:ff9b::/96")
# Special ranges that some versions of Python take for global (RFC 6890, 7526, 9637).
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")))


def is_allowed(address: Address) -> bool:
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        address = IPv4Address(address.packed[-4:])
    if any(address in network for network in settings.WEBHOOK_NETWORKS):
        return True
    if address.is_multicast or any(address in network for network in _SPECIAL):
        return False
    return address.is_global and (address.version == 4 or address in _GLOBAL_UNICAST)


def parse_url(text: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        is_plain = text.isprintable() and " " not in text and not url.userinfo
        has_host = _HOST.fullmatch(url.raw_host) and (url.port is None or 0 < url.port < 2**16)
        if is_plain and has_host and url.scheme in ("http", "https"):
            return url
    raise RefusedError(_("Give an address that starts with https://, without a user name or password."), "bad_url")


def check_url(text: str) -> None:
    """What can be refused without asking DNS, whose answer only counts at the moment of sending."""
    host = parse_url(text).raw_host.decode().rstrip(".")
    if host.rpartition(".")[2] == "localhost":
        host = "127.0.0.1"
    try:
        address = ip_address(host)
    except ValueError:
        return
    _refuse_unless_allowed([address])


def addresses_of(url: httpx.URL) -> list[Address]:
    """Look the host up once. The caller connects to these very addresses, so DNS cannot change them afterwards."""
    addresses = resolve(url.raw_host.decode())
    _refuse_unless_allowed(addresses)
    return addresses


def resolve(host: str) -> list[Address]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(each[4][0]) for each in found))


def _refuse_unless_allowed(addresses: list[Address]) -> None:
    if not all(map(is_allowed, addresses)):
        raise RefusedError(_("The address is not on the public internet."), "refused_target")
