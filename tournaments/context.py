from typing import Any

from django.http import HttpRequest


def event_context(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "viewer", None)
    return {"viewer": viewer, "event": viewer.event} if viewer else {}
