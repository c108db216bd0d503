"""An organisation's directory: who comes, who may be in it twice, and whom the desk may mean."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.models import Organisation
from engine.folding import fold
from tournaments.exports import Cell
from tournaments.models import Entry, Event, Player, Profile, ProfileNote
from tournaments.queries.bars import bars_of
from tournaments.queries.profiles import MOST_CANDIDATES, name_index

MOST_REGULARS, EVENTS_READ = 80, 20
FILTERS = ("news", "barred")
ORDERS = {
    "name": [],
    "events": [F("event_count").desc()],
    "latest": [F("last_seen").desc(nulls_last=True)],
}
STARTED = (Event.Status.RUNNING, Event.Status.FINISHED)

Amounts = dict[str, dict[int, Decimal]]
"""By heading, then by profile."""
AMOUNT_COLUMNS: list[Callable[[Organisation], Amounts]] = []
"""Columns that higher apps add to the directory and its export."""

_PLAYED = Q(
    players__event__status__in=STARTED,
    players__entry__status__in=[Entry.Status.ACTIVE, Entry.Status.DROPPED, Entry.Status.DISQUALIFIED],
)


def directory_of(organisation: Organisation) -> QuerySet[Profile]:
    """Return the current profiles, with their attendance, and whether each `is_barred` and `gets_news`."""
    subscribed = organisation.profiles.exclude(subscribed_at=None).values(person=Coalesce("merged_into", "pk"))
    profiles = organisation.profiles.current().annotate(
        event_count=Count("players__event", filter=_PLAYED, distinct=True),
        first_seen=Min("players__event__starts_on", filter=_PLAYED),
        last_seen=Max("players__event__starts_on", filter=_PLAYED),
        is_barred=Q(pk__in=bars_of(organisation.pk).values("person")),  # type: ignore[misc]
        gets_news=Q(pk__in=subscribed),
    )
    return profiles.select_related("user").order_by("folded_name", "pk")


def find_profiles(organisation: Organisation, words: str = "", show: str = "", order: str = "") -> QuerySet[Profile]:
    """Search by any of a person's names, in any order of words, or by their exact email."""
    profiles = directory_of(organisation)
    for word in words.replace(",", " ").split()[:5]:
        named = Q(folded_name__contains=fold(word)) | Q(email=word.lower()) | Q(user__email=word.lower())
        private = Player.objects.filter(event__organisation=organisation, real_name__icontains=word)
        named |= Q(pk__in=private.values("profile"))
        profiles = profiles.filter(pk__in=organisation.profiles.filter(named).values(id_=Coalesce("merged_into", "pk")))
    if show in FILTERS:
        profiles = profiles.filter(**{"is_barred" if show == "barred" else "gets_news": True})
    return profiles.order_by(*ORDERS.get(order, []), "folded_name", "pk")


def amounts_of(organisation: Organisation) -> Amounts:
    return {heading: values for read in AMOUNT_COLUMNS for heading, values in read(organisation).items()}


def notes_on(profile: Profile) -> QuerySet[ProfileNote]:
    return ProfileNote.objects.filter(profile__in=profile.family).select_related("actor")


def directory_rows(organisation: Organisation) -> list[list[Cell]]:
    """The directory as a sheet. It says who is barred, but not why."""
    aliases, notes, addresses = defaultdict(list), defaultdict(list), dict[int | None, str]()
    for alias in organisation.profiles.exclude(merged_into=None):
        aliases[alias.merged_into_id].append(alias.name)
        addresses[alias.merged_into_id] = alias.email or addresses.get(alias.merged_into_id, "")
    written = organisation.profile_notes.filter(kind=ProfileNote.Kind.NOTE).order_by("id")
    for person, text in written.values_list(Coalesce("profile__merged_into", "profile"), "text"):
        notes[person].append(text)
    amounts, yes = amounts_of(organisation), {True: _("Yes"), False: _("No")}
    headings = [_("Name"), _("Other names"), _("Email"), _("Account"), _("Events"), _("First event"), _("Last event")]
    rows: list[list[Cell]] = [[*headings, _("Gets news"), _("Barred"), *amounts, _("Notes")]]
    for each in directory_of(organisation):
        known = vars(each)
        rows.append(
            [
                each.name,
                ", ".join(aliases[each.pk]),
                each.address or addresses.get(each.pk, ""),
                yes[each.user is not None],
                known["event_count"],
                *(known[name] and known[name].isoformat() for name in ("first_seen", "last_seen")),
                *(yes[known[name]] for name in ("gets_news", "is_barred")),
                *(values.get(each.pk) for values in amounts.values()),
                "\n".join(notes[each.pk]),
            ]
        )
    return rows


def _present() -> QuerySet[Player]:
    return Player.objects.exclude(entry__status=Entry.Status.WITHDRAWN)


