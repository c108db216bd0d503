"""A format as this site plays it: the game's rules, the site's rulings, then a house format's."""

from dataclasses import replace

from django.db.models import Q

from decklists.models import FormatRuling, HouseFormat
from engine.decks.formats import FormatRules, Kind, RulesInForce
from engine.games import Game
from tournaments.models import Event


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
    """On the day that the event starts, where it is played."""
    return rules_of(event.game, format_key, house_format_of(event, format_key)).at(event.starts_on)
