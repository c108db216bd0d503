"""Altered's card references: `ALT_CORE_B_BR_07_R1`, or `ALT_CORE_B_BR_07_U_1234` for a Unique."""

import re
from dataclasses import dataclass

FACTIONS = {"AX": "Axiom", "BR": "Bravos", "LY": "Lyra", "MU": "Muna", "OR": "Ordis", "YZ": "Yzmir"}
NEUTRAL = "NE"
COMMON, RARE, SHIFTED_RARE, UNIQUE, EXALTED = "C", "R1", "R2", "U", "E"

# Numbered collector prints add `_001` or `_XXX` after the rarity; they are the same card.
PATTERN = re.compile(
    r"ALT_([A-Z0-9]{2,16})_([ABP])_(AX|BR|LY|MU|OR|YZ|NE)_([0-9]{1,3})_"
    r"(?:U_([0-9]{1,7})|(C|R1|R2|E)(?:_[0-9X]{3})?)(?![A-Z0-9_])",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Reference:
    card_set: str
    product: str
    """B for boosters, A for alternate art, P for promos."""
    faction: str
    """The family's faction. An R2 or a Unique may itself belong to another."""
    number: int
    rarity: str
    serial: int | None = None

    @classmethod
    def parse(cls, words: str) -> "Reference | None":
        match = PATTERN.fullmatch(words.strip())
        if not match:
            return None
        card_set, product, faction, number, serial, rarity = (part.upper() for part in match.groups(""))
        return cls(card_set, product, faction, int(number), rarity or UNIQUE, int(serial) if serial else None)

    @property
    def family(self) -> str:
        """The same for every version of one name, in every set."""
        return f"{self.faction}_{self.number:02}"

    @property
    def version(self) -> str:
        """The same for every printing of one rarity of a family."""
        return f"{self.family}_{self.rarity}"

    @property
    def own_faction(self) -> str:
        """Empty where the reference does not tell."""
        return "" if self.rarity in (SHIFTED_RARE, UNIQUE) else self.faction

    def __str__(self) -> str:
        # The first Mana Convergence was printed without the leading zero.
        unpadded = self.family == "NE_01" and self.card_set in ("CORE", "COREKS")
        serial = "" if self.serial is None else f"_{self.serial}"
        return f"ALT_{self.card_set}_{self.product}_{'NE_1' if unpadded else self.family}_{self.rarity}{serial}"
