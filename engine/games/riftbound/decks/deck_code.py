"""Piltover Archive's deck codes, versions 1 to 6: Base32 around counted groups of card numbers."""

import base64
import binascii
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.decks.codes import DAMAGED_CODE, NOT_IN_A_CODE
from engine.errors import InputError
from engine.games.riftbound.printing import SETS
from engine.text import Text

_VARIANTS = ("", "a", "s", "b")
_PREFIXES = (("", 3), ("R", 2), ("SP", 1))
_FORMAT = 1
_NEWEST = 6
_MAIN_COUNTS, _SIDEBOARD_COUNTS = 12, 3
_CARD = re.compile(r"([A-Z]{3})-(R|SP|)([0-9]{1,6})([asb*]?)")

_TOO_NEW = Text(
    "This deck code is of version {version}; Ronde reads versions 1 to {newest}. Paste the list as text.",
    "Ce code de deck est en version {version} ; Ronde lit les versions 1 à {newest}. Collez la liste en texte.",
)


@dataclass(frozen=True, slots=True)
class CodedDeck:
    """Cards as `OGN-007`. `main` holds the legend, battlefields, runes and main deck, chosen champion included."""

    main: Mapping[str, int]
    sideboard: Mapping[str, int] = field(default_factory=dict)
    champion: str | None = None
    extra_legends: tuple[str, ...] = ()


def decode(code: str) -> CodedDeck:
    letters = "".join(code.split()).upper().rstrip("=")
    try:
        data = base64.b32decode(letters + "=" * (-len(letters) % 8))
    except (binascii.Error, ValueError):
        raise InputError(DAMAGED_CODE) from None
    return _Reader(data).deck()


def encode(deck: CodedDeck, version: int | None = None) -> str:
    """Without `version`, the oldest from 3 that holds the deck, which the most tools read."""
    named = [*deck.main, *deck.sideboard, *deck.extra_legends, *filter(None, [deck.champion])]
    prefix = max((_split(card)[2] for card in named), default=0)
    crowded = any(count > _MAIN_COUNTS for count in deck.main.values()) or any(
        count > _SIDEBOARD_COUNTS for count in deck.sideboard.values()
    )
    needs = {6: deck.extra_legends, 5: crowded or prefix == 2, 4: prefix, 3: deck.champion, 2: deck.sideboard, 1: True}
    oldest = max(number for number, needed in needs.items() if needed)
    version = version or max(oldest, 3)
    if not oldest <= version <= _NEWEST:
        raise ValueError(f"this deck needs a version from {oldest} to {_NEWEST}")
    data = _Writer(version, prefixed=version == 4 or prefix > 0).deck(deck)
    return base64.b32encode(data).decode().rstrip("=")


def _split(card: str) -> tuple[int, int, int, int]:
    """Set, variant, prefix and number."""
    match = _CARD.fullmatch(card)
    if not match or match[1] not in SETS:
        raise InputError(NOT_IN_A_CODE.format(card=card))
    prefix = [letters for letters, _ in _PREFIXES].index(match[2])
    return SETS.index(match[1]), _VARIANTS.index(match[4].replace("*", "s")), prefix, int(match[3])


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._bytes = iter(data)
        kind, self._version = divmod(self._byte(), 16)
        if kind != _FORMAT or not self._version:
            raise InputError(DAMAGED_CODE)
        if self._version > _NEWEST:
            raise InputError(_TOO_NEW.format(version=self._version, newest=_NEWEST))
        self._prefixed = self._flag() if self._version >= 5 else self._version == 4

    def deck(self) -> CodedDeck:
        main = self._section(_MAIN_COUNTS)
        sideboard = self._section(_SIDEBOARD_COUNTS) if self._version >= 2 else {}
        champion = self._single() if self._version >= 3 and self._flag() else None
        legends = tuple(self._single() for _ in range(self._varint())) if self._version >= 6 else ()
        if any(self._bytes):
            raise InputError(DAMAGED_CODE)
        return CodedDeck(main, sideboard, champion, legends)

    def _section(self, highest: int) -> dict[str, int]:
        cards: Counter[str] = Counter()
        counts = (self._varint() for _ in range(self._varint())) if self._version >= 5 else range(highest, 0, -1)
        for count in counts:
            for _ in range(self._varint()):
                size, card_set, variant = self._varint(), self._byte(), self._byte()
                for _ in range(size):
                    cards[self._card(card_set, variant)] += count
        return dict(+cards)

    def _single(self) -> str:
        return self._card(self._byte(), self._byte())

    def _card(self, card_set: int, variant: int) -> str:
        prefix = self._byte() if self._prefixed else 0
        if variant >= len(_VARIANTS) or prefix >= len(_PREFIXES):
            raise InputError(DAMAGED_CODE)
        letters, width = _PREFIXES[prefix]
        # New sets come without a new version: their cards stay unknown and the rest of the list is still read.
        name = SETS[card_set] if card_set < len(SETS) else f"SET{card_set}"
        return f"{name}-{letters}{self._varint():0{width}}{_VARIANTS[variant]}"

    def _flag(self) -> bool:
        if (value := self._byte()) > 1:
            raise InputError(DAMAGED_CODE)
        return bool(value)

    def _varint(self) -> int:
        value = 0
        for shift in (0, 7, 14):
            byte = self._byte()
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise InputError(DAMAGED_CODE)

    def _byte(self) -> int:
        if (byte := next(self._bytes, None)) is None:
            raise InputError(DAMAGED_CODE)
        return byte


class _Writer:
    def __init__(self, version: int, prefixed: bool) -> None:
        self._version, self._prefixed = version, prefixed
        self._data = bytearray([_FORMAT * 16 + version, *([prefixed] if version >= 5 else [])])

    def deck(self, deck: CodedDeck) -> bytes:
        self._section(deck.main, _MAIN_COUNTS)
        if self._version >= 2:
            self._section(deck.sideboard, _SIDEBOARD_COUNTS)
        if self._version >= 3:
            self._data.append(deck.champion is not None)
            if deck.champion:
                self._single(deck.champion)
        if self._version >= 6:
            self._varint(len(deck.extra_legends))
            for legend in deck.extra_legends:
                self._single(legend)
        return bytes(self._data)

    def _section(self, cards: Mapping[str, int], highest: int) -> None:
        counts = sorted(set(cards.values()), reverse=True) if self._version >= 5 else range(highest, 0, -1)
        if self._version >= 5:
            self._varint(len(counts))
        for count in counts:
            if self._version >= 5:
                self._varint(count)
            self._groups([card for card, copies in cards.items() if copies == count])

    def _groups(self, cards: list[str]) -> None:
        groups: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        for card_set, variant, prefix, number in sorted(map(_split, cards)):
            groups[card_set, variant].append((prefix, number))
        self._varint(len(groups))
        for head, numbers in groups.items():
            self._varint(len(numbers))
            self._data.extend(head)
            for prefix, number in numbers:
                self._number(prefix, number)

    def _single(self, card: str) -> None:
        card_set, variant, prefix, number = _split(card)
        self._data.extend((card_set, variant))
        self._number(prefix, number)

    def _number(self, prefix: int, number: int) -> None:
        if self._prefixed:
            self._data.append(prefix)
        self._varint(number)

    def _varint(self, value: int) -> None:
        while value >= 0x80:
            self._data.append(value & 0x7F | 0x80)
            value >>= 7
        self._data.append(value)
