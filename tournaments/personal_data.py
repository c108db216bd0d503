"""Exporting a person's entries and results, and erasing their name wherever an event copied it."""

import json
import re
import time
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.personal_data import hooks
from accounts.links import new_token
from accounts.models import Membership, User
from accounts.personal_data import addresses_of, owned_alone
from notifications.models import Delivery, OutboxMessage
from notifications.personal_data import forget_mail_to
from notifications.webhooks import plain
from tournaments.actions.drops import drop_entry
from tournaments.actions.profiles import advance_directory, lock_directory, move_player, new_profile
from tournaments.actions.questions import forget_details
from tournaments.actions.registration import rename_entry
from tournaments.actions.rounds import rename_in_snapshots
from tournaments.audit import Change, record
from tournaments.locking import event_locked
from tournaments.models import (
    Bar,
    Event,
    EventRole,
    LeagueAdjustment,
    LogEntry,
    Mailing,
    Placing,
    Player,
    Profile,
    ProfileNote,
    Result,
    WeekendRole,
)
from tournaments.names import MAX_NAME_LENGTH, folded
from tournaments.queries.history import players_of
from tournaments.queries.rounds import matches_of

HANDLED = frozenset(
    f"tournaments.{field}"
    for field in (
        "EntryClaim.user",
        "EventRole.user",
        "WeekendRole.user",
        "Player.user",
        "LeagueAdjustment.made_by",
        "LeagueAdjustment.taken_back_by",
        "LogEntry.actor",
        "Profile.user",
        "ProfileNote.actor",
        "Mailing.actor",
    )
)
ERASED = Change("player.erased", _("The player now called %(subject)s deleted their account."), for_everyone=True)


class Renaming:
    """Replaces one person's names by an alias, in one event. It reads the names before any of them is changed."""

    def __init__(self, event: Event, user: User, alias: str) -> None:
        self.event, self.user, self.alias = event, user, alias
        self.player = players_to_erase(user, alias).filter(event=event).select_related("entry").first()
        self.names = {user.name, *event.log.filter(actor=user).values_list("actor_name", flat=True)} - {""}
        own = self.player.pk if self.player else 0
        others = event.players.exclude(pk=own)
        self._others = {entry.label for entry in event.entries.exclude(players=own)}
        self._others.update(others.values_list("name", flat=True))
        by_others = event.log.filter(actor__email__isnull=False).exclude(actor=user)
        self._others.update(by_others.order_by().values_list("actor_name", flat=True).distinct())
        self._cards: set[str] = set()
        if self.player:
            self._add_names_of(self.player)
        self._others -= {self.player.entry.label} if self.player else set()

    def replace(self, value: Any) -> Any:
        """Replace the names in a text, or in each text of a JSON value."""
        if isinstance(value, str):
            return self._pattern.sub(self._replacement, value)
        if isinstance(value, dict):
            return {key: self.replace(each) for key, each in value.items()}
        return [self.replace(each) for each in value] if isinstance(value, list) else value

    def replace_in(self, rows: QuerySet[Any], *fields: str) -> None:
        limits = {name: getattr(rows.model._meta.get_field(name), "max_length", None) for name in fields}
        for pk, *values in rows.values_list("pk", *fields):
            pairs = ((name, old, self.replace(old)) for name, old in zip(fields, values, strict=True))
            if changed := {
                name: new[: limits[name]] if limits[name] else new for name, old, new in pairs if new != old
            }:
                rows.model.objects.filter(pk=pk).update(**changed)

    def also_as(self, spellings: Iterable[str]) -> None:
        self.names.update(spellings)
        vars(self).pop("_pattern", None)

    def keep(self, card_names: Iterable[str]) -> None:
        """Leave these alone although they contain a name: “Karn, the Great Creator” stays when Karn leaves."""
        self._cards.update(card_names)
        vars(self).pop("_pattern", None)

    def _replacement(self, found: re.Match[str]) -> str:
        words = found[0]
        if found.lastgroup == "longer" or words in self._others:
            return words
        # “will” and “pierre” are ordinary words, and a changed sentence would tell who the alias is.
        is_ordinary_word = words.islower() and words.isalpha() and words not in self.names
        return words if is_ordinary_word else self.alias

    def _add_names_of(self, player: Player) -> None:
        """Add a player's names, with those that staff have corrected since."""
        self.names.update([player.name, player.entry.label] if self.event.team_size == 1 else [player.name])
        self.names.update([player.real_name] if player.real_name else [])
        edits = self.event.log.filter(change__in=["entry.edited", "player.edited"], after__has_key="name")
        for before, after in edits.values_list("before", "after"):
            if before and after and after["name"] in self.names:
                self.names.add(before["name"])

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Matches the person's names and, first, the longer names of people and cards that contain one."""
        own = {name.casefold() for name in self.names}
        kept = {each for each in self._others | self._cards if each.casefold() not in own}
        longer = {each for each in kept if any(name in each.casefold() for name in own)}
        return re.compile(rf"(?<!\w)(?:(?P<longer>{_any_of(longer)})|{_any_of(self.names)})(?!\w)", re.IGNORECASE)


