"""Keeping an organisation's directory: details, notes, bars, merges, and who an event's players are."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime

from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.people import create_guest
from accounts.actions.personal_data import close_account, delete_account, finish_deletion
from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from tournaments.actions.drops import drop_entry
from tournaments.actions.latecomers import undrop_entry
from tournaments.actions.profiles import (
    advance_directory,
    lock_directory,
    move_league_adjustments,
    move_player,
    new_profile,
    rename_profile,
)
from tournaments.actions.registration import NewEntry, Person, add_entries, check_name
from tournaments.audit import Change, record
from tournaments.locking import event_locked, event_locked_for, reload
from tournaments.models import Bar, Entry, Event, Merge, Player, Profile, ProfileNote
from tournaments.models.directory import MAX_NOTE_LENGTH
from tournaments.names import folded
from tournaments.queries.bars import refuse_if_barred
from tournaments.queries.directory import obstacle_to_merge
from tournaments.signals import merge_undone, profiles_merged
from web.errors import ActionRefusedError
from web.text import one_line

IDENTIFIED = Change(
    "player.identified",
    _("%(actor)s matched %(subject)s with the directory."),
    undone=_("%(actor)s counted %(subject)s as somebody new."),
    shows_values=False,
)
DESK, ORGANISER = Permission.MANAGE_ENTRIES, Permission.MANAGE_EVENT
Kind = ProfileNote.Kind


@contextmanager
def directory_locked_for(actor: User, permission: Permission, *profiles: Profile) -> Iterator[None]:
    """Check the permission, lock the directory and reload the profiles, which must still be current."""
    require(actor, permission, profiles[0].organisation)
    with transaction.atomic():
        lock_directory(profiles[0].organisation_id)
        for profile in profiles:
            reload(profile)
            if profile.merged_into_id or profile.is_closed:
                raise _stale()
        yield


def log_on(profile: Profile, actor: User | None, kind: ProfileNote.Kind, text: str = "") -> ProfileNote:
    return profile.notes.create(organisation_id=profile.organisation_id, actor=actor, kind=kind, text=text)


def add_profile(actor: User, organisation: Organisation, name: str, email: str = "") -> Profile:
    """Add somebody who has not played yet. Sent twice, it returns the same profile."""
    require(actor, DESK, organisation)
    profile = new_profile(organisation.pk, one_line(name), _checked(name, email))
    with transaction.atomic():
        lock_directory(organisation.pk)
        same = organisation.profiles.current().filter(folded_name=profile.folded_name, email=profile.email, user=None)
        profile = same.filter(players=None).first() or profile
        profile.save()
        return profile


def edit_profile(actor: User, profile: Profile, *, name: str | None = None, email: str | None = None) -> None:
    """None leaves a value as it is. Consent to get news was given for an address, and ends with it."""
    with directory_locked_for(actor, DESK, profile):
        name = profile.name if name is None else one_line(name)
        email = _checked(name, profile.email if email is None else email)
        if email != profile.email and profile.user_id:
            raise ActionRefusedError(gettext("Only its owner changes an account’s address."), "has_account")
        if (name, email) != (profile.name, profile.email):
            log_on(profile, actor, Kind.EDITED, f"{profile} → {name}" if name != profile.name else "")
        if email != profile.email:
            profile.email, profile.subscribed_at = email, None
            profile.save(update_fields=["email", "subscribed_at"])
        if name != profile.name:
            rename_profile(profile, name)


def erase_profile(actor: User, profile: Profile, *, seen_entries: int | None = None) -> None:
    """Erase somebody who has no account, for good. Their results stay under a made-up name.

    Their entries are handed to a new guest, who is deleted as any account is, so that each app erases its own part.
    """
    with directory_locked_for(actor, ORGANISER, profile):
        if profile.user_id:
            raise ActionRefusedError(gettext("Only its owner deletes an account."), "has_account")
        if seen_entries not in (None, profile.players.count()):
            raise _stale()
        guests = list(User.objects.filter(email=None, players__profile=profile).distinct())
        profile.user = stand_in = create_guest(profile.name)
        profile.save(update_fields=["user"])
        profile.players.update(is_matched_by_name=False)
        profile.players.exclude(entry__status=Entry.Status.WITHDRAWN).update(user=stand_in)
        close_account(stand_in)
    finish_deletion(stand_in)
    for guest in User.objects.filter(pk__in=[each.pk for each in guests], players=None):
        delete_account(guest)


def add_note(actor: User, profile: Profile, text: str) -> ProfileNote:
    """Sent twice in a row, it is kept once."""
    text = text.replace("\r\n", "\n").strip()
    with directory_locked_for(actor, DESK, profile):
        if not 0 < len(text) <= MAX_NOTE_LENGTH:
            why = gettext("A note has 1 to %(limit)s characters.")
            raise ActionRefusedError(why % {"limit": MAX_NOTE_LENGTH}, "bad_text")
        last = profile.notes.first()
        is_repeat = last and (last.kind, last.text, last.actor_id) == (Kind.NOTE, text, actor.pk)
        return last if last and is_repeat else log_on(profile, actor, Kind.NOTE, text)


def remove_note(actor: User, note: ProfileNote) -> None:
    require(actor, DESK, note.organisation)
    if note.kind != Kind.NOTE:
        raise ActionRefusedError(gettext("Only a note can be removed."), "not_a_note")
    note.delete()


def bar_profile(actor: User, profile: Profile, reason: str, ends_at: datetime | None = None) -> None:
    """Bar somebody, and withdraw them from the events that have not started. A team is left for staff to decide."""
    with directory_locked_for(actor, ORGANISER, profile):
        if ends_at and ends_at <= timezone.now():
            raise ActionRefusedError(gettext("A bar must end in the future."), "bad_date")
        Bar.objects.filter(profile__in=profile.family).delete()
        bar = Bar(profile=profile, reason=one_line(reason), ends_at=ends_at)
        bar.full_clean()
        bar.save()
        log_on(profile, actor, Kind.BARRED)
    # After the directory's lock is released, since an event's comes before it.
    upcoming = Entry.objects.expected().filter(
        players__profile=profile, event__status=Event.Status.REGISTRATION, event__team_size=1
    )
    upcoming = upcoming.filter(Q(event__starts_at__lt=ends_at) if ends_at else Q())
    for entry in upcoming.select_related("event"):
        with suppress(ActionRefusedError), event_locked(entry.event):
            if not entry.event.has_started:
                drop_entry(actor, entry)


def lift_bar(actor: User, profile: Profile) -> None:
    with directory_locked_for(actor, ORGANISER, profile):
        if Bar.objects.filter(profile__in=profile.family).delete()[0]:
            log_on(profile, actor, Kind.BAR_LIFTED)


def merge_profiles(actor: User, source: Profile, target: Profile) -> Profile:
    """Make two profiles one, and return it: `target`, unless only `source` has an account.

    The other becomes its alias. It keeps its notes, bar and consent, which are read as the person's from now on.
    """
    with directory_locked_for(actor, ORGANISER, source, target):
        if obstacle := obstacle_to_merge(source, target):
            raise ActionRefusedError(obstacle, "bad_merge")
        if source.user_id:
            source, target = target, source
        guessed = dict(source.players.values_list("pk", "is_matched_by_name"))
        merge = Merge.objects.create(
            source=source,
            target=target,
            player_ids=list(guessed),
            guessed_ids=[pk for pk, is_guessed in guessed.items() if is_guessed],
            alias_ids=list(source.aliases.values_list("pk", flat=True)),
        )
        source.players.update(profile=target, is_matched_by_name=False)
        source.family.update(merged_into=target)
        source.merged_into = target
        advance_directory(target.organisation_id)
        profiles_merged.send(Merge, merge=merge, actor=actor)
        log_on(target, actor, Kind.MERGED, source.name)
        return target


def undo_merge(actor: User, source: Profile) -> None:
    """Give a merged profile back what it had, and the players who have entered under its name since."""
    require(actor, ORGANISER, source.organisation)
    with transaction.atomic():
        lock_directory(source.organisation_id)
        merge = Merge.objects.filter(source=source, source__is_closed=False).select_related("source", "target").first()
        if merge is None:
            raise _stale()
        target = merge.target
        if target.merged_into_id:
            why = gettext("%(name)s was merged again since. Undo that merge first.")
            raise ActionRefusedError(why % {"name": target}, "merged_again")
        Profile.objects.filter(pk__in=merge.alias_ids).update(merged_into=source)
        Profile.objects.filter(pk=source.pk).update(merged_into=None)
        source.merged_into = merge.source.merged_into = None
        names = {each.folded_name for each in source.family} - {each.folded_name for each in target.family}
        players = target.players.filter(user__email=None)
        by_name = players.filter(Q(is_matched_by_name=True) | Q(entry__registered_at__gte=merge.at))
        back = list(players.filter(pk__in=merge.player_ids).values_list("pk", flat=True))
        back += [player.pk for player in by_name if folded(player.name) in names]
        Player.objects.filter(pk__in=back).update(profile=source)
        move_league_adjustments(target, back, since=merge.at)
        source.players.filter(pk__in=merge.guessed_ids).update(is_matched_by_name=True)
        advance_directory(source.organisation_id)
        merge_undone.send(Merge, merge=merge, actor=actor)
        merge.delete()
        log_on(target, actor, Kind.UNMERGED, source.name)


def tell_apart(actor: User, one: Profile, other: Profile) -> None:
    """Record that two profiles are different people, so that they are no longer proposed for merging."""
    with directory_locked_for(actor, DESK, one, other):
        if one == other or one.organisation_id != other.organisation_id:
            raise ActionRefusedError(gettext("Choose another player of the directory."), "bad_merge")
        one.distinct_from.add(other)


def identify_player(actor: User, player: Player, profile: Profile | None, *, seen_profile: int | None = None) -> None:
    """Say who one player is: their present profile, another, or with None somebody new. Their prize credit follows.

    Choosing another profile is for the organisation's own staff, who alone read its directory.
    """
    event = player.event
    with event_locked_for(actor, DESK, event):
        lock_directory(event.organisation_id)
        reload(player)
        before = player.profile
        if seen_profile not in (None, player.profile_id) or (before and before.is_closed):
            raise _stale()
        is_known = before and (player.is_matched_by_name or before.user_id or before.players.count() > 1)
        if profile is None and before and not is_known and before.folded_name == folded(player.name):
            return
        if profile and profile == before:
            confirm_players(actor, event, {player.pk: profile.pk})
            player.is_matched_by_name = False
            return
        if player.user and not player.user.is_guest:
            why = gettext("%(name)s plays with an account. Unlink it, or merge the two in the directory.")
            raise ActionRefusedError(why % {"name": player}, "has_account")
        if profile:
            require(actor, DESK, event.organisation)
        move_player(player, profile or new_profile(event.organisation_id, player.name, player.email))
        if profile:
            refuse_if_barred(actor, event, [player])
        elif before and player.profile and Profile.objects.filter(pk=before.pk).exists():
            player.profile.distinct_from.add(before)
        record(event, actor, IDENTIFIED, player.entry, after={"known": profile is not None})


def confirm_players(actor: User, event: Event, seen_profiles: Mapping[int, int]) -> int:
    """Confirm matches by name: each player's id, with the profile that staff saw. Returns how many were confirmed."""
    with event_locked_for(actor, DESK, event):
        lock_directory(event.organisation_id)
        players = list(event.players.filter(pk__in=seen_profiles, is_matched_by_name=True))
        if any(player.profile_id != seen_profiles[player.pk] for player in players):
            raise _stale()
        if players:
            event.players.filter(pk__in=seen_profiles).update(is_matched_by_name=False)
            record(event, actor, IDENTIFIED, ", ".join(each.name for each in players[:10]), after={"known": True})
        return len(players)


