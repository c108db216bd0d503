"""The Infraction Procedure Guide and Judging at Regular REL, both of 2024-09-23."""

from dataclasses import replace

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

_PLAY = Category("play", Text("Game Play Errors", "Erreurs de jeu"), Ladder(3, resets_daily=True, rule="2"))
_EVENT = Category("tournament", Text("Tournament Errors", "Erreurs de tournoi"), Ladder(2, resets_daily=True, rule="3"))
_CONDUCT = Category("conduct", Text("Unsporting Conduct", "Comportement antisportif"))


def _if(key: str, sanction: Sanction, en: str, fr: str) -> Circumstance:
    return Circumstance(key, Text(en, fr), sanction)


_ABSENT = Circumstance("absent", Text("Still absent: dropped", "Toujours absent : quitte le tournoi"), _ML, drops=True)
_KNOWING = _if("knowing", _DQ, "Knew it was illegal: Cheating", "Savait que c’était interdit : triche")

_INFRACTIONS = (
    Infraction("2.1", Text("Missed Trigger", "Capacité déclenchée oubliée"), _PLAY, _NONE, (
        _if("detrimental", _W, "Detrimental, and the player owns the card",
            "Préjudiciable, et le joueur possède la carte"),
    )),
    Infraction("2.2", Text("Looking at Extra Cards", "Regarder des cartes supplémentaires"), _PLAY, _W),
    Infraction("2.3", Text("Hidden Card Error", "Erreur de carte cachée"), _PLAY, _W, (
        _if("face_down", _GL, "Cast face down without morph or disguise, and not self-reported",
            "Lancée face cachée sans mue ni déguisement, sans que le joueur le signale"),
    )),
    Infraction("2.4", Text("Mulligan Procedure Error", "Erreur de procédure de mulligan"), _PLAY, _W,
               remedy=Text("The player takes a forced mulligan.", "Le joueur effectue un mulligan forcé.")),
    Infraction("2.5", Text("Game Rule Violation", "Violation d’une règle du jeu"), _PLAY, _W,
               remedy=Text("The opponent usually receives 2.6.", "L’adversaire reçoit en général la 2.6.")),
    Infraction("2.6", Text("Failure to Maintain Game State", "Défaut de maintien de l’état du jeu"), _PLAY, _W,
               climbs=False),
    Infraction("3.1", Text("Tardiness", "Retard"), _EVENT, _GL, (
        _if("under_a_minute", _W, "Less than 1 minute late", "Moins d’une minute de retard"),
        _if("ten_minutes", _ML, "10 minutes late or more", "10 minutes de retard ou plus"),
        _ABSENT,
        _if("approved", _NONE, "Approved absence of under 10 minutes", "Absence autorisée de moins de 10 minutes"),
    ), remedy=Text("Extend the match by the delay.", "Prolongez le match de la durée du retard.")),
    Infraction("3.2", Text("Outside Assistance", "Aide extérieure"), _EVENT, _ML, (
        _if("between_games", _GL, "The information was allowed between games",
            "L’information était permise entre les parties"),
    )),
    Infraction("3.3", Text("Slow Play", "Jeu lent"), _EVENT, _W, extra_turns=2,
               remedy=Text("2 more end-of-match turns, unless those have begun.",
                           "2 tours additionnels de plus, sauf s’ils ont déjà commencé.")),
    Infraction("3.4", Text("Decklist Problem", "Problème de liste de deck"), _EVENT, _GL, (
        _if("obvious", _NONE, "What the list means is obvious", "Le sens de la liste est évident"),
    ), remedy=Text("Correct the list; basic lands fill any gap.",
                   "Corrigez la liste ; des terrains de base comblent les manques.")),
    Infraction("3.5", Text("Deck Problem", "Problème de deck"), _EVENT, _W, (
        _if("size", _GL, "Short deck or oversized sideboard, at presentation or in a check",
            "Deck incomplet ou réserve trop grande, à la présentation ou au contrôle"),
        _if("influenced", _GL, "A sideboard card may have influenced the opponent",
            "Une carte de réserve a pu influencer l’adversaire"),
        _if("copies", _GL, "Excess copies, not all still in the random library",
            "Exemplaires en trop, pas tous restés dans la bibliothèque mélangée"),
        _if("companion", _GL, "The companion’s condition cannot be met",
            "La condition du compagnon ne peut être remplie"),
    )),
    Infraction("3.6", Text("Limited Procedure Violation", "Violation de la procédure de limité"), _EVENT, _W),
    Infraction("3.7", Text("Communication Policy Violation", "Violation des règles de communication"), _EVENT, _W),
    Infraction("3.8", Text("Marked Cards", "Cartes marquées"), _EVENT, _W, (
        _if("pattern", _GL, "The marks form an exploitable pattern", "Les marques forment un motif exploitable"),
        _if("basic_lands", _GL, "Cards are replaced by basic lands", "Des terrains de base remplacent les cartes"),
    )),
    Infraction("3.9", Text("Insufficient Shuffling", "Mélange insuffisant"), _EVENT, _W),
    Infraction("4.1", Text("Unsporting Conduct, Minor", "Comportement antisportif mineur"), _CONDUCT, _W,
               if_repeated=_GL),
    Infraction("4.2", Text("Unsporting Conduct, Major", "Comportement antisportif majeur"), _CONDUCT, _ML, (
        _if("malicious", _DQ, "Malicious or without remorse", "Malveillant ou sans remords"),
    ), if_repeated=_DQ),
    Infraction("4.3", Text("Improperly Determining a Winner", "Désignation irrégulière du vainqueur"), _CONDUCT, _ML,
               (_KNOWING,)),
    Infraction("4.4", Text("Bribery and Wagering", "Corruption et paris"), _CONDUCT, _ML, (_KNOWING,)),
    Infraction("4.5", Text("Aggressive Behavior", "Comportement agressif"), _CONDUCT, _DQ),
    Infraction("4.6", Text("Theft of Tournament Material", "Vol de matériel de tournoi"), _CONDUCT, _DQ),
    Infraction("4.7", Text("Stalling", "Jouer la montre"), _CONDUCT, _DQ),
    Infraction("4.8", Text("Cheating", "Triche"), _CONDUCT, _DQ,
               remedy=Text("Needs both awareness and the intent to gain an advantage.",
                           "Suppose à la fois la conscience de la faute et la recherche d’un avantage.")),
)  # fmt: skip

