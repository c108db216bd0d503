"""A house scale, for games whose publisher has no penalty guide. Organisations edit it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.penalties.policy import (
    Category,
    Circumstance,
    Infraction,
    Ladder,
    LateStep,
    Level,
    PenaltyPolicy,
    Sanction,
    Scale,
)
from engine.text import Text

_PLAY = Category("play", Text("Play errors", "Erreurs de jeu"), Ladder(same_infraction=3))
_TOURNAMENT = Category("tournament", Text("Tournament errors", "Erreurs de tournoi"), Ladder(same_infraction=2))
_CONDUCT = Category("conduct", Text("Conduct", "Comportement"), Ladder(same_infraction=2))
CATEGORIES = {category.key: category for category in (_PLAY, _TOURNAMENT, _CONDUCT)}

_LATE = (
    Circumstance("ten_minutes", Text("10 minutes late or more", "10 minutes de retard ou plus"), Sanction.MATCH_LOSS),
    Circumstance("absent", Text("Never came", "Ne s’est pas présenté"), Sanction.MATCH_LOSS, drops=True),
)
HOUSE_SCALE = Scale(
    source=Text("house rule", "règle maison"),
    infractions=(
        Infraction("H1", Text("Rule error", "Erreur de règle"), _PLAY, Sanction.WARNING),
        Infraction("H2", Text("Seeing hidden cards", "Cartes cachées vues"), _PLAY, Sanction.WARNING),
        Infraction("H3", Text("Drawing extra cards", "Cartes piochées en trop"), _PLAY, Sanction.WARNING),
        Infraction("H4", Text("Tardiness", "Retard"), _TOURNAMENT, Sanction.WARNING, _LATE),
        Infraction("H5", Text("Slow play", "Jeu lent"), _TOURNAMENT, Sanction.WARNING),
        Infraction("H6", Text("Decklist problem", "Problème de liste de deck"), _TOURNAMENT, Sanction.GAME_LOSS),
        Infraction("H7", Text("Deck problem", "Problème de deck"), _TOURNAMENT, Sanction.WARNING),
        Infraction("H8", Text("Marked cards", "Cartes marquées"), _TOURNAMENT, Sanction.WARNING),
        Infraction("H9", Text("Outside assistance", "Aide extérieure"), _TOURNAMENT, Sanction.MATCH_LOSS),
        Infraction("H10", Text("Unsporting conduct", "Comportement antisportif"), _CONDUCT, Sanction.WARNING),
        Infraction(
            "H11", Text("Bribery or a fixed result", "Corruption ou résultat arrangé"), _CONDUCT, Sanction.MATCH_LOSS
        ),
        Infraction("H12", Text("Aggression or theft", "Agression ou vol"), _CONDUCT, Sanction.DISQUALIFICATION),
        Infraction("H13", Text("Cheating", "Triche"), _CONDUCT, Sanction.DISQUALIFICATION),
    ),
    tardiness="H4",
    decklist_problem="H6",
    deck_problem="H7",
    lateness=(LateStep(0, ""), LateStep(600, "ten_minutes")),
)

HOUSE_POLICY = PenaltyPolicy(dict.fromkeys(Level, HOUSE_SCALE), is_house=True)


@dataclass(frozen=True, slots=True)
class HouseRule:
    """An organisation's own line: it replaces the infraction of the same code, or adds one."""

    code: str
    name: Text
    category: str
    base: Sanction
    upgrade_at: int | None
    """Which warning becomes a game loss; None for never."""
    resets_daily: bool = False


def amend_scale(scale: Scale, rules: Sequence[HouseRule]) -> Scale:
    infractions = {infraction.code: infraction for infraction in scale.infractions}
    for rule in rules:
        category = replace(CATEGORIES[rule.category], ladder=Ladder(rule.upgrade_at, resets_daily=rule.resets_daily))
        circumstances = infractions[rule.code].circumstances if rule.code in infractions else ()
        infractions[rule.code] = Infraction(rule.code, rule.name, category, rule.base, circumstances)
    return replace(scale, infractions=tuple(infractions.values()))