def obstacle_to_merge(one: Profile, other: Profile) -> str:
    """Say why two profiles cannot be one person, or nothing."""
    words: dict[str, object] = {"one": one, "other": other}
    if one == other or one.organisation_id != other.organisation_id:
        return _("Choose another player of the directory.")
    if one.user_id and other.user_id:
        return _("%(one)s and %(other)s have different accounts, so they cannot be merged.") % words
    theirs = _present().filter(profile=other).values("event")
    if both := _present().filter(profile=one, event__in=theirs).first():
        why = _("%(one)s and %(other)s are both in %(event)s, so they cannot be merged.")
        return why % (words | {"event": both.event})
    return ""


def likely_duplicates(organisation: Organisation, of: Profile | None = None) -> list[tuple[Profile, Profile]]:
    """List the pairs of like names that could be merged and that staff have not told apart. The same names lead."""
    index, pairs = name_index(organisation.pk), {}
    for profile in index.profiles:
        person = profile.merged_into or profile
        for other in index.alike(profile.name) if of in (None, person) else []:
            if other != person and not (other.user_id and person.user_id):
                first, second = sorted((person, other), key=lambda each: each.pk)
                pairs[first.pk, second.pk] = (first, second)
    apart = Profile.distinct_from.through.objects.filter(from_profile__organisation=organisation)
    ends = [Coalesce(f"{end}__merged_into", end) for end in ("from_profile", "to_profile")]
    told_apart = set(apart.values_list(*ends))
    events = defaultdict(set)
    concerned = _present().filter(profile__in={pk for pair in pairs for pk in pair} | {0})
    for person_id, event in concerned.order_by().values_list("profile", "event"):
        events[person_id].add(event)
    found = [pair for ids, pair in pairs.items() if ids not in told_apart and events[ids[0]].isdisjoint(events[ids[1]])]
    return sorted(found, key=lambda pair: (pair[0].folded_name != pair[1].folded_name, pair[0].folded_name))


def described(organisation: Organisation, profiles: Collection[Profile]) -> dict[int, Profile]:
    """Read these profiles again by id, with what `directory_of` adds."""
    return {each.pk: each for each in directory_of(organisation).filter(pk__in=[0, *(each.pk for each in profiles)])}


def known_players(event: Event, words: str) -> list[Profile]:
    """List the people whom the desk's search may mean and who are not in the event, the most assiduous first."""
    found = find_profiles(event.organisation, words, order="events")
    return list(found.exclude(Exists(_present().filter(event=event, profile=OuterRef("pk"))))[:MOST_CANDIDATES])


def regulars_missing_from(event: Event) -> dict[str, Profile]:
    """Return those seen most at the organisation's last events, by name. Namesakes get their profile's number."""
    own = Event.objects.filter(organisation=event.organisation_id, team_size=1, status__in=STARTED)
    recent = list(own.reverse().values_list("pk", flat=True)[:EVENTS_READ])
    if not recent:
        return {}
    seen = event.organisation.profiles.current().filter(_PLAYED, players__event__in=recent)
    seen = seen.exclude(Exists(event.players.filter(profile=OuterRef("pk"))))
    seen = seen.exclude(pk__in=bars_of(event.organisation_id).values("person"))  # type: ignore[misc]
    often = seen.annotate(times=Count("players"), last=Max("players__event__starts_at")).order_by("-times", "-last")
    regulars = sorted(often.select_related("user")[:MOST_REGULARS], key=lambda each: (each.folded_name, each.pk))
    namesakes = Counter(each.folded_name for each in regulars)
    return {each.name if namesakes[each.folded_name] == 1 else f"{each} #{each.pk}": each for each in regulars}


@dataclass(frozen=True)
class Doubt:
    player: Player
    matched: Profile | None
    """The profile that the name alone found."""
    others: list[Profile]
    """Other people of a like name, who are not in the event."""


def doubts_in(event: Event) -> list[Doubt]:
    """List the players who were matched by name alone, and the newcomers who may be somebody known."""
    players = list(
        _present().filter(event=event).select_related("entry", "profile", "user").order_by("entry__folded_name")
    )
    elsewhere = Player.objects.filter(profile__in=event.players.values("profile")).exclude(event=event)
    returning = set(elsewhere.order_by().values_list("profile", flat=True).distinct())
    apart = Profile.distinct_from.through.objects.filter(from_profile__in=event.players.values("profile"))
    told_apart = set(apart.values_list("from_profile", "to_profile"))
    index, here = name_index(event.organisation_id), {player.profile_id for player in players}
    found = []
    for player in players:
        if (own := player.profile) and not own.is_closed and (player.is_matched_by_name or own.pk not in returning):
            others = [
                other
                for other in index.alike(player.name)
                if other.pk not in here and (own.pk, other.pk) not in told_apart and not (own.user_id and other.user_id)
            ]
            if player.is_matched_by_name or others:
                found.append((player, own, others[:MOST_CANDIDATES]))
    full = described(event.organisation, [each for _player, own, others in found for each in (own, *others)])
    return [
        Doubt(
            player,
            full.get(own.pk) if player.is_matched_by_name else None,
            [full[each.pk] for each in others if each.pk in full],
        )
        for player, own, others in found
    ]