_GUIDE = Scale(
    source=Text.same("IPG"),
    infractions=_INFRACTIONS,
    tardiness="3.1",
    decklist_problem="3.4",
    deck_problem="3.5",
    lateness=(LateStep(0, "under_a_minute"), LateStep(60, ""), LateStep(600, "ten_minutes")),
    only_head_judge_deviates=True,
)

_AFTER_NOTICE = _if("after_notice", _GL, "Repeated after notice", "Répété malgré un rappel")
_OVER_TEN = _if("ten_minutes", _ML, "More than 10 minutes late", "Plus de 10 minutes de retard")
_EDUCATE = Text("Fix the situation and explain the rule.", "Corrigez la situation et expliquez la règle.")


def _at_regular(infraction: Infraction) -> Infraction:
    """Judges fix and educate, without a ladder. Serious misconduct is punished as at any level."""
    category = replace(infraction.category, ladder=Ladder())
    if infraction.code == "4.2":
        return Infraction(infraction.code, infraction.name, category, _DQ)
    if infraction.category is _CONDUCT and infraction.base is not _W:
        return infraction
    late = (_OVER_TEN, _ABSENT) if infraction.code == _GUIDE.tardiness else ()
    return Infraction(infraction.code, infraction.name, category, _NONE, (*late, _AFTER_NOTICE), remedy=_EDUCATE)


_REGULAR = replace(
    _GUIDE,
    source=Text("Regular REL, in place of IPG", "niveau Regular, au lieu de l’IPG"),
    infractions=tuple(_at_regular(infraction) for infraction in _INFRACTIONS),
    lateness=(LateStep(0, ""), LateStep(601, "ten_minutes")),
    only_head_judge_deviates=False,
)

PENALTIES = PenaltyPolicy({Level.REGULAR: _REGULAR, Level.COMPETITIVE: _GUIDE, Level.PROFESSIONAL: _GUIDE})
