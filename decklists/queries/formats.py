"""A format as this site plays it, with the site's and the house's rulings, and judging an event's lists by it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

from django.db.models import Q

from decklists.models import Decklist, FormatRuling, HouseFormat, Pool
from decklists.queries.catalogues import SiteCatalogue, catalogue_of
from decklists.queries.lists import from_stage
from engine.decks.deck import Deck
from engine.decks.formats import FormatRules, Kind, RulesInForce
from engine.decks.problems import Problem
from engine.decks.rules import Presentation
from engine.decks.verdict import Verdict, judge
from engine.games import Build, Game
from tournaments.models import Event, Stage


def rules_of(game: Game, format_key: str, house: HouseFormat | None = None) -> FormatRules:
    rules = game.decks.formats[game.format(format_key).key]
    rows = list(FormatRuling.objects.filter(Q(house=None) | Q(house=house), game_key=game.key, format_key=format_key))
    site = [row.ruling for row in rows if row.house_id is None]
    # Sets add up, so the site's dates for a set must take the place of the game's.
    redated = {ruling.subject.upper() for ruling in site if ruling.kind is Kind.SET}
    kept = (ruling for ruling in rules.rulings if ruling.kind is not Kind.SET or ruling.subject.upper() not in redated)
    rules = replace(rules, rulings=tuple(kept)).overlay(site)
    return rules.overlay((row.ruling for row in rows if row.house_id), house=True) if house else rules


def house_format_of(event: Event, format_key: str) -> HouseFormat | None:
    return HouseFormat.objects.filter(uses__event=event, game_key=event.game_key, format_key=format_key).first()


def rules_in_force(event: Event, format_key: str) -> RulesInForce:
    """Return the format's rules on the day that the event starts, in its time zone."""
    return rules_of(event.game, format_key, house_format_of(event, format_key)).at(event.starts_on)


class Checker:
    """Judges an event's lists of one format. It reads the rules and the catalogue once."""

    def __init__(self, event: Event, format_key: str, from_stage: int = 1, from_round: int = 1) -> None:
        self.event, self.format_key, self.from_stage, self.from_round = event, format_key, from_stage, from_round
        self.decks = event.game.decks
        self.rules = rules_in_force(event, format_key)

    @classmethod
    def for_stage(cls, stage: Stage) -> Self:
        return cls(stage.event, stage.format_key, from_stage(stage))

    def for_round(self, number: int) -> Self:
        """Return the same checker, for the lists that count from this round."""
        other = copy(self)
        other.from_round = number
        return other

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
        """Find the rules that the decks of one player's team break together."""
        if len(decks) < 2:
            return []
        pool = self.pool_of(player_id)
        shared = self.decks.check_team_pool(decks, pool.deck, self.rules) if pool and pool.is_shared else []
        # A line number would point into one teammate's text only.
        return [replace(problem, line=None) for problem in (*self.decks.check_team(decks, self.rules), *shared)]


def check_presentation(decklist: Decklist, presented: Presentation) -> list[Problem]:
    """Say why a deck may not be presented in a game, given the registered list."""
    event = decklist.event
    return event.game.decks.check_presented(decklist.deck, presented, rules_in_force(event, decklist.format_key))
