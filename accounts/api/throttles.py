import time
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

if TYPE_CHECKING:
    from rest_framework.views import APIView

WINDOW = 60


class MinuteThrottle(BaseThrottle):
    """By account, or else by address. One counter a minute: DRF's own throttles rewrite a list at each request."""

    def allow_request(self, request: Request, view: "APIView") -> bool:
        if request.user.is_authenticated:
            caller, limit = f"user:{request.user.pk}", settings.API_RATE
        else:
            caller, limit = f"address:{self.get_ident(request)}", settings.API_ANONYMOUS_RATE
        key = f"api-rate:{caller}:{int(time.time()) // WINDOW}"
        cache.add(key, 0, 2 * WINDOW)
        try:
            return bool(cache.incr(key) <= limit)
        except ValueError:
            # The cache lost the counter between the two calls.
            return True

    def wait(self) -> float:
        return WINDOW - time.time() % WINDOW
