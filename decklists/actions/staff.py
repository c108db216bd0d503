"""What staff do about lists: accept a card, record a pool, remind players, and enter many lists at once."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.permissions import Permission, require
from decklists import mail
from decklists.actions.lists import readable, save_list
from decklists.actions.rechecks import recheck_soon
from decklists.batch import Sent, read_batch
from decklists.models import AcceptedCard, Decklist, Pool
from decklists.queries.formats import Checker
from decklists.queries.lists import is_limited, lists_in
from decklists.queries.staff import READY, Owners, with_lists
from decklists.versions import lists_of_any_round
from engine.cards.card import name_key
from engine.decks.verdict import Verdict, read_pool
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for, refuse_if_over
from tournaments.models import Event, Player, Stage
from web.errors import ActionRefusedError
from web.text import one_line, storable

ACCEPTED = Change("list.card_accepted", gettext_lazy("%(actor)s accepted the card “%(subject)s”."))
WITHDRAWN = Change("list.acceptance_withdrawn", gettext_lazy("%(actor)s stopped accepting the card “%(subject)s”."))
POOL_RECORDED = Change("list.pool_recorded", gettext_lazy("%(actor)s recorded the pool of %(subject)s."))
REMINDED = Change("list.reminded", gettext_lazy("%(actor)s reminded players to submit their lists."))
REMINDERS_EVERY = timedelta(minutes=10)


def accept_card(actor: User, event: Event, name: str, reason: str) -> AcceptedCard:
    """Lift the doubts about a card in every list of the event. A rule that is certainly broken stays broken."""
    name, reason = one_line(name)[:300], one_line(reason)[:500]
    with event_locked_for(actor, Permission.MANAGE_LISTS, event):
        if not name or not reason:
            raise ActionRefusedError(gettext("Say why this card is accepted."), "no_reason")
        accepted, _created = event.accepted_cards.update_or_create(
            name=name, defaults={"reason": reason, "accepted_by": actor}
        )
        record(event, actor, ACCEPTED, name, reason=reason)
    recheck_soon(event, _lists_questioning(event, name))
    return accepted


def withdraw_acceptance(actor: User, accepted: AcceptedCard) -> None:
    event = accepted.event
    with event_locked_for(actor, Permission.MANAGE_LISTS, event, accepted):
        accepted.delete()
        record(event, actor, WITHDRAWN, accepted.name)
    recheck_soon(event, _lists_questioning(event, accepted.name))


def _lists_questioning(event: Event, card: str) -> QuerySet[Decklist]:
    """Return the lists that have a problem about this card. Once it is accepted, those problems are notes."""
    lists = event.decklists.filter(is_current=True)
    keys = [
        decklist.pk
        for decklist in lists.exclude(own_problems=[]).only("event", "own_problems", "team_problems")
        if name_key(card) in {name_key(problem.card) for problem in decklist.problems}
    ]
    return lists.filter(pk__in=keys)


def record_pool(actor: User, player: Player, source: bytes | str, stage: Stage, *, shared: bool = False) -> Verdict:
    """Record what a player opened or drafted or, when `shared`, their whole team.

    Lists already in are judged against it.
    """
    event = player.event
    require(actor, Permission.MANAGE_LISTS, event)
    if not is_limited(stage):
        raise ActionRefusedError(gettext("Only sealed and draft formats have a pool."), "not_limited")
    if not event.game.has_cards:
        raise ActionRefusedError(gettext("Ronde does not know this game’s cards, so it keeps no pool."), "no_cards")
    checker = Checker.for_stage(stage)
    verdict = readable(read_pool(checker.decks, source, checker.catalogue))
    values = {"text": storable(verdict.text), "cards": storable(verdict.deck.to_json()), "is_shared": shared}
    with event_locked_for(actor, Permission.MANAGE_LISTS, event, player):
        holders = list(player.entry.players.all()) if shared else [player]
        earlier = checker.pool_of(player.pk)
        for holder in holders:
            Pool.objects.update_or_create(
                event=event,
                player=holder,
                format_key=checker.format_key,
                from_stage=checker.from_stage,
                defaults={**values, "submitted_by": actor, "submitted_at": timezone.now()},
            )
        before, after = {"cards": earlier.deck.size()} if earlier else None, {"cards": verdict.deck.size()}
        record(event, actor, POOL_RECORDED, player, before=before, after=after, entries=[player.entry])
    recheck_soon(event, lists_of_any_round(checker).filter(player__in=holders))
    return verdict


def remind_players(actor: User, stage: Stage) -> tuple[int, int]:
    """Write to those with no list or a bad one. Returns how many were written to, and how many have no address."""
    event = stage.event
    with event_locked_for(actor, Permission.MANAGE_LISTS, event):
        refuse_if_over(event)
        if not settings.MAIL_SERVER:
            raise ActionRefusedError(gettext("This site sends no email. Tell the players yourself."), "no_mail_server")
        if event.log.filter(change=REMINDED.code, at__gt=timezone.now() - REMINDERS_EVERY).exists():
            raise ActionRefusedError(gettext("Reminders were sent a moment ago."), "reminded_already")
        late = list(with_lists(stage).exclude(readiness__in=READY).select_related("user"))
        reachable = [player for player in late if mail.address_of(player)]
        faulty = lists_in(stage).exclude(status__in=READY).defer("cards", "text")
        lists = {decklist.player_id: decklist for decklist in faulty}
        if reachable:
            mail.remind(event, [(player, lists.get(player.pk)) for player in reachable])
            record(event, actor, REMINDED, after={"players": len(reachable)})
        return len(reachable), len(late) - len(reachable)


class LeftOut(NamedTuple):
    place: str
    name: str
    why: str


@dataclass
class ImportedLists:
    saved: list[Decklist] = field(default_factory=list)
    kept: int = 0
    """Players who had a list already."""
    left_out: list[LeftOut] = field(default_factory=list)


def import_lists(
    actor: User, stage: Stage, files: Iterable[tuple[str, bytes | str]], *, replace: bool = False
) -> ImportedLists:
    """Enter many lists, locking the event for one at a time. Importing again adds only what was left out."""
    event = stage.event
    require(actor, Permission.MANAGE_LISTS, event)
    refuse_if_over(event)
    imported, checker = ImportedLists(), Checker.for_stage(stage)
    batch = _by_owner(read_batch(checker.decks, files), Owners(event), imported.left_out)
    settled = set() if replace else set(lists_of_any_round(checker).values_list("player", flat=True))
    for player, sent in batch.items():
        if player.pk in settled:
            imported.kept += 1
            continue
        try:
            verdict = readable(checker.check(sent.source, player.pk))
            imported.saved.append(save_list(actor, player, stage, checker, verdict))
        except ActionRefusedError as refusal:
            imported.left_out.append(LeftOut(sent.place, player.name, str(refusal)))
    return imported


def _by_owner(batch: list[Sent], owners: Owners, left_out: list[LeftOut]) -> dict[Player, Sent]:
    """Keep one list for each player: the later one, if they answered a form twice."""
    found: dict[Player, Sent] = {}
    for sent in batch:
        players = owners.of(sent)
        if len(players) != 1:
            why = _("Several players fit: give an email.") if players else _("No player has this name or email.")
            words = [clue for clue in sent.clues if not sent.is_file and any(map(str.isalpha, clue))]
            left_out.append(LeftOut(sent.place, one_line(", ".join(words))[:120], why))
            continue
        player = players.pop()
        if player in found and not sent.source:
            continue
        if earlier := found.get(player):
            left_out.append(LeftOut(earlier.place, player.name, _("A later list of this player was taken.")))
        found[player] = sent
    return found