def _any_of(names: set[str]) -> str:
    """A pattern that tries the longest name first, and matches nothing if there is none."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"


def export(user: User) -> dict[str, Any]:
    done = LogEntry.objects.filter(actor=user).order_by("id")
    return {
        "entries": [_entry_of(player) for player in players_of(user).select_related("event", "entry").order_by("pk")],
        "directories": [_profile_of(each) for each in profiles_of(user).select_related("organisation").order_by("pk")],
        "claims": list(user.claims.values("player__event__name", "player__name", "is_refused")),
        "event_roles": list(user.eventrole_set.values("event__name", "role", "created_at")),
        "weekend_roles": list(user.weekendrole_set.values("weekend__name", "role", "created_at")),
        "league_adjustments": list(
            LeagueAdjustment.objects.filter(profile__in=profiles_of(user)).values(
                "league__name", "points", "reason", "created_at", "taken_back_at"
            )
        ),
        # Without the details, which are about other people.
        "actions": list(done.values("event__name", "at", "change")),
    }


def obstacles(user: User) -> list[str]:
    unfinished = [Event.Status.REGISTRATION, Event.Status.RUNNING]
    reason = gettext("%(event)s would be left without an owner. Finish or cancel it first.")
    return [
        reason % {"event": each}
        for each in Event.objects.filter(organisation__in=owned_alone(user), status__in=unfinished)
    ]


def erase(user: User, alias: str) -> None:
    EventRole.objects.filter(invited_email__in=addresses_of(user)).delete()
    EventRole.objects.filter(event__organisation__in=owned_alone(user), user=None).delete()
    WeekendRole.objects.filter(Q(user=user) | Q(invited_email__in=addresses_of(user))).delete()
    WeekendRole.objects.filter(weekend__organisation__in=owned_alone(user), user=None).delete()
    _erase_profiles(user, alias)


def profiles_of(user: User) -> QuerySet[Profile]:
    """The person's profiles, with those merged into them. A guest's are those that were made for them alone."""
    own = user.profiles.all()
    if user.is_guest and not own.exists():
        own = Profile.objects.filter(user=None, players__in=user.players.filter(is_matched_by_name=False))
        own = own.exclude(pk__in=Player.objects.filter(profile__in=own).exclude(user=user).values("profile"))
    return Profile.objects.filter(Q(pk__in=own) | Q(merged_into__in=own))


def players_to_erase(user: User, alias: str) -> QuerySet[Player]:
    return players_of(user).exclude(user=None, name=alias)


def _profile_of(profile: Profile) -> dict[str, Any]:
    return {
        "organisation": profile.organisation.name,
        **{name: getattr(profile, name) for name in ("name", "email", "subscribed_at", "has_unsubscribed")},
        "notes": list(profile.notes.order_by("id").values("at", "kind", "text")),
        "bars": list(Bar.objects.filter(profile=profile).values("created_at", "ends_at", "reason")),
    }


def _erase_profiles(user: User, alias: str) -> None:
    """Close the person's profiles, and take their names out of what their organisations wrote about others."""
    profiles = profiles_of(user)
    organisations = {*profiles.values_list("organisation", flat=True)}
    organisations.update(ProfileNote.objects.filter(actor=user).values_list("organisation", flat=True))
    organisations.update(Mailing.objects.filter(actor=user).values_list("organisation", flat=True))
    for organisation in sorted(organisations):
        lock_directory(organisation)
        advance_directory(organisation)
    names = {user.name, *profiles.values_list("name", flat=True)} - {"", alias}
    ProfileNote.objects.filter(profile__in=profiles).delete()
    Bar.objects.filter(profile__in=profiles).delete()
    forget_mail_to([email for email in profiles.values_list("email", flat=True) if email])
    # An entry that only a name tied to the account may be somebody else's, and keeps that name.
    for player in Player.objects.filter(profile__user=user, is_matched_by_name=True):
        move_player(player, new_profile(player.event.organisation_id, player.name, player.email))
    profiles.update(name=alias, folded_name=folded(alias), email="", is_closed=True, subscribed_at=None)
    pattern = re.compile(rf"(?<!\w)(?:{_any_of(names)})(?!\w)")
    for rows, fields in (
        (ProfileNote.objects.filter(organisation__in=organisations), ["text"]),
        (Bar.objects.filter(profile__organisation__in=organisations), ["reason"]),
        (LeagueAdjustment.objects.filter(league__organisation__in=organisations), ["reason"]),
        (Mailing.objects.filter(organisation__in=organisations), ["subject", "body"]),
    ):
        for name in fields:
            limit = getattr(rows.model._meta.get_field(name), "max_length", None)
            for pk, text in rows.values_list("pk", name):
                if pattern.search(text):
                    rows.filter(pk=pk).update(**{name: pattern.sub(alias, text)[:limit]})


