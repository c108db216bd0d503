"""Getting a Unique's text and numbers: from the game's public source, or from its player with staff's confirmation."""

import json
import logging
from collections.abc import Collection, Iterable
from datetime import timedelta
from importlib.metadata import version

import httpx
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from decklists.downloading import mirrored
from decklists.models import Decklist
from decklists.queries.catalogues import catalogue_of
from engine.cards.card import Card
from engine.decks.deck import Deck
from engine.decks.verdict import read_pool
from engine.games import Game, get_game
from engine.referee.fields import check_object
from engine.referee.positions import referee_of
from engine.table.faces import Json
from online.models import EnteredUnique, FetchedUnique, RemoteSettings
from online.queries.referee import known_details, own_uniques, uniques_of
from online.queries.rooms import site_settings
from tournaments.audit import Change, record
from tournaments.locking import event_locked, event_locked_for
from tournaments.models import Event
from web.errors import ActionRefusedError
from web.tasks import start_task
from web.text import storable
from web.throttle import Throttle

ENTERED = Change(
    "unique.entered",
    _("%(actor)s entered the text of a Unique for %(subject)s."),
    own=_("%(actor)s entered the text of a Unique."),
)
CONFIRMED = Change("unique.confirmed", _("%(actor)s confirmed the text of a Unique for %(subject)s."))
REJECTED = Change("unique.rejected", _("%(actor)s rejected the text of a Unique for %(subject)s."))
TIMEOUT = 5
LARGEST_REPLY = 256 * 1024
MOST_AT_ONCE = 100
MOST_WHILE_WAITING = 6
"""Fetched during a practice player's own request."""
PRACTICE_FETCHES = Throttle("uniques", 30, 60)
"""For the whole site, so that pasted lists cannot flood the source."""
MOST_FOR_PRACTICE = 200
FIRST_RETRY = timedelta(minutes=2)
LONGEST_RETRY = timedelta(days=1)

logger = logging.getLogger(__name__)


def want_uniques(game: Game, decks: Iterable[Deck]) -> list[str]:
    """Have these lists' Uniques fetched soon, if the operator allows it. Returns their references."""
    uniques = uniques_of(game)
    references = sorted({reference for deck in decks for reference in uniques.in_deck(deck)}) if uniques else []
    if not references or not site_settings().fetches_uniques:
        return []
    rows = (FetchedUnique(game_key=game.key, reference=reference) for reference in references)
    FetchedUnique.objects.bulk_create(rows, ignore_conflicts=True)
    start_task("online.tasks.fetch_uniques")
    return references


def want_uniques_of(events: QuerySet[Event]) -> None:
    """For the lists that were there before fetching, or the online table, was switched on."""
    online = events.filter(remote__mode=RemoteSettings.Mode.TABLE)
    for event in online.filter(status__in=(Event.Status.REGISTRATION, Event.Status.RUNNING)):
        want_uniques(
            event.game, (each.deck for each in Decklist.objects.filter(event=event, is_current=True).iterator())
        )


def fetch_for_practice(game: Game, text: str) -> None:
    """Fetch a list's Uniques now, since a practice table is dealt once full. Call it outside any transaction."""
    if (uniques := uniques_of(game)) and site_settings().fetches_uniques:
        deck = read_pool(game.decks, text, catalogue_of(game)).deck
        lines = [line for line in deck.lines if line.card and uniques.reference(line.card)]
        if lines and PRACTICE_FETCHES.count("site"):
            fetch_due(want_uniques(game, [Deck(tuple(lines[:MOST_WHILE_WAITING]))]))


def fetch_due(references: Collection[str] | None = None) -> None:
    """Fetch the Uniques that are due. A failure ends the run, and doubles that card's wait."""
    due = FetchedUnique.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    rows = list((due if references is None else due.filter(reference__in=references))[:MOST_AT_ONCE])
    if not rows or not site_settings().fetches_uniques:
        return
    headers = {"User-Agent": f"Ronde/{version('ronde')}", "Accept": "application/json"}
    with httpx.Client(headers=headers, timeout=TIMEOUT) as client:
        for row in rows:
            uniques, same = uniques_of(get_game(row.game_key)), FetchedUnique.objects.filter(pk=row.pk)
            assert uniques is not None
            try:
                details = uniques.read_reply(row.reference, _get_json(client, uniques.url(row.reference)))
            except (httpx.HTTPError, ValueError, RecursionError) as error:
                logger.warning("The details of %s could not be fetched: %s", row.reference, error)
                wait = min(FIRST_RETRY * 2 ** min(row.failures, 10), LONGEST_RETRY)
                same.update(failures=row.failures + 1, due_at=timezone.now() + wait)
                return
            same.update(due_at=None, **({"details": storable(details)} if details else {}))


