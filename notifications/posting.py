"""One POST to a checked public address, within a fixed time and through no proxy.

A webhook must not become a way into the server's own network.
"""

import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx
from django.conf import settings
from django.utils.translation import gettext as _

from notifications.models import Delivery
from web.encryption import is_encrypted
from web.errors import ActionRefusedError

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = ip_network("2000::/3")
_HOST = re.compile(rb"[a-z0-9_.:-]{1,253}", re.IGNORECASE)
_NAT64 = ip_network("64:ff9b::/96")
# Special ranges that some versions of Python take for global (RFC 6890, 7526, 9637).
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")))
SECONDS_ALLOWED = 8.0
SECONDS_TO_CONNECT = 3.0
MOST_REDIRECTS = 3
# The other redirects turn a POST into a GET.
_FOLLOWED = (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT)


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
    raise ActionRefusedError(
        _("Give an address that starts with https://, without a user name or password."), "bad_url"
    )


def check_url(text: str) -> None:
    """Refuse a bad address without asking DNS, whose answer only counts at the moment of sending."""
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
        raise ActionRefusedError(_("The address is not on the public internet."), "refused_target")


Headers = dict[str, str]
"""A reply's headers, by lower-case name."""


class PostError(Exception):
    def __init__(self, fault: Delivery.Fault, http_status: int | None = None, headers: Headers | None = None) -> None:
        super().__init__(f"{fault.value} {http_status or ''}".strip())
        self.fault, self.http_status, self.headers = fault, http_status, headers or {}


def post(address: str, body: bytes, headers: Mapping[str, str]) -> tuple[int, Headers]:
    """Return the status and the headers of a success."""
    if is_encrypted(address):
        raise PostError(Delivery.Fault.UNREADABLE)
    deadline, url = time.monotonic() + SECONDS_ALLOWED, parse_url(address)
    for _hop in range(MOST_REDIRECTS + 1):
        try:
            status, replied = _exchange(url, body, headers, deadline)
        except ActionRefusedError:
            raise PostError(Delivery.Fault.REFUSED_TARGET) from None
        except ssl.SSLCertVerificationError:
            raise PostError(Delivery.Fault.CERTIFICATE) from None
        except (OSError, HTTPException, ValueError):
            raise PostError(Delivery.Fault.UNREACHABLE) from None
        if status // 100 == 2:
            return status, replied
        if status // 100 != 3:
            raise PostError(Delivery.Fault.ANSWER, status, replied)
        url = _redirected(url, status, replied.get("location", ""))
    raise PostError(Delivery.Fault.REDIRECT, status)


def _redirected(url: httpx.URL, status: int, location: str) -> httpx.URL:
    with suppress(ActionRefusedError, httpx.InvalidURL, ValueError):
        following = parse_url(str(url.join(location)))
        if status in _FOLLOWED and location and following.scheme in (url.scheme, "https"):
            return following
    raise PostError(Delivery.Fault.REDIRECT, status)


def _exchange(url: httpx.URL, body: bytes, headers: Mapping[str, str], deadline: float) -> tuple[int, Headers]:
    host, is_secure = url.raw_host.decode(), url.scheme == "https"
    port = url.port or (443 if is_secure else 80)
    with (
        _connect(addresses_of(url), port, deadline) as link,
        _cut_off(link, deadline),
        closing(HTTPConnection(host, port)) as connection,
    ):
        connection.sock = _tls().wrap_socket(link, server_hostname=host) if is_secure else link
        connection.request("POST", url.raw_path.decode(), body, {"Host": url.netloc.decode(), **headers})
        with connection.getresponse() as reply:
            return reply.status, {name.lower(): value for name, value in reply.getheaders()}


def _connect(addresses: list[Address], port: int, deadline: float) -> socket.socket:
    for address in addresses:
        if (left := deadline - time.monotonic()) > 0:
            with suppress(OSError):
                link = socket.create_connection((str(address), port), min(left, SECONDS_TO_CONNECT))
                link.settimeout(left)
                return link
    raise TimeoutError


@contextmanager
def _cut_off(link: socket.socket, deadline: float) -> Iterator[None]:
    """Shut the socket at the deadline. Its timeout starts again at each read, so a slow server could outlast it."""

    def cut() -> None:
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)

    with link.dup() as twin:
        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
