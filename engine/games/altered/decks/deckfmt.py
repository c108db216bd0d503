"""The community's deckfmt: a bit stream in Base64url. Two tables of number widths share version 1."""

import base64
import binascii
from collections import defaultdict
from collections.abc import Iterable, Mapping

from engine.decks.codes import DAMAGED_CODE, NOT_IN_A_CODE
from engine.errors import InputError
from engine.games.altered.reference import FACTIONS, NEUTRAL, UNIQUE, Reference

Entries = list[tuple[int, Reference]]

_SETS = (
    *("COREKS", "CORE", "ALIZE", "BISE", "TCS3", "WCQ25", "WCS25", "CYCLONE", "DUSTER", "DUSTERTOP", "DUSTERCB"),
    *("DUSTEROP", "EOLE", "EOLECB", "JUDGE", "MUSUBI", "WCF25", "WCS26"),
)
ORIGINAL = dict(zip(_SETS, (5, 5, 6, 6, 6, 5, 5, 7, 7, 5, 7, 7), strict=False))
WIDENED = dict(zip(_SETS, (6, 6, 6, 7, 6, 5, 5, 7, 7, 6, 7, 7, 7, 7, 5, 7, 5, 7), strict=True))
_FACTIONS = (*FACTIONS, NEUTRAL)
_PRODUCTS = ("P", "A")
_RARITIES = ("C", "R1", "R2", "U", "E")
_FIRST_SET_WITH_EXALTED = 9
_VERSION = 1
_GROUP_SIZE = 63


def readings(code: str) -> list[Entries]:
    """Every different deck that the code can mean, that of the widened table first."""
    found: list[Entries] = []
    for widths in (WIDENED, ORIGINAL):
        try:
            entries = decode(code, widths)
        except InputError:
            continue
        if entries not in found:
            found.append(entries)
    if not found:
        raise InputError(DAMAGED_CODE)
    return found


def decode(code: str, widths: Mapping[str, int]) -> Entries:
    letters = "".join(code.split()).rstrip("=")
    try:
        bits = _Bits(base64.b64decode(letters + "=" * (-len(letters) % 4), altchars=b"-_", validate=True))
    except (binascii.Error, ValueError):
        raise InputError(DAMAGED_CODE) from None
    if bits.take(4) != _VERSION:
        raise InputError(DAMAGED_CODE)
    entries: Entries = []
    for _ in range(bits.take(8)):
        card_set = bits.pick(8, _SETS[: len(widths)], first=1)
        entries += [_read_entry(bits, card_set, widths[card_set]) for _ in range(bits.take(6))]
    if not bits.only_padding_left():
        raise InputError(DAMAGED_CODE)
    return entries


def encode(entries: Iterable[tuple[int, Reference]], widths: Mapping[str, int] = WIDENED) -> str:
    by_set: dict[str, list[str]] = defaultdict(list)
    for count, card in entries:
        try:
            by_set[card.card_set].append(_write_entry(count, card, widths[card.card_set]))
        except (KeyError, OverflowError):
            raise InputError(NOT_IN_A_CODE.format(card=f"{count} {card}")) from None
    groups = [
        _write(_SETS.index(card_set) + 1, 8) + _write(len(group), 6) + "".join(group)
        for card_set, written in by_set.items()
        for group in (written[start : start + _GROUP_SIZE] for start in range(0, len(written), _GROUP_SIZE))
    ]
    stream = _write(_VERSION, 4) + _write(len(groups), 8) + "".join(groups)
    stream += "0" * (-len(stream) % 8)
    return base64.urlsafe_b64encode(int(stream, 2).to_bytes(len(stream) // 8)).decode().rstrip("=")


def _read_entry(bits: "_Bits", card_set: str, width: int) -> tuple[int, Reference]:
    count = bits.take(2) or bits.take(6) + 3
    product = "B" if bits.take(1) else bits.pick(2, _PRODUCTS, first=1)
    faction = bits.pick(3, _FACTIONS, first=1)
    number = bits.take(width)
    rarity = bits.pick(_rarity_width(card_set), _RARITIES, first=0)
    return count, Reference(card_set, product, faction, number, rarity, bits.take(16) if rarity == UNIQUE else None)


def _write_entry(count: int, card: Reference, width: int) -> str:
    return "".join(
        (
            _write(count, 2) if count <= 3 else "00" + _write(count - 3, 6),
            "1" if card.product == "B" else "0" + _write(_PRODUCTS.index(card.product) + 1, 2),
            _write(_FACTIONS.index(card.faction) + 1, 3),
            _write(card.number, width),
            _write(_RARITIES.index(card.rarity), _rarity_width(card.card_set)),
            "" if card.serial is None else _write(card.serial, 16),
        )
    )


def _rarity_width(card_set: str) -> int:
    return 3 if _SETS.index(card_set) + 1 >= _FIRST_SET_WITH_EXALTED else 2


def _write(value: int, width: int) -> str:
    if value >> width:
        raise OverflowError
    return f"{value:0{width}b}"


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._bits = "".join(f"{byte:08b}" for byte in data)
        self._position = 0

    def take(self, width: int) -> int:
        start, self._position = self._position, self._position + width
        if self._position > len(self._bits):
            raise InputError(DAMAGED_CODE)
        return int(self._bits[start : self._position], 2)

    def pick(self, width: int, choices: tuple[str, ...], first: int) -> str:
        index = self.take(width) - first
        if not 0 <= index < len(choices):
            raise InputError(DAMAGED_CODE)
        return choices[index]

    def only_padding_left(self) -> bool:
        rest = self._bits[self._position :]
        return len(rest) <= 8 and "1" not in rest
