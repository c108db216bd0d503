"""Judging lists as an event must: its format, its date, its accepted cards, the player's pool and team."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from decklists.models import Decklist, Pool
from decklists.queries.catalogue import SiteCatalogue, catalogue_of
from decklists.queries.formats import rules_in_force
from decklists.queries.lists import from_stage
from engine.decks.deck import Deck
from engine.decks.problems import Problem
from engine.decks.rules import Presentation
from engine.decks.verdict import Verdict, judge
from engine.games import Build
from tournaments.models import Event, Stage


class Checker:
    """Made once for any number of lists of one format."""

    def __init__(self, event: Event, format_key: str, from_stage: int = 1) -> None:
        self.event, self.format_key, self.from_stage = event, format_key, from_stage
        self.decks = event.game.decks
        self.rules = rules_in_force(event, format_key)

    @classmethod
    def for_stage(cls, stage: Stage) -> Self:
        return cls(stage.event, stage.format_key, from_stage(stage))

    @cached_property
    def catalogue(self) -> SiteCatalogue:
        return catalogue_of(self.event.game, self.event.organisation_id)

    @cached_property
    def accepted(self) -> list[str]:
        return list(self.event.accepted_cards.values_list("name", flat=True))

    def pool_of(self, player_id: int | None) -> Pool | None:
        if player_id is None or self.event.game.format(self.format_key).build is Build.CONSTRUCTED:
            return None
        return Pool.objects.filter(player_id=player_id, format_key=self.format_key, from_stage=self.from_stage).first()

    def check(self, source: bytes | str, player_id: int | None = None) -> Verdict:
        pool = self.pool_of(player_id)
        rules, cards = self.rules, pool.deck if pool else None
        return judge(self.decks, source, rules.format, self.catalogue, rules.day, cards, self.accepted)

    def check_team(self, decks: Sequence[Deck], player_id: int) -> list[Problem]:
        """What the decks of one player's team break together."""
        if len(decks) < 2:
            return []
        pool = self.pool_of(player_id)
        shared = self.decks.check_team_pool(decks, pool.deck, self.rules) if pool and pool.is_shared else []
        # A line number would point into one teammate's text only.
        return [replace(problem, line=None) for problem in (*self.decks.check_team(decks, self.rules), *shared)]


def check_presentation(decklist: Decklist, presented: Presentation) -> list[Problem]:
    """Why a deck may not be presented in a game, given the registered list."""
    event = decklist.event
    return event.game.decks.check_sideboarding(decklist.deck, presented, rules_in_force(event, decklist.format_key))
