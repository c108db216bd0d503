"""An endpoint is a function that declares who may call it, what it takes and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, TypeVar

from django.http import HttpResponse
from rest_framework.serializers import Serializer

from accounts.api.calls import Access, Call
from accounts.models import TokenScope
from accounts.permissions import Permission
from accounts.scopes import scopes_keeping
from accounts.views.access import Audience

Shape = type[Serializer[Any]]
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Endpoint:
    handler: Callable[..., Any]
    call: type[Call]
    tag: str
    method: str
    route: str
    access: Access
    reply: Shape | None = None
    """Without one, and without `media_types`, the answer is 204."""
    body: Shape | None = None
    query: Shape | None = None
    paged: bool = False
    creates: bool = False
    upload: int = 0
    """The body is a file of at most this many bytes."""
    media_types: tuple[str, ...] = ()
    """The handler returns a file, of one of these types."""
    scopes: tuple[TokenScope, ...] | None = None
    """In place of those that follow from `access`."""
    confidential: bool = False
    """It takes or gives a password, a token or a key, so nothing of it is stored for a retry."""

    @property
    def writes(self) -> bool:
        """In the token's name. A public POST computes an answer, or has its authority in its body."""
        return self.method != "GET" and self.access is not Audience.PUBLIC

    @property
    def takes_idempotency_key(self) -> bool:
        return self.writes and not self.confidential and not self.media_types

    @property
    def status(self) -> HTTPStatus:
        if self.reply is None and not self.media_types:
            return HTTPStatus.NO_CONTENT
        return HTTPStatus.CREATED if self.creates else HTTPStatus.OK

    @property
    def accepted_scopes(self) -> tuple[TokenScope, ...]:
        """The token needs one of them, if there are any."""
        if self.scopes is not None:
            return self.scopes
        if isinstance(self.access, Permission):
            return scopes_keeping(self.access)
        if self.access is Audience.PUBLIC:
            return ()
        return (TokenScope.ADMINISTER if self.access is Audience.ADMINISTRATOR else TokenScope.PLAY,)


class Endpoints:
    """A module's endpoints. Their addresses start with the prefix of `call`."""

    def __init__(self, tag: str, call: type[Call] = Call) -> None:
        self.tag, self.call = tag, call
        self.declared: list[Endpoint] = []

    def _declare(
        self, method: str, route: str, access: Access, reply: Shape | None = None, **options: Any
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            address = self.call.prefix + route
            self.declared.append(Endpoint(handler, self.call, self.tag, method, address, access, reply, **options))
            return handler

        return register

    def get(
        self, route: str, access: Access, reply: Shape | None = None, **options: Any
    ) -> Callable[[Handler], Handler]:
        return self._declare("GET", route, access, reply, **options)

    def post(
        self, route: str, access: Access, reply: Shape | None = None, **options: Any
    ) -> Callable[[Handler], Handler]:
        return self._declare("POST", route, access, reply, **options)

    def put(
        self, route: str, access: Access, reply: Shape | None = None, **options: Any
    ) -> Callable[[Handler], Handler]:
        return self._declare("PUT", route, access, reply, **options)

    def patch(
        self, route: str, access: Access, reply: Shape | None = None, **options: Any
    ) -> Callable[[Handler], Handler]:
        return self._declare("PATCH", route, access, reply, **options)

    def delete(
        self, route: str, access: Access, reply: Shape | None = None, **options: Any
    ) -> Callable[[Handler], Handler]:
        return self._declare("DELETE", route, access, reply, **options)


def download(content: bytes | str, media_type: str, name: str) -> HttpResponse:
    return HttpResponse(content, media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})
