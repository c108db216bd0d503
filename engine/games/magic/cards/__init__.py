"""Magic's cards, from MTGJSON and Scryfall."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files

from engine.cards.card import Card, Spelling, merge_cards
from engine.cards.source import CardSource, Download, Request
from engine.files.opening import OpenFile
from engine.games.magic.cards import mtgjson, scryfall
from engine.games.magic.cards.characteristics import BASIC_TYPES, FACES, group_of, identity_from_text, mana_value
from engine.text import Text

_ATOMIC_CARDS = "https://mtgjson.com/api/v5/AtomicCards.json.gz"


class MagicCards(CardSource):
    notice = Text(
        "Ronde is unofficial Fan Content permitted under the Fan Content Policy. Not approved/endorsed by Wizards. "
        "Portions of the materials used are property of Wizards of the Coast. ©Wizards of the Coast LLC. "
        "Card data comes from MTGJSON and Scryfall, which do not endorse this site.",
        "Ronde est un contenu de fan non officiel autorisé dans le cadre de la Politique des contenus de fans. Ni "
        "approuvé, ni promu par Wizards. Certaines parties des matériaux utilisés sont la propriété de Wizards of the "
        "Coast. ©Wizards of the Coast LLC. Les données des cartes proviennent de MTGJSON et de Scryfall, qui ne "
        "cautionnent pas ce site.",
    )
    # MTGJSON has the French names and the sets; Scryfall adds the pictures.
    download = Download(
        source="MTGJSON, Scryfall",
        requests=(
            Request(_ATOMIC_CARDS, checksum_url=f"{_ATOMIC_CARDS}.sha256"),
            Request(scryfall.BULK_INDEX, holds_cards=False, follow=scryfall.follow_index, optional=True),
        ),
        headers={"Accept": "application/json;q=0.9,*/*;q=0.8"},
        delay=0.5,
    )

    def recognises(self, file: OpenFile) -> bool:
        return scryfall.recognises(file.head) or mtgjson.recognises(file.head)

    def cards_in(self, file: OpenFile) -> Iterable[Card]:
        return scryfall.read_cards(file) if scryfall.recognises(file.head) else mtgjson.read_cards(file)

    def is_optional(self, file: OpenFile) -> bool:
        return scryfall.recognises(file.head)

    def merge(self, old: Card, new: Card) -> Card:
        """Merge two records. The later file's legalities replace the earlier one's whole."""
        earlier, later = sorted((old, new), key=lambda card: card.facts["as_of"])
        if earlier.legalities and not later.legalities:
            earlier, later = later, earlier  # A playtest card that shares a real card's name.
        return replace(merge_cards(earlier, later), legalities=later.legalities, facts=later.facts)

    def refresh(self, stored: Card, new: Card) -> Card:
        """Importing an old file adds its names and printings, and does not bring its legalities back."""
        dated = "as_of" in stored.facts and "as_of" in new.facts
        return self.merge(stored, new) if dated else super().refresh(stored, new)

    def finish(self, cards: Mapping[str, Card]) -> Iterable[Card]:
        for card in cards.values():
            aliases = [Spelling(digital)] if (digital := digital_names().get(card.name.split(FACES)[0])) else []
            if card.name in BASIC_TYPES:
                aliases = [Spelling(f"{name}s", language) for language, name in card.names.items() if name[-1] != "s"]
            yield replace(card, spellings=(*card.spellings, *aliases)) if aliases else card

    def complete(self, card: Card) -> Card:
        identity = card.facts.get("identity", card.facts.get("color_identity"))
        known = "".join(colour for colour in "WUBRG" if colour in str(identity).upper()) if identity else None
        if known is None and "{" in card.cost_text:
            known = identity_from_text(card)
        facts = {"identity": known, "stats": card.facts.get("stats")}
        return replace(
            card,
            group=card.group or (group_of(card.type_line) if card.type_line else ""),
            cost=mana_value(card.cost_text) if "{" in card.cost_text else card.cost,
            facts={key: value for key, value in facts.items() if value is not None},
        )


@cache
def digital_names() -> Mapping[str, str]:
    """By the paper name of the front face."""
    lines = files(__package__).joinpath("omenpaths.txt").read_text(encoding="utf-8").splitlines()
    return {paper: digital for digital, _, paper in (line.partition(" = ") for line in lines)}


CARDS = MagicCards()
