"""A game with no public catalogue: its cards come from the sheet that works for every game."""

from collections.abc import Iterable

from engine.cards.card import Card
from engine.cards.source import CardSource
from engine.files.opening import OpenFile
from engine.text import Text


class SheetCards(CardSource):
    notice = Text(
        "This game and its cards belong to their publisher, which neither publishes nor endorses Ronde.",
        "Ce jeu et ses cartes appartiennent à leur éditeur, qui n’édite ni ne soutient Ronde.",
    )

    def recognises(self, file: OpenFile) -> bool:
        return False

    def cards_in(self, file: OpenFile) -> Iterable[Card]:
        return ()


CARDS = SheetCards()
