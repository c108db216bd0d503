"""A person's saved decks: their verdict today, and the events that would take them."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from decklists.models import SavedDeck
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import rules_of
from decklists.queries.lists import is_locked, list_of, list_stages, stage_in_play
from decklists.queries.rounds import open_round
from engine.decks.verdict import Verdict, judge
from engine.games import Game
from tournaments.models import Entry, Event, Player, Stage

MOST_EVENTS = 10


class Opening(NamedTuple):
    stage: Stage
    from_round: int
    version: int
    """That of the list which a deck would replace, or 0."""
    has_list: bool


class TodaysChecker:
    """Judges lists by today's official rules. It reads each catalogue and format once."""

    def __init__(self) -> None:
        self.rules_of, self.catalogue_of, self.day = cache(rules_of), cache(catalogue_of), timezone.localdate()

    def check(self, game: Game, format_key: str, source: bytes | str) -> Verdict:
        return judge(game.decks, source, self.rules_of(game, format_key), self.catalogue_of(game), self.day)

    def verdict_of(self, deck: SavedDeck) -> Verdict:
        return self.check(deck.game, deck.format_key, deck.text)


def with_verdicts(decks: Iterable[SavedDeck]) -> list[tuple[SavedDeck, Verdict]]:
    checker = TodaysChecker()
    return [(deck, checker.verdict_of(deck)) for deck in decks]


def playable_decks(user: User) -> QuerySet[SavedDeck]:
    return user.saved_decks.exclude(text="").defer("text")


def decks_for(user: User, stage: Stage) -> list[SavedDeck]:
    """Return a person's decks of an event's game, those of the stage's format first."""
    decks = playable_decks(user).filter(game_key=stage.event.game_key)
    return sorted(decks, key=lambda deck: deck.format_key != stage.format_key)


def openings_for(deck: SavedDeck) -> list[Opening]:
    """Return where the deck's owner may still submit a list of its game, once an event."""
    playing = Player.objects.filter(user=deck.owner_id, entry__status__in=(Entry.Status.ACTIVE, Entry.Status.WAITING))
    events = Event.objects.filter(
        pk__in=playing.values("event"),
        game_key=deck.game_key,
        is_draft=False,
        status__in=(Event.Status.REGISTRATION, Event.Status.RUNNING),
    ).exclude(lists=Event.Lists.NONE)
    found = []
    for event in events.prefetch_related("stages")[:MOST_EVENTS]:
        stages = list_stages(event)
        fitting = (stage for stage in stages if stage.format_key == deck.format_key and not is_locked(stage))
        found.append(next(fitting, stage_in_play(stages)))
    return [_opening(stage, stage.event.players.get(user=deck.owner_id)) for stage in found if not is_locked(stage)]


def _opening(stage: Stage, player: Player) -> Opening:
    from_round = open_round(player, stage)
    current = list_of(player, stage, from_round)
    version = current.version if current and current.from_round == from_round else 0
    return Opening(stage, from_round, version, has_list=current is not None)
