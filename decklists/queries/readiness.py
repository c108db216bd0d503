"""For staff: who has no list, or a bad one."""

from typing import Any

from django.db import models
from django.db.models import Count, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from decklists.queries.lists import lists_in
from tournaments.models import Player, Stage
from tournaments.queries.structure import entrants_of


class Readiness(models.TextChoices):
    MISSING = "missing", _("No list")
    ILLEGAL = "illegal", pgettext_lazy("decklist", "Not legal")
    UNVERIFIED = "unverified", pgettext_lazy("decklist", "Unverified")
    LEGAL = "legal", pgettext_lazy("decklist", "Legal")


def with_lists(stage: Stage, *, dropped: bool = False) -> QuerySet[Any]:
    """Those who need a list for this stage, each with `readiness`, `list_id` and `list_name`."""
    entries = entrants_of(stage) if stage.is_open else stage.event.entries.active()
    own = lists_in(stage).filter(player=OuterRef("pk")).order_by()
    return (
        Player.objects.filter(entry__in=stage.event.entries.taking_part() if dropped else entries)
        .annotate(
            readiness=Coalesce(Subquery(own.values("status")[:1]), Value(Readiness.MISSING.value)),
            list_id=Subquery(own.values("pk")[:1]),
            list_name=Subquery(own.values("name")[:1]),
        )
        .order_by("entry", "position")
    )


def count_readiness(stage: Stage) -> dict[Readiness, int]:
    counts = dict(with_lists(stage).order_by().values_list("readiness").annotate(Count("pk")))
    return {readiness: counts.get(readiness.value, 0) for readiness in Readiness}
