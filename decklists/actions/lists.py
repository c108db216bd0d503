"""A player's list, and their sideboard plans.

Sideboard plans are private, so unlike other changes they stay out of the event's log.
"""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext, gettext_lazy
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.permissions import Permission, may, require
from decklists.layout import differences
from decklists.models import Decklist, SideboardPlan
from decklists.queries.formats import Checker
from decklists.queries.lists import answers_for, is_locked, versions_of
from decklists.queries.plans import Move, refuse_without_sideboard
from decklists.queries.rounds import open_round, round_for_staff
from decklists.versions import add_version, current_lists, settle_team, stored
from engine.decks.problems import Status
from engine.decks.verdict import Verdict
from tournaments.audit import Change, record
from tournaments.locking import event_locked
from tournaments.models import Entry, Event, Player, Stage
from tournaments.queries.events import is_competing
from web.errors import ActionRefusedError
from web.text import localise, one_line, storable

MAX_VERSIONS = 200
MAX_PLANS = 100
CHANGES_SHOWN = 12

SUBMITTED = Change(
    "list.submitted",
    gettext_lazy("%(actor)s submitted a list for %(subject)s."),
    own=gettext_lazy("%(actor)s submitted a list."),
)
ENTERED = Change("list.entered", gettext_lazy("%(actor)s entered the list of %(subject)s."))


def submit_list(
    actor: User,
    player: Player,
    source: bytes | str,
    stage: Stage | None = None,
    *,
    name: str | None = None,
    reason: str = "",
    seen_version: int | None = None,
    from_round: int | None = None,
) -> Decklist:
    """Add a version, legal or not, for `stage` or else the first. Staff may do so for anyone, lock or no lock.

    An empty `name` removes the deck's name. `seen_version` is that of the list that this one replaces, or 0 for none.
    Where lists may change each round, `from_round` is the round that it is meant for. Staff may name a past one.
    """
    event = player.event
    if not answers_for(actor, player):
        require(actor, Permission.MANAGE_LISTS, event)
    stage = stage or event.stages.earliest("number")
    checker = Checker.for_stage(stage)
    # Reading a file may take a moment, so it is done before the lock.
    verdict = readable(checker.check(source, player.pk))
    return save_list(
        actor,
        player,
        stage,
        checker,
        verdict,
        name=name,
        reason=reason,
        seen_version=seen_version,
        from_round=from_round,
    )


def save_list(
    actor: User,
    player: Player,
    stage: Stage,
    checker: Checker,
    verdict: Verdict,
    *,
    name: str | None = None,
    reason: str = "",
    seen_version: int | None = None,
    from_round: int | None = None,
) -> Decklist:
    event = checker.event
    with event_locked(event, player, stage):
        stage.event = event
        by_staff = not answers_for(actor, player) or (
            (is_locked(stage) or (bool(reason) and event.lists_each_round))
            and may(actor, Permission.MANAGE_LISTS, event)
        )
        if by_staff:
            require(actor, Permission.MANAGE_LISTS, event)
        else:
            _refuse_unless_open(player, stage)
        checker = checker.for_round(_round_for(player, stage, from_round, by_staff=by_staff))
        previous = current_lists(checker).filter(player=player).first()
        if previous and _repeats(previous, verdict, name) and not reason:
            return previous
        if previous and seen_version is not None:
            _refuse_if_stale(actor, previous, seen_version)
        if previous and previous.version >= MAX_VERSIONS and not by_staff:
            raise ActionRefusedError(
                gettext("This list has changed too many times. Ask the staff."), "too_many_versions"
            )
        origin = Decklist.Origin.STAFF if by_staff else Decklist.Origin.PLAYER
        name = _deck_name(name, verdict, previous, by_staff=by_staff)
        decklist = add_version(checker, player, verdict, actor, origin, name, reason)
        settle_team(checker, player)
        decklist.refresh_from_db(fields=["status", "team_problems"])
        record(
            event,
            actor,
            ENTERED if by_staff else SUBMITTED,
            player,
            before=summary(previous) if previous else None,
            after=summary(decklist),
            reason=reason,
            entries=[player.entry],
        )
        return decklist


