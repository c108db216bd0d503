from django.db.models import Count, Q, QuerySet

from accounts.models import Membership, User
from tournaments.models import Entry, Event, EventRole, Player


def with_attendance(events: QuerySet[Event]) -> QuerySet[Event]:
    absent = Q(entries__status__in=[Entry.Status.WAITING, Entry.Status.WITHDRAWN])
    counted = events.annotate(attendance=Count("entries", filter=~absent))
    return counted.select_related("organisation").order_by("starts_at", "id")


def events_staffed_by(user: User) -> QuerySet[Event]:
    organisations = Membership.objects.filter(user=user).values("organisation")
    return Event.objects.filter(
        Q(organisation__in=organisations) | Q(pk__in=EventRole.objects.filter(user=user).values("event"))
    )


def events_played_by(user: User) -> QuerySet[Event]:
    players = Player.objects.filter(user=user).exclude(entry__status=Entry.Status.WITHDRAWN)
    return Event.objects.filter(pk__in=players.values("event"))
