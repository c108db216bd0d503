"""Saved decks. Only their owner sees them, so their changes are in no event's log."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.queries import lock_account
from decklists.actions.lists import readable, submit_list
from decklists.models import Decklist, SavedDeck
from decklists.queries.decks import TodaysChecker
from decklists.queries.lists import editable_text
from engine.cards.card import Card, name_key, reference_key
from engine.decks import adding
from engine.games import Game, event_game
from tournaments.models import Player, Stage
from web.errors import ActionRefusedError
from web.text import one_line, storable

MAX_DECKS = 200
MAX_LENGTH = 20_000
MAX_COPIES = 99


@contextmanager
def decks_locked(actor: User, deck: SavedDeck | None = None) -> Iterator[None]:
    """Open a transaction, lock the account, and reload one of its decks."""
    if actor.is_guest or (deck and deck.owner_id != actor.pk):
        raise PermissionDenied
    with transaction.atomic():
        lock_account(actor)
        if deck:
            try:
                deck.refresh_from_db()
            except SavedDeck.DoesNotExist:
                raise ActionRefusedError(_("This deck has been deleted."), "deck_deleted") from None
        yield


def save_deck(
    actor: User, deck: SavedDeck | None, game_key: str, format_key: str = "", name: str = "", source: bytes | str = ""
) -> SavedDeck:
    """Create or replace a deck, legal or not. It may be empty, to be built from the card search."""
    game = event_game(game_key)
    game_format = game.format(format_key or ("" if game.has_cards else game.formats[0].key))
    text, title = _read(game, game_format.key, source)
    with decks_locked(actor, deck):
        if deck is None and actor.saved_decks.count() >= MAX_DECKS:
            why = _("You may save %(limit)s decks at most. Delete one first.")
            raise ActionRefusedError(why % {"limit": MAX_DECKS}, "too_many_decks")
        deck = deck or SavedDeck(owner=actor)
        deck.game_key, deck.format_key, deck.text = game.key, game_format.key, text
        deck.name = (one_line(name) or one_line(title) or _("Untitled deck"))[:100]
        deck.updated_at = timezone.now()
        deck.save()
        return deck


def _read(game: Game, format_key: str, source: bytes | str) -> tuple[str, str]:
    """Return a list's text and its own title. A deck builder's long export is kept as one card a line."""
    if isinstance(source, str) and not source.strip():
        return "", ""
    verdict = readable(TodaysChecker().check(game, format_key, source))
    text = verdict.text
    if len(text) > MAX_LENGTH and game.has_cards and not game.decks.read(text).lines:
        text = game.decks.exports[0].write(verdict.deck)
    return _within_limit(text), verdict.deck.title


def _within_limit(text: str) -> str:
    if len(text) > MAX_LENGTH:
        why = _("A saved deck may have %(limit)s characters at most.")
        raise ActionRefusedError(why % {"limit": MAX_LENGTH}, "deck_too_long")
    return str(storable(text))


def delete_deck(actor: User, deck: SavedDeck) -> None:
    """Delete a deck. The lists that were submitted from it stay."""
    with decks_locked(actor, deck):
        deck.delete()


def add_to_deck(actor: User, deck: SavedDeck, card: str, quantity: int = 1, section: str = "") -> Card:
    """Add copies of the card that has this name or reference, by default in the section that its type calls for."""
    if not 1 <= quantity <= MAX_COPIES:
        raise ActionRefusedError(_("Add from 1 to %(limit)s copies.") % {"limit": MAX_COPIES}, "bad_quantity")
    with decks_locked(actor, deck):
        game, checker = deck.game, TodaysChecker()
        found = _find_card(checker, game, card)
        rules = checker.rules_of(game, deck.format_key).at(timezone.localdate())
        read = partial(checker.check, game, deck.format_key)
        text = adding.add_card(game.decks, rules, read, deck.text, found, quantity, section, get_language() or "en")
        deck.text, deck.updated_at = _within_limit(text), timezone.now()
        deck.save()
        return found


def _find_card(checker: TodaysChecker, game: Game, name: str) -> Card:
    found = checker.catalogue_of(game).find([name_key(name), reference_key(name)])
    cards = {card.key: card for cards in found.values() for card in cards}.values()
    named = [card for card in cards if card.name == name] or list(cards)
    if not named:
        raise ActionRefusedError(_("The catalogue has no card named “%(name)s”.") % {"name": name}, "unknown_card")
    if len(named) > 1:
        why = _("Several cards go by that name. Choose one of: %(cards)s.")
        raise ActionRefusedError(why % {"cards": " · ".join(card.name for card in named[:10])}, "ambiguous_card")
    return named[0]


def save_list_as_deck(actor: User, decklist: Decklist) -> SavedDeck:
    """Copy a list that the actor may see. Somebody else's comments are left out, and doing it twice saves one deck."""
    event = decklist.event
    is_whole = decklist.is_text or decklist.player.user_id == actor.pk
    text = editable_text(decklist) if is_whole else event.game.decks.exports[0].write(decklist.deck)
    with decks_locked(actor):
        same = actor.saved_decks.filter(game_key=event.game_key, format_key=decklist.format_key, text=text).first()
        name = decklist.name or decklist.archetype or event.name
        return same or save_deck(actor, None, event.game_key, decklist.format_key, name, text)


def submit_deck(
    actor: User,
    deck: SavedDeck,
    player: Player,
    stage: Stage,
    *,
    seen_version: int | None = None,
    from_round: int | None = None,
) -> Decklist:
    """Submit a copy of a deck as a player's list. Later changes to the deck do not reach the event."""
    if deck.owner_id != actor.pk:
        raise PermissionDenied
    if deck.game_key != player.event.game_key:
        raise ActionRefusedError(_("This deck is for another game."), "other_game")
    return submit_list(
        actor, player, deck.text, stage, name=deck.name, seen_version=seen_version, from_round=from_round
    )
