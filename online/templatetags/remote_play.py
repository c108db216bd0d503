"""What this app's slots need. Each tag costs one query at most."""

from collections.abc import Iterable

from django import template
from django.db.models import Q, prefetch_related_objects

from decklists.models import Decklist
from judging.models import Call
from online.models import Place, RemoteSettings
from online.queries.referee import Coverage, coverage_of, is_refereed
from online.queries.rooms import current_place, settings_of
from tournaments.models import Event, Player, Round
from web.page_cache import VersionedCache

register = template.Library()
_has_rooms: VersionedCache[bool] = VersionedCache(200)


@register.simple_tag
def remote_settings(event: Event) -> RemoteSettings:
    """Return the event's remote settings. Several slots of a page ask, so they are kept on the event."""
    known: RemoteSettings = vars(event).get("_remote_settings") or settings_of(event)
    vars(event)["_remote_settings"] = known
    return known


@register.simple_tag
def load_rooms(calls: Iterable[Call]) -> str:
    prefetch_related_objects([call.match for call in calls], "rooms")
    return ""


@register.simple_tag
def online_place(event: Event, player: Player) -> Place | None:
    has_rooms = _has_rooms.get(event.pk, event.version_without_scores, event.rooms.exists)
    return current_place(player) if has_rooms else None


@register.simple_tag
def rooms_needing_staff(event: Event) -> int:
    overdue = Q(overdue_at__isnull=False, started_at=None, finished_at=None)
    return event.rooms.filter(overdue | ~Q(trouble=""), match__round__status=Round.Status.PUBLISHED).count()


@register.simple_tag
def list_coverage(decklist: Decklist) -> Coverage | None:
    """None unless the list's event is refereed. A list with Uniques costs two more queries."""
    event = decklist.event
    if event.is_over or event.game.referee is None or not is_refereed(remote_settings(event)):
        return None
    return coverage_of(event.game, decklist.deck, event)


@register.simple_tag
def entered_references(player: Player) -> list[str]:
    return list(player.entered_uniques.values_list("reference", flat=True))


@register.simple_tag
def uniques_to_confirm(event: Event) -> int:
    return event.entered_uniques.filter(is_confirmed=False).count()
