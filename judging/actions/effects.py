"""Makes results and entries agree with the penalties that stand. Callers hold the lock and have checked who may."""

from dataclasses import replace

from django.db.models import Count
from django.utils.translation import gettext

from accounts.models import User
from engine.penalties.effects import Effects, find_contradiction, settle
from engine.penalties.policy import Sanction
from engine.results import Outcome
from judging.models import MATCH_SANCTIONS, Penalty, Ruling
from judging.queries.penalties import effects_of, losses_on
from judging.signals import duel_effects_changed, effects_changed
from tournaments import live
from tournaments.actions.drops import set_status
from tournaments.actions.latecomers import bring_back
from tournaments.actions.results import (
    ask_for_true_result,
    is_being_played,
    refuse_to_reroute_bracket,
    remove_result,
    reroutes_bracket,
    store_result,
    store_seat,
)
from tournaments.actions.teams import store_seat_results
from tournaments.models import Entry, Match, Result, Round
from tournaments.queries.rounds import can_return_to_bracket, left_before_cut
from tournaments.queries.stages import current_round
from tournaments.queries.teams import agrees_with_seats, follows_its_seats, seat_duels, team_score
from tournaments.scores import Score, ScoreKind


def apply_to_match(actor: User | None, match: Match, before: Effects) -> None:
    """Follow a change of penalties. A result is imposed, brought back or asked for again, but never worked out."""
    effects = effects_of(match)
    if effects != before:
        _follow(actor, match, before, effects)


def _follow(actor: User | None, match: Match, before: Effects, effects: Effects) -> None:
    result = match.results.filter(is_current=True).first()
    if effects.outcomes:
        score = Score(effects.wins, 0, effects.outcomes, ScoreKind.PENALTY)
        if result is None or result.score != score or result.is_in_doubt:
            refuse_to_reroute_bracket(match, score)
            store_result(actor, match, score, gettext("Penalty"))
    elif result is None:
        _discard_reports(match, effects, before)
    elif result.kind == ScoreKind.PENALTY:
        _undo_decision(actor, match, result, effects)
    elif result.kind != ScoreKind.NO_SHOW and _changes_the_score(before, effects):
        ask_for_true_result(actor, match, gettext("Penalty changed"))
    live.refresh(match.round.event, entries=match.entries, everyone=not is_being_played(match))
    effects_changed.send(Match, match=match, before=before, effects=effects, actor=actor)


def _changes_the_score(before: Effects, effects: Effects) -> bool:
    return (before.awarded, before.out) != (effects.awarded, effects.out)


def apply_to_duel(actor: User | None, match: Match, position: int, before: Effects) -> None:
    """As `apply_to_match`, for one duel between teams that play seat against seat."""
    effects = effects_of(match, position)
    if effects != before:
        _follow_in_duel(actor, match, position, before, effects)


def _follow_in_duel(actor: User | None, match: Match, position: int, before: Effects, effects: Effects) -> None:
    duel = seat_duels(match)[position]
    is_forfeited = bool(effects_of(match).outcomes)
    was_given_whole = not is_forfeited and not follows_its_seats(match)
    was_imposed = duel.score is not None and duel.score.kind == ScoreKind.PENALTY
    if effects.outcomes:
        score = Score(effects.wins, 0, effects.outcomes, ScoreKind.PENALTY)
        store_seat_results(actor, match, {position: score}, gettext("Penalty"))
    elif before.outcomes or _changes_the_score(before, effects) or was_imposed:
        if is_being_played(match):
            store_seat_results(actor, match, {position: None}, gettext("Penalty changed"))
        elif was_imposed:
            # Nobody played that score, so it must not count again when staff settle the team's result.
            store_seat(actor, match, duel, None, gettext("Penalty changed"))
        if not is_forfeited and (was_given_whole or not is_being_played(match)):
            ask_for_true_result(actor, match, gettext("Penalty changed"))
    live.refresh(match.round.event, entries=match.entries)
    duel_effects_changed.send(Match, match=match, position=position, before=before, effects=effects, actor=actor)


