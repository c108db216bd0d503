"""The engine's `Catalogue`, on the database."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from uuid import UUID

from django.db.models import F, Q, QuerySet

from accounts.models import Organisation
from decklists.models import AddedCard, Catalogue, Edition, Lookup, StoredCard
from engine.cards.card import Card, Legality, merge_cards, name_key
from engine.cards.catalogue import MemoryCatalogue, NearNames
from engine.games import Game

_KEYS_A_QUERY = 10_000
_KEYS_KEPT = 20_000
_COMPLETIONS = 8
_LIMITED = (Legality.BANNED, Legality.RESTRICTED)


class PublishedCards:
    """The current edition. What a process has read of it is kept for the next list."""

    def __init__(self, game_key: str) -> None:
        self._edition = Edition.objects.filter(game_key=game_key, is_current=True)
        self._found: dict[str, list[Card]] = {}
        self._banned: dict[str, list[Card]] = {}

    def find(self, keys: Collection[str]) -> dict[str, list[Card]]:
        if len(self._found) > _KEYS_KEPT:
            self._found = {}
        found = self._found
        missing = [key for key in keys if key not in found and key.isprintable()]
        for start in range(0, len(missing), _KEYS_A_QUERY):
            found.update(self._read(missing[start : start + _KEYS_A_QUERY]))
        return {key: cards for key in keys if (cards := found.get(key))}

    def _read(self, keys: list[str]) -> dict[str, list[Card]]:
        # The edition is chosen in the same statement, so a swap is never seen half done.
        rows = Lookup.objects.filter(edition=self._edition.values("pk")[:1], key__in=keys)
        cards: dict[str, list[Card]] = {key: [] for key in keys}
        for key, _, data in sorted(rows.values_list("key", "card_id", "card__data")):
            cards[key].append(Card.from_json(json.loads(data)))
        return cards

    def all_cards(self) -> list[Card]:
        rows = StoredCard.objects.filter(edition=self._edition.values("pk")[:1]).values_list("data", flat=True)
        return [Card.from_json(json.loads(data)) for data in rows]

    def banned_in(self, format_key: str) -> list[Card]:
        """Return the cards that are banned or restricted in a format. The first call scans the edition."""
        if format_key not in self._banned:
            marks = [Q(data__contains=f'{json.dumps(format_key)}:"{status}"') for status in _LIMITED]
            rows = StoredCard.objects.filter(marks[0] | marks[1], edition=self._edition.values("pk")[:1])
            self._banned[format_key] = [
                Card.from_json(json.loads(data)) for data in rows.values_list("data", flat=True)
            ]
        return self._banned[format_key]

    @cached_property
    def exists(self) -> bool:
        return self._edition.exists()

    @cached_property
    def names(self) -> dict[str, str]:
        """Return the card names by `name_key`, in alphabetical order."""
        text = self._edition.values_list("names", flat=True).first()
        return dict(line.split("\t", 1) for line in text.split("\n")) if text else {}

    @cached_property
    def near(self) -> NearNames:
        return NearNames(self.names.values())


class SiteCatalogue:
    """The published cards, under those added for the site and for one organisation."""

    def __init__(self, published: PublishedCards, added: Iterable[AddedCard]) -> None:
        rows = list(added)
        self._published = published
        self._added = MemoryCatalogue(row.card for row in rows)
        self._by_name = {name_key(card.name): card for card in self._added.cards.values()}
        self._corrections = {row.card.key for row in rows if row.is_correction}

    def find(self, keys: Collection[str]) -> Mapping[str, Sequence[Card]]:
        if self._added.is_empty():
            return self._published.find(keys)
        added = self._added.find(keys)
        # An added spelling must also lead to the published card that it belongs to.
        others = {key for cards in added.values() for card in cards for key in card.lookup_keys()}
        published = self._published.find({*keys, *others})
        merged: dict[str, Card] = {}
        twins: dict[str, Card] = {}
        for card in {card for cards in published.values() for card in cards}:
            if twin := self._added.cards.get(card.key) or self._by_name.get(name_key(card.name)):
                merged[card.key] = twins[twin.key] = self._merge(card, twin)
        found = {
            key: [merged.get(card.key, card) for card in published.get(key, ())]
            + [twins.get(card.key, card) for card in added.get(key, ())]
            for key in keys
        }
        return {key: list({card.key: card for card in cards}.values()) for key, cards in found.items() if cards}

    def all_cards(self) -> list[Card]:
        """Reads the whole edition: not for a page."""
        return list({card.key: card for card in (*self._published.all_cards(), *self.added_cards())}.values())

    def added_cards(self) -> list[Card]:
        """Return the added cards, each merged with the published card that it corrects."""
        found = self.find({name_key(card.name) for card in self._added.cards.values()})
        return [card for cards in found.values() for card in cards]

    def _merge(self, published: Card, added: Card) -> Card:
        if added.key in self._corrections:
            return replace(merge_cards(published, added), name=published.name)
        return replace(merge_cards(added, published), key=published.key, legalities=published.legalities)

    def suggest(self, spellings: Collection[str]) -> Mapping[str, Sequence[str]]:
        if not spellings:
            return {}
        added, published = self._added.suggest(spellings), self._published.near.suggest(spellings)
        return {spelling: list(dict.fromkeys([*added[spelling], *published[spelling]]))[:3] for spelling in spellings}

    def is_empty(self) -> bool:
        return self._added.is_empty() and not self._published.exists

    def banned_in(self, format_key: str) -> list[Card]:
        """Return the cards that are banned or restricted in a format, with the added cards and corrections."""
        listed = [*self._published.banned_in(format_key), *self._added.cards.values()]
        found = self.find({name_key(card.name) for card in listed}) if self._by_name else {"": listed}
        cards = {card.key: card for cards in found.values() for card in cards}
        return [card for card in cards.values() if card.legalities.get(format_key) in _LIMITED]

    def complete(self, start: str) -> list[str]:
        return self.names_holding(start)[:_COMPLETIONS]

    def names_holding(self, letters: str) -> list[str]:
        """Return the names that begin with these letters, then names that hold them."""
        wanted = name_key(letters)
        if len(wanted) < 2:
            return []
        added = {name_key(name): name for card in self._by_name.values() for name in (card.name, *card.names.values())}
        found = {key: name for names in (added, self._published.names) for key, name in names.items() if wanted in key}
        best = sorted(found, key=lambda key: (not key.startswith(wanted), len(key), key))
        return [found[key] for key in best]


def cards_added_by(organisation: Organisation | None) -> QuerySet[AddedCard]:
    """Return the cards that an organisation added or, with None, those added for the whole site."""
    return AddedCard.objects.filter(organisation=organisation).order_by("game_key", "key")


def catalogue_of(game: Game, organisation_id: int | None = None) -> SiteCatalogue:
    """Return a game's catalogue. It costs one query, then at most one for each list checked."""
    revision = Catalogue.objects.filter(game_key=game.key).values_list("revision", flat=True)[:1]
    return _site_catalogue(game.key, next(iter(revision), None), organisation_id)


@lru_cache(maxsize=16)
def _site_catalogue(game_key: str, revision: UUID | None, organisation_id: int | None) -> SiteCatalogue:
    added = AddedCard.objects.filter(Q(organisation=None) | Q(organisation_id=organisation_id), game_key=game_key)
    return SiteCatalogue(_published(game_key, revision), added.order_by(F("organisation").asc(nulls_first=True)))


@lru_cache(maxsize=8)
def _published(game_key: str, revision: UUID | None) -> PublishedCards:
    return PublishedCards(game_key)
