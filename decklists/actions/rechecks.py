"""Judging lists again after the catalogue, a ban, a pool or the event has changed."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from decklists.mail import tell_of_recheck
from decklists.models import Decklist, PendingRecheck
from decklists.queries.formats import Checker
from decklists.versions import add_version, current_lists, save_verdict, settle_team, stored, team_lists
from engine.decks.deck import Deck
from engine.decks.problems import Severity, Status
from engine.decks.verdict import Verdict
from engine.files.opening import Progress
from tournaments import live
from tournaments.audit import Change, record
from tournaments.locking import event_locked
from tournaments.models import Event
from web.tasks import start_task
from web.text import storable

RECHECKED = Change("list.rechecked", _("%(actor)s checked the list of %(subject)s again."))

MOST_AT_ONCE = 50
_BATCH = 200
_TASK = "decklists.tasks.recheck_lists"


def ask_recheck(events: QuerySet[Event]) -> None:
    """Queue a recheck of the lists of those events that have not started."""
    due = events.filter(status=Event.Status.REGISTRATION, decklists__isnull=False).values_list("pk", flat=True)
    if PendingRecheck.objects.bulk_create(PendingRecheck(event_id=pk) for pk in due.order_by().distinct()):
        start_task(_TASK)


def recheck_soon(event: Event, lists: QuerySet[Decklist]) -> None:
    """Recheck an event's lists after a staff decision, even once it has started: at once if they are few."""
    lists = lists.filter(is_current=True)
    players = list(lists.values_list("player", flat=True))
    if len(players) <= MOST_AT_ONCE and not _requests(event):
        _recheck(event, lists)
    elif players:
        PendingRecheck.objects.create(event=event, players=players)
        start_task(_TASK)
        live.refresh(event)


def recheck_due() -> int:
    """Returns how many verdicts changed."""
    changed = 0
    while pending := PendingRecheck.objects.select_related("event").last():
        changed += _serve(pending.event)
    return changed


def _requests(event: Event) -> list[int]:
    return list(PendingRecheck.objects.filter(event=event).order_by("pk").values_list("pk", flat=True))


def _serve(event: Event) -> int:
    """Carry out an event's recheck requests. They stay queued if another comes meanwhile, or if the event starts."""
    keys, status = _requests(event), event.status
    served = PendingRecheck.objects.filter(pk__in=keys)
    asked = [request.players for request in served]
    lists = event.decklists.filter(is_current=True)
    if None not in asked or status != Event.Status.REGISTRATION:
        lists = lists.filter(player__in={player for players in asked for player in players or ()})

    def is_outdated() -> bool:
        return event.status != status or _requests(event) != keys

    def report(done: int, total: int) -> None:
        served.update(percent_done=100 * done // total)
        live.refresh(event)

    changed = _recheck(event, lists, is_outdated, report)
    if not is_outdated():
        served.delete()
        live.refresh(event)
    return changed


def _recheck(
    event: Event,
    lists: QuerySet[Decklist],
    is_outdated: Callable[[], bool] = lambda: False,
    progress: Progress | None = None,
) -> int:
    """Judge lists again, and return how many changed. The event is locked only for a list that differs."""
    changed, checker_of = 0, cache(partial(Checker, event))
    for decklist in _in_batches(lists, progress):
        checker = checker_of(decklist.format_key, decklist.from_stage, decklist.from_round)
        verdict = checker.check(decklist.text, decklist.player_id)
        if verdict.status in (Status.UNREADABLE, Status.UNCHECKED) or (
            event.team_size == 1 and _still_holds(decklist, verdict)
        ):
            continue
        with event_locked(event):
            if is_outdated():
                break
            if current := current_lists(checker).filter(pk=decklist.pk).first():
                changed += _apply(checker, current, verdict)
    return changed


def _in_batches(lists: QuerySet[Decklist], progress: Progress | None) -> Iterable[Decklist]:
    keys = list(lists.values_list("pk", flat=True))
    for start in range(0, len(keys), _BATCH):
        if progress:
            progress(start, len(keys))
        yield from Decklist.objects.filter(pk__in=keys[start : start + _BATCH])


def _still_holds(decklist: Decklist, verdict: Verdict) -> bool:
    return decklist.own_problems == stored(verdict.problems) and _cards(decklist.deck) == _cards(verdict.deck)


def _cards(deck: Deck) -> list[tuple[str, int, str, bool]]:
    return [(line.section, line.quantity, storable(line.name), line.card is None) for line in deck.lines]


def _apply(checker: Checker, decklist: Decklist, verdict: Verdict) -> int:
    player = decklist.player
    team = team_lists(checker, player).select_related("player__user").defer("cards", "text")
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
