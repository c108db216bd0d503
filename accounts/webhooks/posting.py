"""One POST to a checked address, within a fixed time. No proxy is used and the reply's body is never read."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

import httpx

from accounts.errors import RefusedError
from accounts.models import Delivery
from accounts.webhooks import targets

SECONDS_ALLOWED = 8.0
SECONDS_TO_CONNECT = 3.0
MOST_REDIRECTS = 3
# The other redirects turn a POST into a GET.
_FOLLOWED = (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT)


class PostError(Exception):
    def __init__(self, fault: Delivery.Fault, http_status: int | None = None) -> None:
        super().__init__(fault.value)
        self.fault, self.http_status = fault, http_status


def post(address: str, body: bytes, headers: Mapping[str, str]) -> int:
    """Return the status of a success."""
    deadline, url = time.monotonic() + SECONDS_ALLOWED, targets.parse_url(address)
    for _hop in range(MOST_REDIRECTS + 1):
        try:
            status, location = _exchange(url, body, headers, deadline)
        except RefusedError:
            raise PostError(Delivery.Fault.REFUSED_TARGET) from None
        except ssl.SSLCertVerificationError:
            raise PostError(Delivery.Fault.CERTIFICATE) from None
        except (OSError, HTTPException, ValueError):
            raise PostError(Delivery.Fault.UNREACHABLE) from None
        if status // 100 == 2:
            return status
        if status // 100 != 3:
            raise PostError(Delivery.Fault.ANSWER, status)
        url = _redirected(url, status, location)
    raise PostError(Delivery.Fault.REDIRECT, status)


def _redirected(url: httpx.URL, status: int, location: str) -> httpx.URL:
    with suppress(RefusedError, httpx.InvalidURL, ValueError):
        following = targets.parse_url(str(url.join(location)))
        if status in _FOLLOWED and location and following.scheme in (url.scheme, "https"):
            return following
    raise PostError(Delivery.Fault.REDIRECT, status)


def _exchange(url: httpx.URL, body: bytes, headers: Mapping[str, str], deadline: float) -> tuple[int, str]:
    host, is_secure = url.raw_host.decode(), url.scheme == "https"
    port = url.port or (443 if is_secure else 80)
    with (
        _connect(targets.addresses_of(url), port, deadline) as link,
        _cut_off(link, deadline),
        closing(HTTPConnection(host, port)) as connection,
    ):
        connection.sock = _tls().wrap_socket(link, server_hostname=host) if is_secure else link
        connection.request("POST", url.raw_path.decode(), body, {"Host": url.netloc.decode(), **headers})
        with connection.getresponse() as reply:
            return reply.status, reply.getheader("Location", "")


def _connect(addresses: list[targets.Address], port: int, deadline: float) -> socket.socket:
    for address in addresses:
        if (left := deadline - time.monotonic()) > 0:
            with suppress(OSError):
                link = socket.create_connection((str(address), port), min(left, SECONDS_TO_CONNECT))
                link.settimeout(left)
                return link
    raise TimeoutError


@contextmanager
def _cut_off(link: socket.socket, deadline: float) -> Iterator[None]:
    """A timeout counts each read apart, so a server that answers a byte at a time would hold the worker for good."""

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
