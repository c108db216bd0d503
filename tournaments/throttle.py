"""Limits by network address. A whole hall may share one, so they are wide."""

from dataclasses import dataclass
from time import time

from allauth.account.adapter import get_adapter
from django.core.cache import cache
from django.http import HttpRequest


@dataclass(frozen=True)
class Throttle:
    name: str
    limit: int
    seconds: int

    def is_spent(self, request: HttpRequest) -> bool:
        return int(cache.get(self._key(request), 0)) >= self.limit

    def count(self, request: HttpRequest) -> None:
        key = self._key(request)
        if not cache.add(key, 1, 2 * self.seconds):
            cache.incr(key)

    def _key(self, request: HttpRequest) -> str:
        return f"throttle:{self.name}:{get_adapter(request).get_client_ip(request)}:{int(time()) // self.seconds}"


WRONG_CODES = Throttle("wrong-codes", 30, 60)
NEW_GUESTS = Throttle("new-guests", 120, 300)
