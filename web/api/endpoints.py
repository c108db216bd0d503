"""An endpoint is a function that declares who may call it, what it takes and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partialmethod
from http import HTTPStatus
from typing import Any, ClassVar, Protocol, TypeVar

from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from web.pages import Audience
from web.versions import SEEN, Values, refuse_if_stale

SerializerClass = type[Serializer[Any]]
IDEMPOTENCY_HEADER = "Idempotency-Key"
IDEMPOTENCY_PATTERN = "^[!-~]{1,255}$"

Handler = TypeVar("Handler", bound=Callable[..., Any])


class _Decorator(Protocol):
    """Keeps a handler's type through `partialmethod`, which a generic `Callable` does not."""

    def __call__(self, handler: Handler) -> Handler: ...


@dataclass(frozen=True)
class Endpoint:
    handler: Callable[..., Any]
    request_class: "type[BaseRequest]"
    tag: str
    method: str
    route: str
    access: StrEnum
    reply: SerializerClass | None = None
    """Without one, and without `media_types`, the answer is 204."""
    body: SerializerClass | None = None
    query: SerializerClass | None = None
    paged: bool = False
    creates: bool = False
    upload: int = 0
    """The body is a file of at most this many bytes."""
    media_types: tuple[str, ...] = ()
    """The handler returns a file, of one of these types."""
    scopes: tuple[StrEnum, ...] | None = None
    """In place of those that follow from `access`."""
    confidential: bool = False
    """It takes or gives a password, a token or a key, so nothing of it is stored for a retry."""

    @property
    def writes(self) -> bool:
        """Whether it writes in the token's name. A public POST only computes, or carries its own secret."""
        return self.method != "GET" and self.access is not Audience.PUBLIC

    @property
    def takes_idempotency_key(self) -> bool:
        return self.writes and not self.confidential and not self.media_types

    @property
    def status(self) -> HTTPStatus:
        if self.reply is None and not self.media_types:
            return HTTPStatus.NO_CONTENT
        return HTTPStatus.CREATED if self.creates else HTTPStatus.OK


class BaseRequest(ABC):
    """What an endpoint receives: the checked input. Subclasses add who calls, and what the address names."""

    prefix: ClassVar[str] = ""
    """The start of the address. `authorise` takes its parameters, and the endpoint the others."""

    def __init__(self, request: Request) -> None:
        self.http = request
        self.data: dict[str, Any] = {}
        self.query: dict[str, Any] = {}
        self.content = b""

    def refuse_if_stale(self, values: Values) -> None:
        """Take the body's `seen_version`, if it has one, and hold it against `values`, read under the lock."""
        refuse_if_stale(self.data.pop(SEEN, None), values)

    @staticmethod
    @abstractmethod
    def who_may_call(endpoint: Endpoint) -> str:
        """A sentence for the API's description."""

    @abstractmethod
    def authorise(self, endpoint: Endpoint, parameters: dict[str, Any]) -> None:
        """Look up what the prefix names, and raise unless the caller may use the endpoint."""

    @abstractmethod
    def perform_once(self, perform: Callable[[], Any]) -> tuple[Any, bool]:
        """Run a write that has an idempotency key. Return the reply, and whether it is a stored one."""


class Endpoints:
    """A module's endpoints. Their addresses start with the prefix of `request_class`."""

    def __init__(self, tag: str, request_class: type[BaseRequest]) -> None:
        self.tag, self.request_class = tag, request_class
        self.declared: list[Endpoint] = []

    def _declare(
        self, method: str, route: str, access: StrEnum, reply: SerializerClass | None = None, **options: Any
    ) -> _Decorator:
        def register(handler: Handler) -> Handler:
            address = self.request_class.prefix + route
            self.declared.append(
                Endpoint(handler, self.request_class, self.tag, method, address, access, reply, **options)
            )
            return handler

        return register

    get = partialmethod[_Decorator](_declare, "GET")
    post = partialmethod[_Decorator](_declare, "POST")
    put = partialmethod[_Decorator](_declare, "PUT")
    patch = partialmethod[_Decorator](_declare, "PATCH")
    delete = partialmethod[_Decorator](_declare, "DELETE")


def download(content: bytes | str, media_type: str, name: str) -> HttpResponse:
    return HttpResponse(content, media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})
