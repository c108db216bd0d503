"""What is known of a line's card: from the catalogue or, failing that, from its reference alone."""

from dataclasses import dataclass

from engine.cards.card import name_key
from engine.decks.deck import DeckLine
from engine.games.altered.reference import COMMON, RARE, SHIFTED_RARE, Reference

HERO = "hero"
_MANA_CONVERGENCE = "NE_01"
_LAST_FIRST_HERO = 3


@dataclass(frozen=True, slots=True)
class Version:
    """Each part is empty where it is not known."""

    line: DeckLine
    family: str
    rarity: str
    factions: frozenset[str]
    """Several when the card may be of any of them."""
    kind: str
    reference: Reference | None

    @classmethod
    def of(cls, line: DeckLine) -> "Version":
        card = line.card
        reference = Reference.parse(next(iter(card.references), "") if card else line.name)
        if card:
            family, _, rarity = card.facts.get("version", "").rpartition("_")
            factions = [card.facts["faction"]] if card.facts.get("faction") else card.facts.get("factions", ())
            if not card.facts.get("faction") and not card.facts.get("factions_complete"):
                factions = ()
            return cls(line, family, rarity, frozenset(factions), card.group, reference)
        if reference is None:
            return cls(line, "", "", frozenset(), "", None)
        kind = HERO if reference.number <= _LAST_FIRST_HERO and reference.rarity == COMMON else ""
        kind = "token" if reference.faction == "NE" else kind
        return cls(line, reference.family, reference.rarity, frozenset({reference.own_faction} - {""}), kind, reference)

    @property
    def faction(self) -> str:
        return next(iter(self.factions)) if len(self.factions) == 1 else ""

    @property
    def grade(self) -> str:
        """The rarity, with both rares as one."""
        return RARE if self.rarity == SHIFTED_RARE else self.rarity

    @property
    def name(self) -> str:
        """The same for all versions of one name."""
        return self.family or name_key(self.line.name)

    @property
    def is_mana_convergence(self) -> bool:
        return self.family == _MANA_CONVERGENCE

    @property
    def may_be_hero(self) -> bool:
        return not self.kind and self.rarity in (COMMON, "") and self.line.quantity == 1
