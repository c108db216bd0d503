"""Keeping every player linked to a profile. Callers hold the event's lock and have checked who may.

An account has its own profile. Anybody else lands on the one profile of their name, marked as matched by name until
staff confirm it. Taking over an entry moves that entry alone, so a name never opens another's credit or history.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from django.db import transaction
from django.db.models import ProtectedError, QuerySet, RestrictedError
from django.utils.translation import gettext as _

from tournaments.models import Directory, Entry, Event, LeagueAdjustment, Player, Profile
from tournaments.names import folded
from tournaments.queries.bars import refuse_if_barred
from tournaments.queries.profiles import NameIndex
from tournaments.signals import player_moved, player_replaced
from web.errors import ActionRefusedError


def lock_directory(organisation_id: int) -> None:
    Directory.objects.select_for_update(no_key=True).get_or_create(organisation_id=organisation_id)


def advance_directory(organisation_id: int) -> None:
    """Random, as an event's version is, so that a restored backup cannot meet a cached table."""
    Directory.objects.filter(organisation=organisation_id).update(version=secrets.randbits(62))


def new_profile(organisation_id: int, name: str, email: str = "") -> Profile:
    """Return an unsaved profile. Given to `assign_profiles`, it stands for somebody who was never here."""
    return Profile(organisation_id=organisation_id, name=name, folded_name=folded(name), email=email.lower())


def assign_profiles(event: Event, players: Sequence[Player]) -> None:
    """Set the players' profiles in a few queries, and create those that are missing. It does not save the players.

    A player without an account keeps a profile that staff chose.
    """
    lock_directory(event.organisation_id)
    profiles = Profile.objects.filter(organisation=event.organisation_id)
    accounts = {player.user_id: player.user for player in players if player.user and not player.user.is_guest}
    of_accounts = {each.user_id: each for each in profiles.filter(user__in=accounts)}
    chosen = [player for player in players if player.profile and player.user_id not in accounts]
    by_name = [player for player in players if not player.profile and player.user_id not in accounts]
    names = {folded(each.name) for each in by_name}
    named = list(profiles.filter(folded_name__in=names, is_closed=False).select_related("merged_into"))

    _reload_chosen(profiles, chosen)
    possible = {each.merged_into_id or each.pk for each in [*named, *of_accounts.values()]}
    possible.update(player.profile_id for player in chosen if player.profile_id)
    present = event.players.filter(profile__in=possible).exclude(entry__status=Entry.Status.WITHDRAWN)
    others = {each.profile_id: each for each in present.exclude(pk__in=[each.pk for each in players if each.pk])}
    taken = {pk for pk in others if pk}

    for player in players:
        if account := accounts.get(player.user_id):
            player.profile = of_accounts.get(account.pk) or new_profile(event.organisation_id, account.name)
            player.profile.user, player.is_matched_by_name = account, False
            if player.profile.pk and (other := others.get(player.profile.pk)):
                move_player(other, new_profile(event.organisation_id, other.name, other.email))
            taken.add(player.profile.pk)
    for player in chosen:
        if player.profile_id and player.profile_id in taken:
            raise ActionRefusedError(_("%(name)s is already in this event.") % {"name": player.profile}, "same_person")
        taken.add(player.profile_id or 0)
    index = NameIndex(named)
    for player in by_name:
        email = player.email.lower()
        match = index.match(player.name, email, taken=taken)
        player.profile = match or new_profile(event.organisation_id, player.name, email)
        player.is_matched_by_name = bool(match and not (email and match.email == email))
        taken.add(player.profile.pk)
    Profile.objects.bulk_create(player.profile for player in players if player.profile and not player.profile.pk)
    for player in players:
        player.profile = player.profile  # Takes the key that the profile has just been given.


def _reload_chosen(profiles: QuerySet[Profile], players: Sequence[Player]) -> None:
    """They were chosen before the lock, and may have been merged or deleted since."""
    stored = profiles.select_related("merged_into").in_bulk([each.profile_id for each in players if each.profile_id])
    for player in players:
        if player.profile_id:
            if player.profile_id not in stored:
                raise ActionRefusedError(_("Somebody changed this meanwhile. Look at it again."), "gone")
            player.profile = stored[player.profile_id].merged_into or stored[player.profile_id]


