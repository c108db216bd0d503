"""Judging lists again after the catalogue, a ban, a pool or the event has changed."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.outbox import start_task
from decklists.mail import tell_of_recheck
from decklists.models import Decklist, PendingRecheck
from decklists.queries.checking import Checker
from decklists.storable import storable
from decklists.versions import add_version, current_lists, save_verdict, settle_team, stored
from engine.decks.deck import Deck
from engine.decks.problems import Severity, Status
from engine.decks.verdict import Verdict
from tournaments.audit import Change, record
from tournaments.locking import changing
from tournaments.models import Event

RECHECKED = Change("list.rechecked", _("Decklist checked again"))


def ask_recheck(events: QuerySet[Event]) -> None:
    """Of these events, those that have not started."""
    due = events.filter(status=Event.Status.REGISTRATION, decklists__isnull=False).values_list("pk", flat=True)
    if PendingRecheck.objects.bulk_create(PendingRecheck(event_id=pk) for pk in due.order_by().distinct()):
        start_task("decklists.tasks.recheck_lists")


def recheck_due() -> int:
    """Returns how many verdicts changed."""
    changed = 0
    while pending := PendingRecheck.objects.select_related("event").last():
        event = pending.event
        # Requests made from here on stay for another turn.
        served = list(PendingRecheck.objects.filter(event=event).values_list("pk", flat=True))
        changed += recheck(event, event.decklists.all(), before_start_only=True)
        PendingRecheck.objects.filter(pk__in=served).delete()
    return changed


def recheck(event: Event, lists: QuerySet[Decklist], *, before_start_only: bool = False) -> int:
    """The event is locked for one list at a time, and only when something about it differs."""
    changed = 0
    lists = lists.filter(is_current=True).order_by()
    for format_key, from_stage in set(lists.values_list("format_key", "from_stage")):
        checker = Checker(event, format_key, from_stage)
        for decklist in _in_batches(lists.filter(format_key=format_key, from_stage=from_stage)):
            verdict = checker.check(decklist.text, decklist.player_id)
            if verdict.status is Status.UNREADABLE or (event.team_size == 1 and _still_holds(decklist, verdict)):
                continue
            with changing(event):
                if before_start_only and event.status != Event.Status.REGISTRATION:
                    return changed
                if current := current_lists(checker).filter(pk=decklist.pk).first():
                    changed += _apply(checker, current, verdict)
    return changed


def _in_batches(lists: QuerySet[Decklist]) -> Iterable[Decklist]:
    keys = list(lists.values_list("pk", flat=True))
    for start in range(0, len(keys), 200):
        yield from Decklist.objects.filter(pk__in=keys[start : start + 200])


def _still_holds(decklist: Decklist, verdict: Verdict) -> bool:
    return decklist.own_problems == stored(verdict.problems) and _cards(decklist.deck) == _cards(verdict.deck)


def _cards(deck: Deck) -> list[tuple[str, int, str, bool]]:
    return [(line.section, line.quantity, storable(line.name), line.card is None) for line in deck.lines]


def _apply(checker: Checker, decklist: Decklist, verdict: Verdict) -> int:
    player = decklist.player
    team = current_lists(checker).filter(player__entry_id=player.entry_id).select_related("player__user")
    before = {each.player_id: (each.status, _faults(each)) for each in team}
    if _cards(decklist.deck) == _cards(verdict.deck):
        decklist.own_problems = stored(verdict.problems)
        save_verdict(decklist)
    else:
        add_version(checker, player, verdict, None, Decklist.Origin.RECHECK, decklist.name)
    settle_team(checker, player)
    changed = [each for each in team.all() if before[each.player_id] != (each.status, _faults(each))]
    for each in changed:
        old, new = {"status": before[each.player_id][0]}, {"status": each.status}
        record(checker.event, None, RECHECKED, each.player, before=old, after=new, entries=[player.entry])
        tell_of_recheck(each)
    return len(changed)


def _faults(decklist: Decklist) -> set[tuple[str, str]]:
    return {(problem.code, problem.card) for problem in decklist.problems if problem.severity is not Severity.NOTE}
