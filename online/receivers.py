"""How rooms follow their event. Nothing below this app knows of it."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from decklists.models import Decklist
from decklists.signals import match_start_asked
from engine.penalties.effects import Effects
from judging.signals import duel_effects_changed, effects_changed
from online.actions.deadlines import follow_clock
from online.actions.match import apply_penalties
from online.actions.rooms import follow_pairings, follow_result, open_rooms
from online.actions.settings import configure_remote_play
from online.actions.uniques import want_uniques
from online.models import RemoteSettings
from online.queries.referee import uniques_of
from online.queries.rooms import settings_of
from scheduling.signals import round_days_set, round_reminder_asked
from tournaments import live
from tournaments.actions import rounds
from tournaments.live import account_group
from tournaments.models import Event, Match, Round
from tournaments.signals import (
    clock_set,
    event_copied,
    event_copied_again,
    match_extended,
    pairings_changed,
    result_changed,
    round_published,
    round_restored,
    seat_results_changed,
)


@receiver(round_published)
def start_clock_without_check_in(actor: User | None, **sent: Any) -> None:
    """Start the clock of a round without a check-in deadline, even if it is shorter than a day."""
    remote = settings_of(sent["round"].event)
    if actor and remote.is_remote and remote.has_long_rounds:
        rounds.start_clock(actor, sent["round"])


@receiver(round_days_set)
def follow_round_days(event: Event, days: int | None, actor: User, **_: Any) -> None:
    """Players check in when they like in a round of days, and within minutes in any other."""
    if RemoteSettings.objects.filter(event=event).exists() and settings_of(event).has_long_rounds != bool(days):
        configure_remote_play(actor, event, check_in_minutes=None if days else RemoteSettings().check_in_minutes)


@receiver([round_published, round_restored])
def open_rooms_of_round(**sent: Any) -> None:
    open_rooms(sent["round"])


@receiver(pairings_changed)
def seat_rooms_again(matches: Sequence[Match], **sent: Any) -> None:
    round_: Round = sent["round"]
    if round_.status == Round.Status.PUBLISHED:
        follow_pairings(round_, matches)


@receiver([result_changed, seat_results_changed])
def close_or_reopen_rooms(match: Match, **_: Any) -> None:
    follow_result(match)


@receiver(effects_changed)
def apply_penalties_at_table(match: Match, before: Effects, effects: Effects, **_: Any) -> None:
    for room in match.rooms.filter(board=0):
        apply_penalties(room, before, effects)


@receiver(duel_effects_changed)
def apply_penalties_at_board(match: Match, position: int, before: Effects, effects: Effects, **_: Any) -> None:
    for room in match.rooms.filter(board=position + 1):
        apply_penalties(room, before, effects)


@receiver(clock_set)
def follow_round_clock(**sent: Any) -> None:
    follow_clock(sent["round"].event)


@receiver(match_extended)
def follow_extension(match: Match, **_: Any) -> None:
    follow_clock(match.round.event)


@receiver(user_logged_out)
def leave_tables(user: User | None, **_: Any) -> None:
    if user:
        # The session is deleted just after this signal, so the sockets wait a moment before they look.
        live.send([account_group(user.pk)], {"type": "signed_out"})


@receiver([event_copied, event_copied_again])
def keep_remote_settings(source: Event, event: Event, **_: Any) -> None:
    RemoteSettings.objects.filter(event=event).delete()
    if remote := RemoteSettings.objects.filter(event=source).first():
        remote.event = event
        remote.save(force_insert=True)


@receiver(post_save, sender=Decklist)
def fetch_uniques_of_list(instance: Decklist, created: bool, raw: bool, **_: Any) -> None:
    uniques = uniques_of(instance.event.game) if created and not raw else None
    if uniques and uniques.in_deck(instance.deck) and settings_of(instance.event).mode == RemoteSettings.Mode.TABLE:
        want_uniques(instance.event.game, [instance.deck])


@receiver(match_start_asked)
def has_room_started(match: Match, **_: Any) -> bool:
    return match.rooms.filter(started_at__isnull=False).exists()


@receiver(round_reminder_asked)
def reminds_in_rooms(event: Event, **_: Any) -> bool:
    remote = settings_of(event)
    return settings.ONLINE and remote.is_remote and remote.has_long_rounds
