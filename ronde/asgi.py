"""Pages and sockets on one port. Pages go through Django's WSGI handler, which is twice as fast as its ASGI one."""

import re
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import AllowedHostsOriginValidator
from django.conf import settings

from ronde.startup import freeze_gc
from ronde.wsgi import application as pages

# The shared pages only: slow ones under them, such as the check of a round, must not hold up the seats.
_HALL_PAGE = re.compile(r"/events/[^/]+/(seat|pairings(/\d+)?|standings)/$")
_REPORT = re.compile(r"/events/[^/]+/seat/\d+/report|/api/v1/events/[^/]+/matches/\d+/(duels/)?reports/")


def _threads(count: int) -> Any:
    return WSGIMiddleware(cast(Any, pages), workers=count)


# Reports take the event's lock one by one, so a second thread would only stand before staff in the queue for it.
SERVER_THREADS, LAPTOP_THREADS = (2, 1, 4), (2, 1, 8)
_hall_pages, _reports, _other_pages = map(_threads, SERVER_THREADS if settings.DATABASE_URL else LAPTOP_THREADS)


async def http(scope: Any, receive: Any, send: Any) -> None:
    """Serve a request. Players' pages and reports have their own threads, so that staff never queue behind them."""

    async def receive_body() -> Any:
        # a2wsgi needs a coroutine, and granian's `receive` returns a future.
        return await receive()

    path = scope["path"]
    threads = _reports if _REPORT.match(path) else _hall_pages if _HALL_PAGE.match(path) else _other_pages
    await threads(scope, receive_body, send)


def socket_routes() -> list[Any]:
    """Imported here, once `ronde.wsgi` has loaded the apps."""
    from online.sockets.table import socket_urlpatterns as tables
    from tournaments.sockets import socket_urlpatterns as events
    from weekends.sockets import socket_urlpatterns as weekends

    return [*events, *weekends, *(tables if settings.ONLINE else [])]


application = ProtocolTypeRouter(
    {
        "http": http,
        "websocket": AllowedHostsOriginValidator(AuthMiddlewareStack(URLRouter(socket_routes()))),
    }
)
freeze_gc()