def add_known_player(actor: User, event: Event, profile: Profile) -> Entry:
    """Register somebody from the directory or, with an unsaved profile, somebody new whatever their name."""
    require(actor, DESK, event.organisation)
    with event_locked(event):
        same = Q(profile=profile) if profile.pk else Q(pk=0)
        if earlier := event.players.filter(same | Q(user=profile.user_id or 0)).select_related("entry").first():
            if earlier.entry.status != Entry.Status.WITHDRAWN:
                why = gettext("%(name)s is already in this event.")
                raise ActionRefusedError(why % {"name": earlier}, "same_person")
            undrop_entry(actor, earlier.entry)
            return earlier.entry
        return add_entries(actor, event, entries_for([profile]))[0]


def entries_for(profiles: Sequence[Profile]) -> list[NewEntry]:
    """Prepare entries for people whom the desk picked. One who kept their real name private last time does again."""
    played = Player.objects.filter(profile__in=[each.pk for each in profiles if each.pk]).order_by("pk")
    last = {profile: names for profile, *names in played.values_list("profile", "name", "real_name")}
    entries = []
    for each in profiles:
        name, real_name = last[each.pk] if each.pk in last and last[each.pk][1] else (each.name, "")
        person = Person(name, each.email, each.user, real_name=real_name, profile=each)
        entries.append(NewEntry([person], is_present=True))
    return entries


def _checked(name: str, email: str) -> str:
    check_name(one_line(name))
    if email := email.strip().lower():
        validate_email(email)
    return email


def _stale() -> ActionRefusedError:
    return ActionRefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
