"""Sections 701 to 704 of the Riftbound Tournament Rules of 2026-07-16. Counts run over the whole event."""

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

_NONE, _W, _GL, _ML, _DQ = Sanction

_WARNINGS_IN_A_CLASS = {Level.REGULAR: None, Level.COMPETITIVE: 6, Level.PROFESSIONAL: 5}


def _if(key: str, sanction: Sanction, en: str, fr: str) -> Circumstance:
    return Circumstance(key, Text(en, fr), sanction)


def _game_play_errors(level: Level) -> tuple[Infraction, ...]:
    play = Category(
        "play", Text("Game Play Errors", "Erreurs de jeu"), Ladder(3, _WARNINGS_IN_A_CLASS[level], rule="702.1.b")
    )
    return (
        Infraction("702.2", Text("Missed Trigger", "Compétence déclenchée oubliée"), play, _NONE, (
            _if("advantage", _W, "Mandatory, and missing it helps the player",
                "Obligatoire, et l’oubli avantage le joueur"),
        )),
        Infraction("702.3", Text("Forgetting to Score", "Oubli de marquer un point"), play, _NONE),
        Infraction("702.4", Text("Forgetting to Draw", "Oubli de piocher"), play, _NONE),
        Infraction("702.5", Text("Looking at Extra Cards", "Regarder des cartes supplémentaires"), play, _W),
        Infraction("702.6", Text("Too Many Runes", "Trop de runes"), play, _W),
        Infraction("702.7", Text("Too Few Runes", "Pas assez de runes"), play, _NONE),
        Infraction("702.8", Text("Overpayment", "Paiement excessif"), play, _NONE),
        Infraction("702.9", Text("Mispayment", "Paiement incorrect"), play, _W),
        Infraction("702.10", Text("Looking at Secret Information", "Regarder une information secrète"), play, _W),
        Infraction("702.11", Text("Looking at Opponent Private Information", "Regarder une information privée adverse"),
                   play, _W),
        Infraction("702.12", Text("Drawing Extra Cards", "Piocher des cartes supplémentaires"), play, _W),
        Infraction("702.13", Text("Facedown Card Error", "Erreur de carte face cachée"), play, _W, (
            _if("irreparable", _GL, "The game cannot be repaired", "La partie ne peut pas être réparée"),
        )),
        Infraction("702.14", Text("Mulligan Procedure Error", "Erreur de procédure de mulligan"), play, _W),
        Infraction("702.15", Text("Forgetting to Ready", "Oubli de préparer"), play, _NONE),
        Infraction("702.16", Text("General Error", "Erreur générale"), play, _W),
        Infraction("702.17", Text("Failure to Maintain Game State", "Défaut de maintien de l’état du jeu"), play, _W, (
            _if("head_judge", _GL, "The head judge orders an upgrade", "L’arbitre principal ordonne l’aggravation"),
        ), climbs=False),
    )  # fmt: skip


def _tournament_errors(level: Level) -> tuple[Infraction, ...]:
    ladder = Ladder(3, _WARNINGS_IN_A_CLASS[level], rule="703.1.b")
    event = Category("tournament", Text("Tournament Errors", "Erreurs de tournoi"), ladder)
    return (
        Infraction("703.2", Text("Slow Play", "Jeu lent"), event, _W),
        Infraction("703.3", Text("Decklist Error", "Erreur de liste de deck"), event, _GL),
        Infraction("703.4", Text("Deck Presentation Error", "Erreur de présentation du deck"), event, _W, (
            _if("irreparable", _GL, "The deck cannot be repaired", "Le deck ne peut pas être réparé"),
            _if("caught", _GL, "Caught by another player after hands were drawn",
                "Découverte par un autre joueur après la pioche des mains"),
        )),
        Infraction("703.5", Text("Communication Violation", "Violation des règles de communication"), event, _W),
        Infraction("703.6", Text("Marked Cards", "Cartes marquées"), event, _W),
        Infraction("703.7", Text("Insufficient Randomization", "Mélange insuffisant"), event, _W),
        Infraction("703.8", Text("Tardiness", "Retard"), event, _W, (
            _if("two_minutes", _W if level is Level.REGULAR else _GL, "More than 2 minutes late",
                "Plus de 2 minutes de retard"),
            _if("ten_minutes", _ML, "More than 10 minutes late", "Plus de 10 minutes de retard"),
            Circumstance("absent", Text("Absent: dropped", "Absent : quitte le tournoi"), _ML, drops=True),
        )),
        Infraction("703.9", Text("Outside Assistance", "Aide extérieure"), event, _ML, (
            _if("refused", _W, "Refused by calling a judge", "Refusée en appelant un arbitre"),
            _if("solicited", _DQ, "Solicited: Cheating", "Sollicitée : triche"),
        )),
        Infraction("703.10", Text("Improperly Determining a Winner", "Désignation irrégulière du vainqueur"),
                   event, _ML),
    )  # fmt: skip


_CONDUCT = Category("conduct", Text("Unsporting Conduct", "Comportement antisportif"), Ladder(2, rule="704.1.b"))
_MISCONDUCT = (
    Infraction("704.2", Text("Unsporting Conduct, Minor", "Comportement antisportif mineur"), _CONDUCT, _W),
    Infraction("704.3", Text("Unsporting Conduct, Major", "Comportement antisportif majeur"), _CONDUCT, _DQ),
    Infraction("704.4", Text("Angle Shooting", "Exploitation déloyale des règles"), _CONDUCT, _W),
    Infraction("704.5", Text("Bribery", "Corruption"), _CONDUCT, _ML),
    Infraction("704.6", Text("Wagering", "Paris"), _CONDUCT, _DQ),
    Infraction("704.7", Text("Theft", "Vol"), _CONDUCT, _DQ),
    Infraction("704.8", Text("Cheating", "Triche"), _CONDUCT, _DQ),
)


def _scale(level: Level) -> Scale:
    return Scale(
        source=Text("Tournament Rules", "règles de tournoi"),
        infractions=(*_game_play_errors(level), *_tournament_errors(level), *_MISCONDUCT),
        tardiness="703.8",
        decklist_problem="703.3",
        deck_problem="703.4",
        lateness=(LateStep(0, ""), LateStep(121, "two_minutes"), LateStep(601, "ten_minutes")),
    )


PENALTIES = PenaltyPolicy({level: _scale(level) for level in Level}, offsetting_losses_draw=True)