def share_draw(actor: User | None, match: Match, score: Score, effects: Effects) -> None:
    """Take out of a pod's draw the seats that a penalty took out of the game."""
    outcomes = tuple(Outcome.LOSS if seat in effects.out else outcome for seat, outcome in enumerate(score.outcomes))
    if outcomes != score.outcomes:
        store_result(actor, match, replace(score, outcomes=outcomes), gettext("Penalty"))


def _discard_reports(match: Match, effects: Effects, before: Effects) -> None:
    """Void the reports, sent or still being filled in, that counted other awarded games."""
    if _changes_the_score(before, effects):
        match.version += 1
        match.save(update_fields=["version"])
    names = [entry.label for entry in match.entries]
    for report in match.reports.all():
        score = report.score
        if effects.awarded != before.awarded or find_contradiction(effects, names, score.wins, score.outcomes):
            report.delete()


def _undo_decision(actor: User | None, match: Match, decision: Result, effects: Effects) -> None:
    """Bring back the result that a penalty replaced, if it still holds. Otherwise staff are asked for the true one."""
    reason, duels, is_current = gettext("Penalty changed"), seat_duels(match), is_being_played(match)
    replaced: Result | None = decision
    while replaced and replaced.kind == ScoreKind.PENALTY:
        replaced = match.results.filter(version=replaced.version - 1).first()
    score = team_score(duels) if duels and is_current else None
    if replaced and _still_holds(replaced, match, effects):
        score = replaced.score
    if score and not reroutes_bracket(match, score):
        store_result(actor, match, score, reason)
    elif is_current or not (replaced or match.round.stage.is_elimination or match.round.event.is_over):
        remove_result(actor, match, reason)
    else:
        ask_for_true_result(actor, match, reason)


def _still_holds(result: Result, match: Match, effects: Effects) -> bool:
    """Whether the penalties are as they were when a result was entered, and the seats still fit it."""
    duels = seat_duels(match)
    pairs = [(effects_of(match, at=result.entered_at), effects)]
    pairs += [(effects_of(match, duel.position, result.entered_at), effects_of(match, duel.position)) for duel in duels]
    is_changed = any(_changes_the_score(then, now) for then, now in pairs)
    return not result.is_in_doubt and not is_changed and agrees_with_seats(result.score, duels)


def follow_restored_round(actor: User | None, round_: Round) -> None:
    """Catch up with the penalties that were given, changed or moved while the round was taken back."""
    penalised = Penalty.objects.filter(event=round_.event_id, rulings__sanction__in=MATCH_SANCTIONS).values(
        "player__entry"
    )
    for match in round_.matches.filter(
        pk__in=round_.seats.filter(entry__in=penalised).values("match"), table__isnull=False
    ):
        result = match.result
        if result:
            _postpone_later_losses(match, result)
        then, now = effects_of(match, at=result.entered_at if result else None), effects_of(match)
        if result and (then != now or (result.kind == ScoreKind.PENALTY and not now.outcomes)):
            _follow(actor, match, then, now)
        for seat in match.seat_results.filter(is_current=True):
            then, now = effects_of(match, seat.position, seat.entered_at), effects_of(match, seat.position)
            if then != now or (seat.kind == ScoreKind.PENALTY and not now.outcomes):
                _follow_in_duel(actor, match, seat.position, then, now)
    impose_waiting_losses(actor, round_, None)


def _postpone_later_losses(match: Match, result: Result) -> None:
    """A loss that was given after a match ended falls on the next one."""
    earlier = Ruling.objects.filter(sanction__in=MATCH_SANCTIONS, ruled_at__lte=result.entered_at).values("penalty")
    later = losses_on(match).exclude(penalty__in=earlier).exclude(penalty__match=match)
    Penalty.objects.filter(pk__in=list(later.values_list("penalty", flat=True))).update(falls_in=match.round.number + 1)