def _get_json(client: httpx.Client, url: str) -> object:
    body = b""
    with client.stream("GET", mirrored(url)) as reply:
        for chunk in reply.raise_for_status().iter_bytes():
            body += chunk
            if len(body) > LARGEST_REPLY:
                raise ValueError("the reply is too large")
    return json.loads(body)


def enter_unique(actor: User, event: Event, reference: str, details: Json) -> EnteredUnique:
    """For a Unique of the actor's own list. A new entry takes the place of one that is not yet confirmed."""
    with event_locked(event):
        player = event.players.filter(user=actor).first()
        if player is None:
            raise PermissionDenied
        card = own_uniques(player).get(reference)
        if card is None:
            raise ActionRefusedError(gettext("Your list does not hold this Unique."), "not_in_list")
        if known_details(event.game, [reference], event):
            raise ActionRefusedError(gettext("This Unique’s text is already known."), "already_known")
        entered = _checked(event.game, card, reference, details)
        player.entered_uniques.filter(reference=reference).delete()
        entered.event, entered.player = event, player
        entered.save()
        record(event, actor, ENTERED, player, entries=[player.entry])
        return entered


def rule_on_unique(actor: User, event: Event, entry_id: int, *, confirm: bool) -> None:
    """Staff compare the entry with the card. An entry that its player has replaced since can no longer be found."""
    with event_locked_for(actor, Permission.MANAGE_LISTS, event):
        entered = event.entered_uniques.filter(pk=entry_id).select_related("player__entry").first()
        if entered is None or entered.player is None:
            raise ActionRefusedError(gettext("This entry has been changed or removed. Look at it again."), "stale")
        if confirm and entered.player.user_id == actor.pk:
            raise ActionRefusedError(gettext("Another member of staff must confirm your own card."), "own_card")
        if not confirm:
            entered.delete()
        elif not event.entered_uniques.filter(pk=entry_id, is_confirmed=False).update(is_confirmed=True):
            return
        record(event, actor, CONFIRMED if confirm else REJECTED, entered.player, entries=[entered.player.entry])


@transaction.atomic
def enter_practice_unique(actor: User, game: Game, reference: str, details: Json) -> EnteredUnique:
    """It serves only the actor's own practice, so nobody confirms it."""
    entered = _checked(game, find_unique(game, reference), reference, details)
    actor.practice_uniques.filter(game_key=game.key, reference=reference).delete()
    if actor.practice_uniques.count() >= MOST_FOR_PRACTICE:
        actor.practice_uniques.filter(pk__in=list(actor.practice_uniques.values_list("pk", flat=True)[:1])).delete()
    entered.user = actor
    entered.save()
    return entered


def find_unique(game: Game, reference: str) -> Card:
    uniques = uniques_of(game)
    deck = read_pool(game.decks, f"1 {reference}", catalogue_of(game)).deck
    if card := uniques and uniques.in_deck(deck).get(reference):
        return card
    raise ActionRefusedError(gettext("This is not the reference of a Unique."), "not_unique")


def _checked(game: Game, card: Card, reference: str, details: Json) -> EnteredUnique:
    """Raises `InputError` with the word that the referee cannot read, so that a slip is mended at once."""
    referee = referee_of(game)
    assert referee.uniques is not None
    check_object("details", details, referee.uniques.fields)
    if missing := [field.key for field in referee.uniques.fields if field.kind != "text" and field.key not in details]:
        raise ActionRefusedError(gettext("These are missing: %(keys)s.") % {"keys": ", ".join(missing)}, "incomplete")
    details = storable(details)
    referee.compile(referee.uniques.complete(card, details))
    return EnteredUnique(game_key=game.key, reference=reference, name=card.name[:300], details=details)
