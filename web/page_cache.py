"""Render a page once for each version of its data, and share that between its readers.

Everything is kept in the process's own memory, under versions that each request reads from the database. So nothing
needs invalidating, and no process can answer with stale data.
"""

import re
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from threading import Lock
from typing import Any, Generic, TypeVar

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

Value = TypeVar("Value")
Fill = Callable[[Any], str]
"""Gives a hole's HTML for a request."""

# Users' text is escaped, so it cannot forge a hole.
_HOLE = re.compile(r"<!--hole:([^>]*)-->")
_holes: ContextVar[dict[str, Fill] | None] = ContextVar("holes", default=None)


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    held: tuple[Hashable, Any] | None = None


class VersionedCache(Generic[Value]):
    """Keeps one version for each key, and forgets the least recently used keys beyond `size`."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.slots: OrderedDict[Hashable, _Slot] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, version: Hashable, compute: Callable[[], Value]) -> Value:
        """Simultaneous first requests wait for one computation. Read `version` before anything that it covers."""
        with self._lock:
            slot = self.slots[key] = self.slots.pop(key) if key in self.slots else _Slot()
            if len(self.slots) > self.size:
                self.slots.popitem(last=False)
        with slot.lock:
            if slot.held is None or slot.held[0] != version:
                slot.held = version, compute()
            value: Value = slot.held[1]
            return value


@dataclass(frozen=True)
class Stencil:
    """Rendered HTML, with holes for what differs from one request to the next."""

    parts: list[str | Fill]
    digest: str
    """The same in every process for the same HTML."""

    def fill(self, request: HttpRequest) -> str:
        return "".join([part if isinstance(part, str) else part(request) for part in self.parts])


def hole(label: str, fill: Fill, request: HttpRequest | None = None) -> SafeString:
    """HTML that a stencil leaves to each request. In an ordinary page it is filled at once, for `request`.

    The label goes into the digest, so it must change whenever an open page would need the hole filled again.
    """
    holes = _holes.get()
    if holes is None:
        return mark_safe(fill(request))
    holes[label] = fill
    return mark_safe(f"<!--hole:{label}-->")


def render_stencil(request: HttpRequest, template: str, context: Callable[[], Mapping[str, Any]]) -> Stencil:
    holes: dict[str, Fill] = {}
    outer = _holes.set(holes)
    try:
        html = render_to_string(template, {**context(), "csrf_token": hole("csrf", _csrf_token)}, request)
    finally:
        _holes.reset(outer)
    parts = [holes[part] if index % 2 else part for index, part in enumerate(_HOLE.split(html))]
    return Stencil(parts, blake2b(html.encode(), digest_size=8).hexdigest())


def render_once(template: str, **values: Hashable) -> SafeString:
    """Render a template that shows only these values, once in each language. It gets no other context."""
    return _rendered(template, get_language(), **values)


@lru_cache(maxsize=2000, typed=True)
def _rendered(template: str, _language: str, **values: Hashable) -> SafeString:
    return render_to_string(template, values)


def _csrf_token(request: HttpRequest) -> str:
    """Return one masked CSRF token for all the forms of a page, since masking is slow."""
    if "_page_csrf_token" not in vars(request):
        vars(request)["_page_csrf_token"] = get_token(request)
    return str(vars(request)["_page_csrf_token"])
