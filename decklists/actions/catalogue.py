"""Importing and adding cards. An actor of None is whoever runs the `ronde` command, who already holds the data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.models import Organisation, User
from accounts.permissions import Permission, require, require_administrator
from decklists.actions.rechecks import ask_recheck
from decklists.editions import cards_of, current_edition, lock_catalogue, revise, write_edition
from decklists.models import AddedCard
from decklists.models.catalogue import MAX_KEY_LENGTH
from decklists.queries.catalogue import PublishedCards
from decklists.storable import storable
from engine.cards.card import Card, name_key
from engine.files.opening import Progress
from engine.games import Game, all_games, get_game
from engine.text import Text
from tournaments.models import Event

MAX_ADDED_BY_ORGANISATION = 5000


@dataclass(frozen=True)
class Imported:
    read: int
    """Cards in the files."""
    total: int
    """Cards in the catalogue afterwards, added ones aside."""
    as_additions: bool
    ignored: tuple[str, ...]
    skipped: tuple[Text, ...] = ()
    """Why each optional part of a download is missing."""


def import_cards(
    game: Game,
    paths: Iterable[Path],
    *,
    replace: bool = False,
    reading: Progress | None = None,
    saving: Progress | None = None,
) -> Imported:
    """All or nothing. Cards that the files leave out stay, unless `replace`; added cards always do."""
    others = [other.cards for other in all_games().values() if other.key != game.key]
    harvest = game.cards.read(paths, reading, others)
    if harvest.additions_only:
        add_cards(None, game, harvest.cards)
    else:
        store_cards(game, harvest.cards, replace=replace, progress=saving)
    edition = current_edition(game)
    return Imported(len(harvest.cards), edition.size if edition else 0, harvest.additions_only, harvest.ignored)


def store_cards(game: Game, cards: Sequence[Card], *, replace: bool = False, progress: Progress | None = None) -> None:
    previous = current_edition(game)
    kept = None if replace else previous
    merged = _merged(game, cards_of(kept), cards) if kept else cards
    write_edition(game, merged, previous, max(len(cards), kept.size if kept else 0), progress)
    ask_recheck(Event.objects.filter(game_key=game.key))


def _merged(game: Game, stored: Iterable[Card], cards: Sequence[Card]) -> Iterator[Card]:
    new = {card.key: card for card in cards}
    for old in stored:
        yield game.cards.refresh(old, new.pop(old.key)) if old.key in new else old
    yield from new.values()


def add_cards(actor: User | None, game: Game, cards: Sequence[Card], organisation: Organisation | None = None) -> int:
    """Add cards, or replace earlier additions, for an organisation's events or for the whole site."""
    _require_keeper(actor, organisation)
    by_key = {storable(card.key)[:MAX_KEY_LENGTH]: card for card in cards}
    if not by_key:
        raise RefusedError(_("The table holds no card."), "no_cards")
    for format_key in sorted({key for card in cards for key in card.legalities}):
        game.format(format_key)  # A misspelt format would leave the card illegal without a word.
    published = PublishedCards(game.key).find({name_key(card.name) for card in cards})
    known = {key for found in published.values() for card in found for key in (card.key, name_key(card.name))}
    rows = [
        AddedCard(
            game_key=game.key,
            organisation=organisation,
            key=key,
            data=storable(card.to_json()),
            is_correction=bool({card.key, name_key(card.name)} & known),
        )
        for key, card in by_key.items()
    ]
    with transaction.atomic():
        lock_catalogue(game)
        earlier = AddedCard.objects.filter(game_key=game.key, organisation=organisation)
        earlier.filter(pk__in=[pk for pk, key in earlier.values_list("pk", "key") if key in by_key]).delete()
        if organisation and earlier.count() + len(rows) > MAX_ADDED_BY_ORGANISATION:
            words = {"limit": MAX_ADDED_BY_ORGANISATION}
            raise RefusedError(_("An organisation may add %(limit)s cards a game at most.") % words, "too_many_cards")
        AddedCard.objects.bulk_create(rows, batch_size=500)
        _changed(game, organisation)
    return len(rows)


@transaction.atomic
def remove_added_card(actor: User, added: AddedCard) -> None:
    _require_keeper(actor, added.organisation)
    added.delete()
    _changed(get_game(added.game_key), added.organisation)


def _require_keeper(actor: User | None, organisation: Organisation | None) -> None:
    if actor and organisation:
        require(actor, Permission.CREATE_EVENTS, organisation)
    elif actor:
        require_administrator(actor)


def _changed(game: Game, organisation: Organisation | None) -> None:
    revise(game)
    ask_recheck((organisation.events if organisation else Event.objects).filter(game_key=game.key))