def _round_for(player: Player, stage: Stage, asked: int | None, *, by_staff: bool) -> int:
    """Return the round that a list counts from. One that was meant for another is refused, not moved."""
    usual = round_for_staff(player, stage) if by_staff else open_round(player, stage)
    if asked is None or asked == usual or not stage.event.lists_each_round:
        return usual
    if by_staff and 1 <= asked <= stage.event.rounds.published().count() + 1:
        return asked
    if asked < usual:
        why = gettext("Nothing was saved: your list for round %(asked)s is fixed. Submit again for round %(usual)s.")
        raise ActionRefusedError(why % {"asked": asked, "usual": usual}, "round_locked")
    raise ActionRefusedError(
        gettext("Nothing was saved: a list now counts from round %(usual)s.") % {"usual": usual}, "round_locked"
    )


def readable(verdict: Verdict) -> Verdict:
    if verdict.status is Status.UNREADABLE:
        raise ActionRefusedError(localise(verdict.problems[0].message), "unreadable")
    return verdict


def summary(decklist: Decklist) -> dict[str, object]:
    """Summarise a list for the log, without any of its cards."""
    later = {"from_round": decklist.from_round} if decklist.from_round > 1 else {}
    return {"format": decklist.format_key, "version": decklist.version, "status": decklist.status, **later}


def _repeats(previous: Decklist, verdict: Verdict, name: str | None) -> bool:
    """Whether this is the current list sent again, which adds no version."""
    same_cards = previous.text == verdict.text and previous.deck.sections() == verdict.deck.sections()
    return same_cards and name in (None, previous.name) and previous.own_problems == stored(verdict.problems)


def _deck_name(typed: str | None, verdict: Verdict, previous: Decklist | None, *, by_staff: bool) -> str:
    """Choose a deck's name: the typed one, or else the list's own title, unless the person removed that name."""
    title = verdict.deck.title
    if typed is None:
        return title or (previous.name if previous and by_staff else "")
    was_emptied = previous is not None and (previous.name or previous.deck.title == title)
    return typed or ("" if was_emptied else title)


def _refuse_if_stale(actor: User, current: Decklist, seen_version: int) -> None:
    """Refuse if the list changed after `seen_version`. An automatic recheck does not count as a change."""
    versions = versions_of(current)
    latest = versions.exclude(origin=Decklist.Origin.RECHECK).filter(version__gt=seen_version).last()
    if latest is None:
        return
    words = {"number": latest.version, "origin": latest.get_origin_display()}
    why = gettext("Nothing was saved: this list changed meanwhile, and is at version %(number)s (%(origin)s).") % words
    seen = versions.filter(version=seen_version).first()
    if seen and (answers_for(actor, current.player) or not is_competing(actor, current.event)):
        changes = differences(seen.deck, current.deck, current.event.game.decks)
        shown = ", ".join(f"{each.change:+} {each.line.name}" for each in changes[:CHANGES_SHOWN])
        why += f" {shown}{'…' if changes[CHANGES_SHOWN:] else '.'}" if changes else ""
    raise ActionRefusedError(why + " " + gettext("Submit again to replace it."), "stale")


def _refuse_unless_open(player: Player, stage: Stage) -> None:
    if stage.event.lists == Event.Lists.NONE:
        raise ActionRefusedError(gettext("This event does not use decklists."), "lists_unused")
    if player.entry.status not in (Entry.Status.ACTIVE, Entry.Status.WAITING):
        raise ActionRefusedError(gettext("You are no longer in this event."), "not_playing")
    if is_locked(stage):
        raise ActionRefusedError(gettext("Decklists are locked. Ask the staff to change yours."), "lists_locked")


def save_plan(
    actor: User,
    decklist: Decklist,
    name: str,
    moves: Sequence[Move],
    notes: str = "",
    plan: SideboardPlan | None = None,
) -> SideboardPlan:
    """Save a sideboard plan, even if its swaps are not allowed: its page says so."""
    if decklist.player.user_id != actor.pk or (plan and plan.author_id != actor.pk):
        raise PermissionDenied
    refuse_without_sideboard(decklist)
    if plan is None and actor.sideboard_plans.filter(player=decklist.player).count() >= MAX_PLANS:
        raise ActionRefusedError(_("You have too many plans for this event. Delete one first."), "too_many_plans")
    plan = plan or SideboardPlan(author=actor, player=decklist.player, format_key=decklist.format_key)
    plan.name, plan.moves, plan.notes = one_line(name)[:100], storable(list(moves)), storable(notes)
    plan.save()
    return plan


def delete_plan(actor: User, plan: SideboardPlan) -> None:
    if plan.author_id != actor.pk:
        raise PermissionDenied
    plan.delete()