def apply_to_entry(actor: User, penalty: Penalty, before: Ruling | None, ruling: Ruling) -> None:
    """Drop or disqualify the whole team (MTR 8.2), or bring it back."""
    was, now = _removal(before), _removal(ruling)
    if was == now or penalty.player is None:
        return
    entry = Entry.objects.get(pk=penalty.player.entry_id)
    holding = Penalty.objects.filter(player__entry=entry).exclude(status_before="")
    if entry.is_active:
        # Staff have let the entry back in, so earlier penalties no longer keep it out.
        holding.update(status_before="")
    usual = Entry.Status(holding.values_list("status_before", flat=True).first() or entry.status)
    penalty.status_before = usual if now else ""
    penalty.save(update_fields=["status_before"])
    removals = {_removal(each) for each in Ruling.objects.standing().filter(penalty__in=holding)}
    status = next((each for each in (Entry.Status.DISQUALIFIED, Entry.Status.DROPPED) if each in removals), usual)
    if status == Entry.Status.ACTIVE and not _can_come_back(entry):
        status = Entry.Status.DROPPED
    if status == entry.status:
        return
    if status == Entry.Status.ACTIVE:
        bring_back(actor, entry, gettext("Penalty changed"))
    else:
        set_status(actor, entry, status, gettext("Penalty") if now else gettext("Penalty changed"))
    live.refresh(penalty.event, everyone=True)


def _can_come_back(entry: Entry) -> bool:
    """Whether the entry may be active again: not if it missed the last round before a cut or the finish."""
    event = entry.event
    last = current_round(event)
    if event.is_over and last and not last.stage.is_elimination:
        return last.seats.filter(entry=entry).exists()
    return can_return_to_bracket(entry) and not left_before_cut(entry)


def _removal(ruling: Ruling | None) -> Entry.Status | None:
    if ruling is None or ruling.is_rescinded:
        return None
    if ruling.sanction == Sanction.DISQUALIFICATION:
        return Entry.Status.DISQUALIFIED
    return Entry.Status.DROPPED if ruling.drops else None


def impose_waiting_losses(actor: User | None, round_: Round, new_matches: list[Match] | None) -> None:
    """Apply the losses that wait for a match, when a round is published or, given its `new_matches`, repaired."""
    losses = Ruling.objects.standing().filter(sanction__in=MATCH_SANCTIONS)
    unserved = Penalty.objects.filter(
        event=round_.event_id, pk__in=losses.values("penalty"), player__isnull=False, falls_in__gte=round_.number
    )
    if not unserved.exists():
        return
    theirs = round_.seats.filter(entry__in=unserved.values("player__entry")).values("match")
    contested = round_.matches.filter(pk__in=theirs).annotate(seated=Count("seats")).filter(seated__gt=1)
    matches = list(contested)
    fresh = [match for match in matches if match.result is None and (new_matches is None or match in new_matches)]
    due = unserved.filter(falls_in=round_.number)

    # Whoever had the bye, or sat the round out, may now have a match after all.
    newly_seated = unserved.filter(player__entry__seats__match__in=fresh)
    newly_seated.exclude(player__in=due.values("player")).update(falls_in=round_.number)
    # A bye, or a round sat out, does not serve a penalty.
    playing = round_.seats.filter(match__in=matches).values("entry")
    due.exclude(player__entry__in=playing).update(falls_in=round_.number + 1)
    for match in matches:
        _forfeit(actor, match)


def _forfeit(actor: User | None, match: Match) -> None:
    """Store the result, or a duel's, if penalties decide it. Until then a game loss needs nothing stored."""
    untouched = settle([], match.seats.count(), match.round.stage.wins_needed)
    if match.result is None and effects_of(match).outcomes:
        apply_to_match(actor, match, untouched)
    for duel in seat_duels(match):
        if duel.score is None and effects_of(match, duel.position).outcomes:
            apply_to_duel(actor, match, duel.position, untouched)