def erasure_steps(user: User, alias: str) -> list[Callable[[], None]]:
    """One transaction for each event that the person played or worked at."""
    concerned = (
        Q(pk__in=players_to_erase(user, alias).values("event"))
        | Q(pk__in=LogEntry.objects.filter(actor=user).values("event"))
        | Q(pk__in=EventRole.objects.filter(user=user).values("event"))
        | Q(organisation__in=Membership.objects.filter(user=user).values("organisation"), status=Event.Status.RUNNING)
        | Q(weekend__in=WeekendRole.objects.filter(user=user).values("weekend"), status=Event.Status.RUNNING)
    )
    return [partial(_erase_from, event, user, alias) for event in Event.objects.filter(concerned).reverse()]


def _erase_from(event: Event, user: User, alias: str) -> None:
    started = time.monotonic()
    with event_locked(event):
        # Once for each of their entries: a withdrawn double may have been merged into their profile.
        for _entry in range(players_to_erase(user, alias).filter(event=event).count() or 1):
            renaming = Renaming(event, user, alias)
            for card_names in hooks("card_names"):
                renaming.keep(card_names(renaming))
            for erase_in in hooks("erase_in_event"):
                erase_in(renaming)
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # SQLite's writers do not queue, they poll: without a gap, none would get the lock before the last event.
        time.sleep((time.monotonic() - started) / 2)


def erase_in_event(renaming: Renaming) -> None:
    """Afterwards nothing in the event leads to the account, so an interrupted deletion does not come back here."""
    event, user = renaming.event, renaming.user
    if player := renaming.player:
        player.entry.event = event
        is_expected = event.entries.expected().filter(players__user=user, players=player).exists()
        if event.team_size == 1 and not event.is_over and is_expected:
            drop_entry(user, player.entry)
        _rename_player(renaming, player)
        _forget_guests(renaming)
    event.staff.filter(user=user).delete()
    event.log.filter(actor=user).update(actor=None, actor_name=renaming.alias)
    renaming.replace_in(event.log.all(), "actor_name", "subject", "before", "after", "reason")
    renaming.replace_in(event.adjustments.all(), "reason")
    renaming.replace_in(event.announcements.all(), "text")
    renaming.replace_in(Result.objects.filter(match__round__event=event).exclude(reason=""), "reason")
    _rewrite_messages(renaming)
    record(event, None, ERASED, renaming.alias)


