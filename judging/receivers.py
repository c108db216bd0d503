"""Penalties follow the rounds: they refuse results that contradict them, and wait for the next match."""

from typing import Any

from django.dispatch import receiver

from accounts.actions.organisations import role_removed
from accounts.actions.people import account_renamed
from accounts.models import User
from decklists.signals import match_start_asked
from engine.penalties.effects import find_contradiction
from judging.actions.effects import follow_restored_round, impose_waiting_losses, share_draw
from judging.actions.floor import count_extension, move_calls, move_checks, release_from_floor
from judging.models import Call
from judging.queries.penalties import effects_of, has_losses
from tournaments import live
from tournaments.models import Match, Result
from tournaments.scores import Score, ScoreKind
from tournaments.signals import (
    match_extended,
    matches_replaced,
    pairings_changed,
    result_changed,
    result_proposed,
    round_published,
    round_restored,
    seat_result_proposed,
)
from web.errors import ActionRefusedError
from web.text import localise


@receiver(result_proposed)
def refuse_contradiction(match: Match, score: Score, **_: Any) -> None:
    if not has_losses(match):
        return
    names = [entry.label for entry in match.entries]
    effects = effects_of(match)
    if score.is_pod_draw and not effects.outcomes:
        # Nobody has to name those whom a penalty took out: `keep_out_of_draw` does.
        return
    # Whoever never came loses whatever games they had been given.
    wins = effects.wins if score.kind == ScoreKind.NO_SHOW else score.wins
    if problem := find_contradiction(effects, names, wins, score.outcomes):
        raise ActionRefusedError(localise(problem), "contradicts_penalty")


@receiver(result_changed)
def keep_out_of_draw(match: Match, result: Result | None, actor: User | None, **_: Any) -> None:
    if result and result.score.is_pod_draw and (effects := effects_of(match)).out:
        share_draw(actor, match, result.score, effects)


@receiver(seat_result_proposed)
def refuse_seat_contradiction(match: Match, position: int, score: Score, **_: Any) -> None:
    names = [entry.label for entry in match.entries]
    if problem := find_contradiction(effects_of(match, position), names, score.wins, score.outcomes):
        raise ActionRefusedError(localise(problem), "contradicts_penalty")


@receiver(matches_replaced)
def follow_players(tables: dict[int, int | None], matches: list[Match], **_: Any) -> None:
    move_calls(tables, matches)
    move_checks(tables, matches)


@receiver([round_published, pairings_changed])
def bring_waiting_losses(actor: User | None, **sent: Any) -> None:
    impose_waiting_losses(actor, sent["round"], sent.get("matches"))


@receiver(round_restored)
def catch_up_with_penalties(actor: User | None, **sent: Any) -> None:
    follow_restored_round(actor, sent["round"])


@receiver(match_extended)
def note_extension_on_call(match: Match, minutes: int, **_: Any) -> None:
    count_extension(match, minutes)


@receiver(role_removed)
def release_former_judge(user: User | None, **_: Any) -> None:
    if user:
        release_from_floor(user)


@receiver(account_renamed)
def show_new_judge_name(user: User, **_: Any) -> None:
    """A seat names the judge who is coming to its table."""
    live.outdate_seats(Call.objects.open().filter(judge=user).values_list("match__seats__entry", flat=True))


@receiver(match_start_asked)
def has_deck_check(match: Match, **_: Any) -> bool:
    return match.deck_checks.exists()
