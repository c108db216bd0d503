"""Card search. Each process indexes a game's cards at its first search, and again when they change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from threading import Lock
from typing import Any
from uuid import UUID

from django.utils import timezone

from decklists.editions import cards_of, current_edition
from decklists.models import Catalogue
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import rules_of
from engine.cards.card import Card, name_key
from engine.cards.search import CardIndex, Query
from engine.games import Game

MAX_COST = 1000


@dataclass
class _Indexed:
    revision: UUID | None
    sources: tuple[object, ...]
    """What the index was built from. A revision also follows an organisation's own cards, which it leaves out."""
    index: CardIndex
    allowed: dict[str, tuple[object, dict[str, bool]]] = field(default_factory=dict)
    """By format: the day and rulings that were applied, and the answer for each card met so far."""


_indexed: dict[str, _Indexed] = {}
_building = Lock()


class FoundCards(Sequence[Card]):
    """Search results. Only the slice that a page shows is read whole from the catalogue."""

    def __init__(self, game: Game, cards: list[Card]) -> None:
        self._game, self._cards = game, cards

    def __len__(self) -> int:
        return len(self._cards)

    def __getitem__(self, index: Any) -> Any:
        shown = self._cards[index] if isinstance(index, slice) else [self._cards[index]]
        found = catalogue_of(self._game).find({name_key(card.name) for card in shown})
        whole = {card.key: card for cards in found.values() for card in cards}
        cards = [whole.get(card.key, card) for card in shown]
        return cards if isinstance(index, slice) else cards[0]


def search_cards(game: Game, query: Query, format_key: str = "") -> FoundCards:
    """Search the site's cards. With a format, keep those that it allows today."""
    indexed = _index_of(game)
    cards = indexed.index.search(query)
    return FoundCards(game, list(filter(_allowed_in(game, format_key, indexed), cards)) if format_key else cards)


def _index_of(game: Game) -> _Indexed:
    revision = Catalogue.objects.filter(game_key=game.key).values_list("revision", flat=True).first()
    with _building:
        if game.key not in _indexed or _indexed[game.key].revision != revision:
            edition, added = current_edition(game), list(catalogue_of(game).added_cards())
            sources = (edition and (edition.pk, edition.created_at), added)
            if game.key in _indexed and _indexed[game.key].sources == sources:
                index = _indexed[game.key].index
            else:
                # Freed first, so that two indexes are never in memory together.
                _indexed.pop(game.key, None)
                index = CardIndex(
                    chain(cards_of(edition) if edition else (), added), game.decks.groups, game.decks.trim
                )
            _indexed[game.key] = _Indexed(revision, sources, index)
        return _indexed[game.key]


def _allowed_in(game: Game, format_key: str, indexed: _Indexed) -> Callable[[Card], bool]:
    rules, today = rules_of(game, format_key), timezone.localdate()
    applied, answers = indexed.allowed.get(format_key, (None, {}))
    if applied != (today, rules):
        answers = {}
        indexed.allowed[format_key] = (today, rules), answers
    allows = game.decks.card_filter(rules.at(today), catalogue_of(game))

    def is_allowed(card: Card) -> bool:
        if card.key not in answers:
            answers[card.key] = allows(card)
        return answers[card.key]

    return is_allowed
