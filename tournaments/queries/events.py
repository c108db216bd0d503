from datetime import date, timedelta

from django.db.models import Case, Count, Q, QuerySet, When
from django.utils import timezone

from accounts.models import Membership, Organisation, User
from accounts.permissions import ROLES_ALLOWED, Actor, Permission
from engine.folding import fold
from engine.games import event_games
from tournaments.models import Entry, Event, EventRole, Player, WeekendRole
from tournaments.queries.rounds import can_return_to_bracket
from tournaments.queries.stages import current_stage, is_for_everyone


def with_attendance(events: QuerySet[Event]) -> QuerySet[Event]:
    absent = Q(entries__status__in=[Entry.Status.WAITING, Entry.Status.WITHDRAWN])
    counted = events.annotate(attendance=Count("entries", filter=~absent))
    return counted.select_related("organisation").order_by("starts_at", "id")


def events_staffed_by(user: User) -> QuerySet[Event]:
    organisations = Membership.objects.filter(user=user).values("organisation")
    return Event.objects.filter(
        Q(organisation__in=organisations)
        | Q(pk__in=EventRole.objects.filter(user=user).values("event"))
        | Q(weekend__in=WeekendRole.objects.filter(user=user).values("weekend"))
    )


def staff_of(event: Event, permission: Permission) -> QuerySet[User]:
    """Return those who have a permission in an event, by a role in it, its weekend or its organisation."""
    holders = Q()
    for grants in (event.staff, event.organisation.staff, WeekendRole.objects.filter(weekend__events=event)):
        holders |= Q(pk__in=grants.filter(role__in=ROLES_ALLOWED[permission]).values("user"))
    return User.objects.filter(holders, is_active=True)


def events_played_by(user: User) -> QuerySet[Event]:
    players = Player.objects.filter(user=user).exclude(entry__status=Entry.Status.WITHDRAWN)
    return Event.objects.filter(pk__in=players.values("event"), is_draft=False)


def is_competing(actor: Actor, event: Event) -> bool:
    """Whether this person has a place in an event that is not over, waits for one, or has left and could come back."""
    if event.is_over or not isinstance(actor, User):
        return False
    entry = event.entries.filter(players__user=actor).exclude(status=Entry.Status.WITHDRAWN).first()
    if entry is None or entry.status in (Entry.Status.ACTIVE, Entry.Status.WAITING):
        return entry is not None
    stage = current_stage(event)
    return (is_for_everyone(stage) or stage.qualifiers.filter(entry=entry).exists()) and can_return_to_bracket(entry)


def only_organisation() -> Organisation | None:
    """The site's organisation, if it has exactly one."""
    found = Organisation.objects.order_by()[:2]
    return found[0] if len(found) == 1 else None


def search_events(
    words: str = "",
    game: str = "",
    since: date | None = None,
    until: date | None = None,
    *,
    past: bool = False,
    among: QuerySet[Event] | None = None,
) -> QuerySet[Event]:
    """Search the public events, or `among` others. Dates are the events' own; with one, past events count too."""
    events = Event.objects.public().exclude(status=Event.Status.CANCELLED) if among is None else among
    for word in words.split()[:8]:
        events = events.filter(Q(search_words__contains=fold(word)) | Q(organisation__name__icontains=word) | _of(word))
    conditions = {"game_key": game, "starts_on__gte": since, "starts_on__lte": until}
    events = with_attendance(events.filter(**{name: value for name, value in conditions.items() if value}))
    is_over = Q(status__in=[Event.Status.FINISHED, Event.Status.CANCELLED])
    if past:
        return events.filter(is_over).reverse()
    return events if since or until else soonest_first(events.exclude(is_over))


def soonest_first(events: QuerySet[Event]) -> QuerySet[Event]:
    """Those whose day passed without a round come last, or a weekly event's empty evenings would head every list."""
    was_missed = Q(status=Event.Status.REGISTRATION, starts_at__lt=timezone.now() - timedelta(days=1))
    return events.order_by(Case(When(was_missed, then=1), default=0), "starts_at", "id")


def _of(word: str) -> Q:
    """Match the events of the games and formats that have this word in their name."""
    found = Q(pk__in=[])
    for game in event_games().values():
        named = [each.key for each in game.formats if fold(word) in fold(f"{game.name} {each.name.en} {each.name.fr}")]
        found |= Q(game_key=game.key, format_key__in=named)
    return found
