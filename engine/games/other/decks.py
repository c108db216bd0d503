"""Lists are kept as text: there are no cards to find and no rules to check."""

from engine.decks.deck import Deck
from engine.decks.formats import FormatRules, RulesInForce
from engine.decks.problems import Problem
from engine.decks.rules import DeckRules, Presentation


class _AnyFormat(dict[str, FormatRules]):
    def __missing__(self, key: str) -> FormatRules:
        return FormatRules(key, {"sideboard_max": 0})


class TextLists(DeckRules):
    checks_lists = False
    groups = {}
    formats = _AnyFormat()
    exports = ()

    def check(self, deck: Deck, rules: RulesInForce) -> list[Problem]:
        return []

    def check_sideboarding(self, registered: Deck, presented: Presentation, rules: RulesInForce) -> list[Problem]:
        return []


DECKS = TextLists()
