"""An API request about one weekend."""

from enum import StrEnum
from typing import Any

from django.shortcuts import get_object_or_404

from accounts.api.requests import ApiRequest
from accounts.permissions import Permission, require
from tournaments.models import Weekend
from weekends.models import Queue


class WeekendRequest(ApiRequest):
    prefix = "organisations/<slug:organisation>/weekends/<slug:weekend>/"
    weekend: Weekend

    def open(self, parameters: dict[str, Any]) -> None:
        named = {"organisation__slug": parameters.pop("organisation"), "slug": parameters.pop("weekend")}
        self.weekend = get_object_or_404(Weekend.objects.select_related("organisation"), **named)

    def admit(self, access: StrEnum) -> None:
        if isinstance(access, Permission):
            require(self.visitor, access, self.weekend)
        else:
            super().admit(access)

    def queue(self, pk: int) -> Queue:
        return get_object_or_404(self.weekend.queues.all(), pk=pk)
