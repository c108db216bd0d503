from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext

from accounts.actions.organisations import unguessable_slug
from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from accounts.queries import organisation_locked
from tournaments.actions.adjustments import check_adjustment, mark_taken_back
from tournaments.actions.profiles import lock_directory
from tournaments.locking import reload
from tournaments.models import Event, EventWeight, League, LeagueAdjustment, Profile
from tournaments.models.event import MAX_LEAGUE_POINTS
from web.errors import ActionRefusedError
from web.text import one_line

SETTINGS = (
    "name",
    "counts_match_points",
    "attendance_points",
    "place_points",
    "best_events",
    "min_events",
    "qualifying_places",
)
MAX_PLACES = 256


@transaction.atomic
def save_league(
    actor: User, organisation: Organisation, league: League | None, *, events: Iterable[Event], **settings: Any
) -> League:
    """Create one when `league` is None."""
    if unknown := settings.keys() - set(SETTINGS):
        raise TypeError(f"Not a setting of a league: {', '.join(sorted(unknown))}")
    league = league or League(organisation=organisation, slug=unguessable_slug(settings.get("name", "")))
    require(actor, Permission.CREATE_EVENTS, league.organisation)
    for name, value in settings.items():
        setattr(league, name, value)
    league.name = one_line(league.name)
    places, chosen = league.place_points, list(events)
    usable = isinstance(places, list) and all(type(each) is int and 0 <= each <= MAX_LEAGUE_POINTS for each in places)
    if not usable or len(places) > MAX_PLACES:
        why = gettext("Give at most %(places)s places, each worth 0 to %(limit)s points.")
        raise ActionRefusedError(why % {"places": MAX_PLACES, "limit": MAX_LEAGUE_POINTS}, "bad_places")
    if any(event.organisation_id != league.organisation_id for event in chosen):
        raise ActionRefusedError(gettext("A league holds only its own organisation’s events."), "foreign_event")
    league.full_clean()
    league.save()
    league.events.set(chosen)
    league.weights.exclude(event__leagues=league).delete()
    return league


def delete_league(actor: User, league: League) -> None:
    """Delete a league. Its events stay."""
    require(actor, Permission.CREATE_EVENTS, league.organisation)
    league.delete()


def weigh_event(actor: User, league: League, event: Event, weight: Decimal) -> None:
    """Multiply all that an event gives in this league."""
    require(actor, Permission.CREATE_EVENTS, league.organisation)
    with organisation_locked(league.organisation):
        if not league.events.filter(pk=event.pk).exists():
            raise ActionRefusedError(gettext("This event is not in the league."), "foreign_event")
        league.weights.filter(event=event).delete()
        if weight != 1:
            weighted = EventWeight(league=league, event=event, weight=weight)
            weighted.full_clean()
            weighted.save()


def adjust_league_points(
    actor: User, league: League, profile: Profile, points: int, reason: str, *, seen_last: int | None = None
) -> LeagueAdjustment:
    """Add `points` to a player's total. They show once the player has finished one of the league's events."""
    require(actor, Permission.CREATE_EVENTS, league.organisation)
    with organisation_locked(league.organisation):
        lock_directory(league.organisation_id)
        reload(league)
        reload(profile)
        if profile.organisation_id != league.organisation_id:
            raise ActionRefusedError(gettext("The directory has no player %(id)s.") % {"id": profile.pk}, "no_profile")
        made = LeagueAdjustment(league=league, profile=profile, points=points, reason=one_line(reason), made_by=actor)
        current = profile.merged_into_id or profile.pk
        check_adjustment(
            made, league.adjustments.filter(Q(profile=current) | Q(profile__merged_into=current)), seen_last
        )
        made.save()
        return made


def take_back_league_adjustment(actor: User, adjustment: LeagueAdjustment) -> None:
    organisation = adjustment.league.organisation
    require(actor, Permission.CREATE_EVENTS, organisation)
    with organisation_locked(organisation):
        reload(adjustment)
        mark_taken_back(adjustment)
        adjustment.taken_back_by = actor
        adjustment.save(update_fields=["taken_back_by"])
