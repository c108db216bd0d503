"""Events played elsewhere. Each is a finished event with entries and placings, and no round."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from accounts.queries import organisation_locked
from engine.imported import ImportedStandings, Placed
from engine.standings.scoring import HUNDREDTH
from tournaments.actions.events import create_event
from tournaments.actions.profiles import discard_empty_profiles, new_profile
from tournaments.actions.registration import NewEntry, Person, create_entries
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for
from tournaments.models import Entry, Event, Placing, Profile
from tournaments.queries.imported import kept_entries, placings_version, preview_rows, same_standings
from tournaments.signals import entries_deleting
from web.errors import ActionRefusedError

IMPORTED = Change("standings.imported", _("%(actor)s imported the standings."), for_everyone=True)
CORRECTED = Change("standings.corrected", _("%(actor)s corrected the standings."), for_everyone=True)

Chosen = Mapping[int, int | None]
"""By a row's index, the id of the profile that staff chose, or None for somebody new. Elsewhere the name decides."""


def import_standings(
    actor: User,
    organisation: Organisation,
    standings: ImportedStandings,
    chosen: Chosen | None = None,
    *,
    allow_duplicate: bool = False,
    **details: Any,
) -> Event:
    """Add an event that was played elsewhere. `details` are those of `create_event`."""
    require(actor, Permission.CREATE_EVENTS, organisation)
    with organisation_locked(organisation):
        if not allow_duplicate and (twin := same_standings(organisation, standings)):
            why = gettext("These standings were already imported, as “%(event)s”.")
            raise ActionRefusedError(why % {"event": twin}, "already_imported")
        if details.get("starts_at", timezone.now()) > timezone.now():
            raise ActionRefusedError(gettext("An event that was played cannot start in the future."), "not_played")
        stored: dict[str, Any] = {
            "status": Event.Status.FINISHED,
            "imported_from": standings.source,
            "import_digest": standings.digest,
        }
        event = create_event(actor, organisation, cut=0, team_size=1, lists=Event.Lists.NONE, **stored, **details)
        _place(actor, event, standings.rows, {}, _with_remembered(event, standings.rows, chosen or {}))
        record(event, actor, IMPORTED, event, after={"count": len(standings.rows)})
        return event


def correct_standings(
    actor: User,
    event: Event,
    standings: ImportedStandings,
    chosen: Chosen | None = None,
    *,
    seen_version: str | None = None,
) -> None:
    """Replace an imported event's standings. Whoever is still in them under the same name keeps their entry.

    `seen_version` is the `placings_version` of the standings that were being corrected.
    """
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if not event.is_imported:
            raise ActionRefusedError(
                gettext("This event was played here. Correct its results instead."), "not_imported"
            )
        if seen_version and seen_version != placings_version(event):
            raise ActionRefusedError(gettext("Not saved: these standings were corrected meanwhile."), "stale")
        before, kept = _lines(event), kept_entries(event, standings.rows)
        chosen = _with_remembered(event, standings.rows, chosen or {})
        gone = event.entries.exclude(pk__in=[entry.pk for entry in kept.values()])
        profiles = list(Profile.objects.filter(players__entry__in=gone).distinct())
        entries_deleting.send(Event, event=event, entries=gone)
        gone.delete()
        _place(actor, event, standings.rows, kept, chosen)
        discard_empty_profiles(profiles)
        event.import_digest = standings.digest
        event.save(update_fields=["import_digest"])
        after = _lines(event)
        record(event, actor, CORRECTED, event, before=_only_in(before, after), after=_only_in(after, before))


def _with_remembered(event: Event, rows: Sequence[Placed], chosen: Chosen) -> Chosen:
    """Add the choices that the preview takes from earlier imports."""
    picked, preview = set(chosen.values()), preview_rows(event.organisation, rows, event)
    remembered = {row.index: row.profile.pk for row in preview if row.is_remembered and row.profile}
    return {**{index: pk for index, pk in remembered.items() if pk not in picked}, **chosen}


def _place(actor: User, event: Event, rows: Sequence[Placed], kept: Mapping[int, Entry], chosen: Chosen) -> None:
    """Create the entries that are missing, then write every placing."""
    if unknown := chosen.keys() - range(len(rows)):
        raise ActionRefusedError(gettext("These standings have no row %(row)s.") % {"row": min(unknown) + 1}, "no_row")
    profiles = event.organisation.profiles.filter(is_closed=False).select_related("merged_into")
    found = profiles.in_bulk([pk for pk in chosen.values() if pk])
    people = {}
    for index, row in enumerate(rows):
        if index in kept:
            continue
        people[index] = Person(row.player)
        if pk := chosen.get(index):
            if pk not in found:
                raise ActionRefusedError(gettext("The directory has no player %(id)s.") % {"id": pk}, "no_profile")
            people[index] = Person(row.player, profile=found[pk].merged_into or found[pk])
        elif index in chosen:
            people[index] = Person(row.player, profile=new_profile(event.organisation_id, row.player))
    _refuse_same_person(event, list(people.values()))
    created = create_entries(actor, event, [NewEntry([person]) for person in people.values()])
    entries = {**kept, **dict(zip(people, created, strict=True))}
    has_champion = [row.rank for row in rows].count(1) == 1
    event.placings.all().delete()
    Placing.objects.bulk_create(
        (
            Placing(
                event=event,
                entry=entries[index],
                rank=row.rank,
                points=Decimal(row.points or 0).quantize(HUNDREDTH, ROUND_HALF_UP),
                is_champion=has_champion and row.rank == 1,
                **dict(zip(("wins", "losses", "draws"), row.record or (), strict=False)),
            )
            for index, row in enumerate(rows)
        ),
        batch_size=500,
    )


def _refuse_same_person(event: Event, people: Sequence[Person]) -> None:
    taken = set(event.players.values_list("profile", flat=True))
    for profile in (person.profile for person in people if person.profile and person.profile.pk):
        if profile.pk in taken:
            raise ActionRefusedError(gettext("%(name)s is already in this event.") % {"name": profile}, "same_person")
        taken.add(profile.pk)


def _lines(event: Event) -> list[str]:
    placings = event.placings.select_related("entry")
    return [f"{each.rank}. {each.entry} ({each.points.normalize():f})" for each in placings]


def _only_in(these: Sequence[str], those: Sequence[str]) -> list[str]:
    others = set(those)
    return [line for line in these if line not in others]