def _entry_of(player: Player) -> dict[str, Any]:
    entry, event = player.entry, player.event
    return {
        "event": event.name,
        "starts_at": event.starts_at,
        "player": {name: getattr(player, name) for name in ("name", "real_name", "email", "wants_mail")},
        "answers": list(player.answers.values("wording", "value", "given_at", "by_staff")),
        **{
            name: getattr(entry, name)
            for name in ("name", "club", "status", "registered_at", "checked_in_at", "is_paid")
        },
        "placing": Placing.objects.filter(entry=entry).values("rank", "points").first(),
        "adjustments": list(entry.adjustments.values("points", "reason", "created_at", "taken_back_at")),
        "matches": [
            {
                "round": match.round.number,
                "table": match.table,
                "seats": [each.label for each in match.entries],
                "result": match.result and match.result.score.describe(match.entries),
            }
            for match in matches_of(entry)
        ],
    }


def _rename_player(renaming: Renaming, player: Player) -> None:
    event, entry = renaming.event, player.entry
    forget_mail_to([player.email] if player.email else [])
    if player.profile and not player.profile.is_closed:
        # A guest leaves the profile that they shared with others of their name.
        named = {"name": renaming.alias, "folded_name": folded(renaming.alias), "is_closed": True}
        closed = event.organisation.profiles.filter(merged_into=None, **named).first()
        player.user = None
        move_player(player, closed or event.organisation.profiles.create(**named))
    event.players.filter(pk=player.pk).update(user=None, name=renaming.alias, email="", link_salt=new_token())
    forget_details(event.players.filter(pk=player.pk))
    name = renaming.alias if event.team_size == 1 else renaming.replace(entry.name)[:MAX_NAME_LENGTH]
    if name == entry.name:
        return
    rename_entry(entry, name)
    entry.club = "" if event.team_size == 1 else entry.club
    entry.save(update_fields=["club"])
    rename_in_snapshots(entry)


def _forget_guests(renaming: Renaming) -> None:
    """The guests that the person was before they took an account, which hold nothing but their name."""
    guests = User.objects.filter(email=None, players=None, name__in=renaming.names)
    guests.filter(pk__in=renaming.event.log.values("actor")).delete()


def _rewrite_messages(renaming: Renaming) -> None:
    """Replace a name in the messages that wait to be sent to other people, and in the webhooks' log."""
    event = renaming.event
    for message in OutboxMessage.objects.filter(payload__icontains=event.slug):
        if event.slug in json.dumps(message.payload):
            # A push keeps its words one level down.
            worded = message.payload.get("shown", message.payload)
            words = {key: worded[key] for key in worded.keys() & {"subject", "title", "body"}}
            if (renamed := renaming.replace(words)) != words:
                worded.update(renamed)
                OutboxMessage.objects.filter(pk=message.pk).update(payload=message.payload)
    renaming.also_as([plain(name) for name in renaming.names])
    for delivery in Delivery.objects.filter(webhook__organisation=event.organisation_id):
        body = json.loads(delivery.body)
        if (rewritten := _renamed_delivery(renaming, body)) != body:
            delivery.body = json.dumps(rewritten)
            delivery.save(update_fields=["body"])


def _renamed_delivery(renaming: Renaming, value: Any, key: str = "") -> Any:
    """Replace a name in a webhook's message.

    Only people's words, in this event: somebody may be called Round or Win, or have a namesake elsewhere.
    """
    if isinstance(value, list):
        return [_renamed_delivery(renaming, each, key) for each in value]
    if not isinstance(value, dict):
        return renaming.replace(value) if key in ("name", "text", "content") else value
    if key == "data" and value.get("event", {}).get("slug") != renaming.event.slug:
        return value
    return {name: _renamed_delivery(renaming, each, name) for name, each in value.items()}
