"""Penalties follow the rounds: they refuse results that contradict them, and wait for the next match."""

from typing import Any

from django.dispatch import receiver

from accounts.errors import RefusedError
from accounts.models import User
from accounts.wording import localise
from engine.penalties.effects import Effects, find_contradiction, settle
from judging.actions.effects import apply_to_duel, apply_to_match, share_draw
from judging.actions.reseating import move_calls, move_checks
from judging.models import Penalty, Ruling
from judging.models.penalty import MATCH_SANCTIONS
from judging.queries.penalties import effects_of, losses_on
from tournaments.models import Match, Result, Round
from tournaments.queries.teams import seat_duels
from tournaments.scores import Score, ScoreKind
from tournaments.signals import (
    matches_replaced,
    pairings_changed,
    result_changed,
    result_proposed,
    round_published,
    seat_result_proposed,
)


@receiver(result_proposed)
def refuse_contradiction(match: Match, score: Score, **_: Any) -> None:
    if not losses_on(match).exists():
        return
    names = [entry.label for entry in match.entries]
    effects = effects_of(match)
    if score.is_pod_draw and not effects.outcomes:
        # Nobody has to name those whom a penalty took out: `keep_out_of_draw` does.
        return
    # Whoever never came loses whatever games they had been given.
    wins = effects.wins if score.kind == ScoreKind.NO_SHOW else score.wins
    if problem := find_contradiction(effects, names, wins, score.outcomes):
        raise RefusedError(localise(problem), "contradicts_penalty")


@receiver(result_changed)
def keep_out_of_draw(match: Match, result: Result | None, actor: User | None, **_: Any) -> None:
    if result and result.score.is_pod_draw and (effects := effects_of(match)).out:
        share_draw(actor, match, result.score, effects)


@receiver(seat_result_proposed)
def refuse_seat_contradiction(match: Match, position: int, score: Score, **_: Any) -> None:
    names = [entry.label for entry in match.entries]
    if problem := find_contradiction(effects_of(match, position), names, score.wins, score.outcomes):
        raise RefusedError(localise(problem), "contradicts_penalty")


@receiver(matches_replaced)
def follow_players(tables: dict[int, int | None], matches: list[Match], **_: Any) -> None:
    move_calls(tables, matches)
    move_checks(tables, matches)


@receiver([round_published, pairings_changed])
def impose_waiting_losses(actor: User | None, **sent: Any) -> None:
    round_: Round = sent["round"]
    waiting = Ruling.objects.standing().filter(
        penalty__event=round_.event_id, penalty__falls_in=round_.number, sanction__in=MATCH_SANCTIONS
    )
    entries = {ruling.penalty.player.entry_id for ruling in waiting}
    if not entries:
        return
    theirs = round_.matches.filter(pk__in=round_.seats.filter(entry__in=entries).values("match"))
    for match in theirs:
        seated = {seat.entry_id for seat in match.seats.all()}
        if len(seated) > 1:
            entries -= seated
            _forfeit(actor, match, settle([], len(seated), round_.stage.wins_needed))
    # A bye, or a round sat out, does not serve a penalty.
    unserved = Penalty.objects.filter(pk__in=waiting.values("penalty"), player__entry__in=entries)
    unserved.update(falls_in=round_.number + 1)


def _forfeit(actor: User | None, match: Match, untouched: Effects) -> None:
    """A game loss needs nothing stored until it decides the match."""
    if match.result is None and effects_of(match).outcomes:
        apply_to_match(actor, match, untouched)
    for duel in seat_duels(match):
        if duel.score is None and effects_of(match, duel.position).outcomes:
            apply_to_duel(actor, match, duel.position, untouched)