def link_profiles(event: Event) -> None:
    """Give a profile to each player who was stored without one, as those of an event file are."""
    players = list(event.players.filter(profile=None).select_related("user").order_by("pk"))
    assign_profiles(event, players)
    Player.objects.bulk_update(players, ["profile", "is_matched_by_name"], batch_size=500)


def move_player(player: Player, profile: Profile | None) -> None:
    """Give one player another profile; with None, their account's or the one that their name finds."""
    event = player.event
    lock_directory(event.organisation_id)
    source = Profile.objects.filter(players=player).first()
    player.profile, player.is_matched_by_name = profile, False
    assign_profiles(event, [player])
    player.save(update_fields=["profile", "is_matched_by_name"])
    if source and source != player.profile:
        advance_directory(event.organisation_id)
        player_moved.send(Player, player=player, source=source)
        move_league_adjustments(source, [player.pk])
        _discard_if_empty(source)


def move_league_adjustments(left: Profile, moved_ids: Sequence[int], *, since: datetime | None = None) -> None:
    """Let adjustments follow players who have just left a profile, in each league where it has no result any more.

    They would otherwise vanish from the table. `since` spares those that were made earlier.
    """
    placed = Player.objects.filter(entry__placing__isnull=False)
    adjustments = LeagueAdjustment.objects.filter(profile__in=left.family)
    for adjustment in adjustments.filter(created_at__gte=since) if since else adjustments:
        in_league = placed.filter(event__leagues=adjustment.league_id)
        heir = in_league.filter(pk__in=moved_ids).first()
        if heir and not in_league.filter(profile=left).exists():
            adjustments.filter(pk=adjustment.pk).update(profile=heir.profile_id)


def discard_empty_profiles(profiles: Sequence[Profile]) -> None:
    """Delete those whose players are all gone, so that a wrong file or a trial event leaves nothing behind."""
    for profile in Profile.objects.filter(pk__in=[each.pk for each in profiles], players=None):
        _discard_if_empty(profile)


def follow_account(player: Player) -> None:
    """Follow a player's new `user`, before it is saved. A guest, or losing one, changes nothing."""
    lock_directory(player.event.organisation_id)
    had_account = Player.objects.filter(pk=player.pk, user__email__isnull=False).exists()
    has_account = player.user is not None and not player.user.is_guest
    if had_account or has_account:
        move_player(player, None)
    if has_account and not player.event.is_over:
        refuse_if_barred(None, player.event, [player])


def follow_name(player: Player, name: str) -> None:
    """Follow a name that staff corrected, before it is saved. A profile that was only a guess is guessed again."""
    event = player.event
    lock_directory(event.organisation_id)
    player.refresh_from_db(fields=["profile", "is_matched_by_name"])
    profile, has_changed = player.profile, folded(name) != folded(player.name)
    if has_changed:
        player_replaced.send(Player, player=player)
    if profile is None or (player.user and not player.user.is_guest):
        return
    is_alone = not (profile.user_id or profile.players.exclude(pk=player.pk).exists() or profile.aliases.exists())
    namesakes = event.organisation.profiles.filter(folded_name=folded(name), user=None).exclude(pk=profile.pk)
    if has_changed and (player.is_matched_by_name or (is_alone and namesakes.exists())):
        player.name = name
        move_player(player, None)
    elif is_alone and profile.name == player.name:
        rename_profile(profile, name)


def separate_namesakes(entry: Entry) -> None:
    """Before a withdrawn entry comes back: whoever was taken for its players meanwhile, by name, is somebody else."""
    others = entry.event.players.exclude(entry__status=Entry.Status.WITHDRAWN).exclude(entry=entry)
    for double in others.filter(profile__in=entry.players.values("profile")):
        if not double.is_matched_by_name:
            raise ActionRefusedError(_("%(name)s is already in this event.") % {"name": double}, "same_person")
        move_player(double, new_profile(entry.event.organisation_id, double.name, double.email))


def rename_profile(profile: Profile, name: str) -> None:
    lock_directory(profile.organisation_id)
    profile.set_name(name)
    profile.save(update_fields=["name", "folded_name"])
    advance_directory(profile.organisation_id)


def _discard_if_empty(profile: Profile) -> None:
    """Delete a profile that has no player left, unless it holds more: notes or credit protect it."""
    if not (profile.user_id or profile.players.exists() or profile.aliases.exists()):
        with suppress(ProtectedError, RestrictedError), transaction.atomic():
            profile.delete()
