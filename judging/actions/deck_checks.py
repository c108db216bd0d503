"""A deck check, from picking the table to the penalty, the corrected list and the extension."""

import secrets
from collections.abc import Iterable

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from decklists.actions.lists import submit_list
from judging.actions.floor import grant_extension
from judging.actions.penalties import Decision, issue_penalty, kept_notes, refuse_if_other_match
from judging.models import DeckCheck, Penalty
from judging.queries.deck_checks import checked_list, line_id, taken_together
from judging.queries.penalties import current_match, scale_of
from tournaments.actions.results import is_being_played
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for, refuse_if_over
from tournaments.models import Event, Match, Player
from tournaments.queries.stages import current_round
from web.errors import ActionRefusedError

STARTED = Change("deck_check.started", _("%(subject)s: %(actor)s started a deck check."))
CANCELLED = Change("deck_check.cancelled", _("%(subject)s: %(actor)s cancelled the deck check."))
FINISHED = Change("deck_check.finished", _("%(actor)s checked the deck of %(subject)s."))


def start_random_check(actor: User, event: Event) -> list[DeckCheck]:
    """Draw among the tables still playing and not yet checked this round. An earlier check makes no deck safe."""
    with event_locked_for(actor, Permission.JUDGE, event):
        round_ = current_round(event)
        unchecked = list(round_.matches.outstanding().filter(deck_checks=None)) if round_ else []
        if not unchecked:
            raise ActionRefusedError(gettext("No table is left to check in this round."), "no_table")
        return start_check(actor, secrets.choice(unchecked), is_random=True)


def start_check(actor: User, match: Match, *, is_random: bool = False) -> list[DeckCheck]:
    """Start one check for each deck at the table."""
    event = match.round.event
    with event_locked_for(actor, Permission.JUDGE, event, match):
        if not is_being_played(match):
            raise ActionRefusedError(gettext("Only a table of the current round can be checked."), "not_current")
        if match.deck_checks.filter(finished_at=None).exists():
            raise ActionRefusedError(gettext("This table is already being checked."), "already_checking")
        now = timezone.now()
        checks = [
            event.deck_checks.create(match=match, player=player, is_random=is_random, judge=actor, started_at=now)
            for player in Player.objects.filter(entry__seats__match=match).order_by(
                "entry__seats__position", "position"
            )
        ]
        record(event, actor, STARTED, match, after={"random": is_random})
        return checks


def tick_lines(actor: User, check: DeckCheck, ticked: Iterable[str]) -> None:
    """Keep which lines are counted, so that a locked phone or another judge can go on."""
    with event_locked_for(actor, Permission.JUDGE, check.event, check):
        _refuse_if_finished(check)
        decklist, wanted = checked_list(check), set(ticked)
        check.ticked = sorted(wanted & {line_id(line) for line in decklist.deck.lines}) if decklist else []
        check.save(update_fields=["ticked"])


def cancel_check(actor: User, check: DeckCheck) -> None:
    """Give back the table's decks that are not finished; they do not count as checked."""
    with event_locked_for(actor, Permission.JUDGE, check.event, check):
        _refuse_if_finished(check)
        taken_together(check).filter(finished_at=None).delete()
        record(check.event, actor, CANCELLED, check.match or check.player)


def finish_check(
    actor: User,
    check: DeckCheck,
    decision: Decision | None = None,
    *,
    corrected_list: str = "",
    extension_minutes: int = 0,
    notes: str = "",
    seen_match: int | None = None,
    seen_list: int | None = None,
) -> None:
    """Record the finding with its penalty, corrected list and extension: all of them, or none.

    `seen_match` and `seen_list` are the ids of the player's match and list that the judge saw; zero stands for none.
    """
    event = check.event
    with event_locked_for(actor, Permission.JUDGE, event, check):
        refuse_if_over(event)
        _refuse_if_finished(check)
        if decision:
            # Games that were noted for the checked match must not decide a later one.
            has_score = any(decision.played) or decision.in_game
            refuse_if_other_match(
                check.player, (check.match_id or 0) if seen_match is None and has_score else seen_match
            )
        if corrected_list.strip():
            _refuse_if_list_changed(check, seen_list)
        check.finding = DeckCheck.Finding.NONE
        if decision:
            is_list = decision.code == scale_of(event).decklist_problem
            check.finding = DeckCheck.Finding.LIST if is_list else DeckCheck.Finding.DECK
            other = _found_with(check)
            check.penalty = issue_penalty(actor, check.player, decision, together_with=other, names_table_loss=False)
        if corrected_list.strip():
            stage, number = (check.match.round.stage, check.match.round.number) if check.match else (None, None)
            submit_list(actor, check.player, corrected_list, stage, reason=gettext("Deck check"), from_round=number)
        if check.match:
            grant_extension(actor, check.match, extension_minutes, gettext("Deck check"))
            check.extension_minutes = extension_minutes
        check.finished_at, check.notes = timezone.now(), kept_notes(notes)
        check.save()
        record(event, actor, FINISHED, check.player, after={"finding": check.finding})


def _refuse_if_list_changed(check: DeckCheck, seen_list: int | None) -> None:
    decklist = checked_list(check)
    if seen_list not in (None, decklist.pk if decklist else 0):
        why = gettext("Not saved: the list of %(name)s was changed meanwhile. Compare it with your correction.")
        raise ActionRefusedError(why % {"name": check.player}, "stale")


def _found_with(check: DeckCheck) -> Penalty | None:
    """A penalty from the same check of the table: losses that come out of one check are simultaneous."""
    match = current_match(check.player)
    return Penalty.objects.filter(deck_checks__in=taken_together(check), match=match).first() if match else None


def _refuse_if_finished(check: DeckCheck) -> None:
    if check.finished_at:
        raise ActionRefusedError(gettext("This deck check is already finished."), "check_finished")
