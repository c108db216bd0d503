"""Read from a card's English text what the aids need: keywords, mana abilities, costs and named tokens.

A line that fits none of these patterns is left to the players.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from engine.games.magic.cards.characteristics import BASIC_TYPES
from engine.table.faces import Face
from engine.text import Text

COLOURS = {"white": "W", "blue": "U", "black": "B", "red": "R", "green": "G"}
KEYWORDS = {
    "flying": Text("Flying", "Vol"),
    "reach": Text("Reach", "Portée"),
    "first strike": Text("First strike", "Initiative"),
    "double strike": Text("Double strike", "Double initiative"),
    "deathtouch": Text("Deathtouch", "Contact mortel"),
    "trample": Text("Trample", "Piétinement"),
    "lifelink": Text("Lifelink", "Lien de vie"),
    "vigilance": Text.same("Vigilance"),
    "haste": Text("Haste", "Célérité"),
    "menace": Text.same("Menace"),
    "defender": Text("Defender", "Défenseur"),
    "indestructible": Text.same("Indestructible"),
}
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_SPELL_TYPES = ("Artifact", "Creature", "Enchantment", "Instant", "Legendary", "Planeswalker", "Sorcery")
_MANA = r"(?:\{[0-9WUBRGCXSP/]{1,5}\})+"
_REMINDER = re.compile(r" ?\([^()]*\)")
_ABILITY_WORD = re.compile(r"^[A-Z][\w' ]* — ")
_SAGA_GAINS = re.compile(r'^I — .* gains "(.*)"$')
_ACTIVATED = re.compile(r'([^:".]+): (.+)')
_OTHER_COST = re.compile(
    "(Kicker|Flashback|Evoke|Dash|Overload|Warp|Blitz|Madness|Miracle|Spectacle|Surge|Prowl|Cleave|Harmonize)"
    f" ({_MANA})"
)
_NAMED_TOKEN = re.compile(
    r"(?:[Cc]reates?|and) (?P<count>an?|two|three|four|five|X|that many|a number of) (?:tapped (?:and attacking )?)?"
    r"(?:(?P<stats>[0-9X]{1,2}/[0-9X]{1,2}) )?(?P<colours>(?:(?:white|blue|black|red|green|colorless|and),? )*)"
    r"(?P<name>(?:[A-Z][\w-]+ )+)(?P<types>(?:(?:artifact|enchantment|land|creature) )*)tokens?"
    r"""(?: with (?P<text>"[^"]*"|'.*'|[^."]*))?"""
)


@dataclass(frozen=True, slots=True)
class ManaAbility:
    yields: tuple[str, ...]
    """The choices, each a string of colours such as `W` or `CC`."""
    life: int = 0
    taps: bool = True
    sacrifices: bool = False
    needs: tuple[tuple[str, ...], ...] = ()
    """Its controller must control, for each item, a permanent of one of those types."""
    only_for: tuple[tuple[str, ...], ...] = ()
    """The spell must have, for each item, one of those types."""
    for_each: str = ""
    """The mana is added once for each permanent of this type."""


@dataclass(frozen=True, slots=True)
class Ability:
    """An activated ability whose cost the table can pay, at least in part."""

    written: str
    """The cost as printed."""
    effect: str
    mana: str = ""
    taps: bool = False
    life: int = 0
    sacrifices: bool = False
    loyalty: int | None = None
    is_whole: bool = True
    """False when the cost has another part, such as discarding, which is left to the player."""


@dataclass(frozen=True, slots=True)
class Fetch:
    ability: Ability
    types: tuple[str, ...]
    is_basic: bool
    enters_tapped: bool
    untaps_with_four: bool


@dataclass(frozen=True, slots=True)
class NamedToken:
    name: str
    count: int | None
    """None when the card computes it."""
    stats: str
    colours: str
    types: str
    text: str


@dataclass(frozen=True, slots=True)
class Oracle:
    types: frozenset[str]
    """Every word of the type line."""
    lines: tuple[str, ...]
    keywords: frozenset[str]
    mana: tuple[ManaAbility, ...]
    abilities: tuple[Ability, ...]
    fetch: Fetch | None
    other_costs: tuple[tuple[str, str], ...]
    """Keywords such as Kicker or Flashback, each with its mana."""
    tokens: tuple[NamedToken, ...]
    bonus: tuple[int, int]
    """What it adds to the creature that it is attached to."""
    grants: frozenset[str]

    def find(self, pattern: str) -> re.Match[str] | None:
        return next((found for line in self.lines if (found := re.search(pattern, line))), None)


def read(face: Face) -> Oracle:
    return _read(face.name.en, face.type_line.en, face.text.en)


def number_in(word: str) -> int:
    return _NUMBERS.get(word, 0)


def types_in(phrase: str) -> tuple[str, ...]:
    """“a Swamp or an Urza's Mine” is Swamp and Mine: the last word of each choice."""
    return tuple(part.split()[-1].title() for part in re.split(r",? or |, ", phrase) if part.strip())


@lru_cache(maxsize=8192)
def _read(name: str, type_line: str, text: str) -> Oracle:
    types = frozenset(type_line.replace("—", " ").split())
    plain = (
        re.sub(rf"{re.escape(name)}(?= (?:enters|deals|can't)|:|,)", "this", _REMINDER.sub("", text)) if name else text
    )
    lines = tuple(_ABILITY_WORD.sub("", _SAGA_GAINS.sub(r"\1", line.strip())) for line in plain.splitlines())
    activated = [ability for line in lines if (ability := _read_ability(line))]
    basic = tuple(BASIC_TYPES[word] for word in sorted(types) if word in BASIC_TYPES)
    mana = [ManaAbility(basic)] if basic else []  # 305.6
    mana += [found for ability in activated for found in _read_mana(ability)]
    worn = re.search(
        r"^(?:Equipped|Enchanted) creature (?:gets ([+-]\d\d?)/([+-]\d\d?)(?: and )?)?(?:has ([a-z, ]+))?(?:\.| and )",
        plain,
        re.MULTILINE,
    )
    fetch = next(filter(None, map(_read_fetch, activated)), None)
    return Oracle(
        types,
        lines,
        frozenset(keyword for line in lines for keyword in _read_keywords(line)),
        tuple(mana),
        tuple(a for a in activated if not a.effect.startswith("Add ") or a.mana or a.loyalty is not None),
        fetch,
        tuple((found[1], found[2]) for line in lines if (found := _OTHER_COST.fullmatch(line))),
        tuple(dict.fromkeys(_read_tokens(plain))),
        (int(worn[1]), int(worn[2])) if worn and worn[1] else (0, 0),
        frozenset(_read_keywords(worn[3].replace(" and ", ", "))) if worn and worn[3] else frozenset(),
    )


def _read_keywords(line: str) -> list[str]:
    if found := re.fullmatch(r"[Tt]his (?:creature |token )?can't (block|be blocked)\.", line):
        return [f"can't {found[1]}"]
    if line.endswith((".", '"')):
        return []
    parts = re.split(r"[,;]+ ", line.lower().replace(" and from ", ", protection from "))
    known = r"flash|devoid|infect|wither|toxic \d|protection from (?:white|blue|black|red|green|creatures|everything)"
    return [part for part in parts if part in KEYWORDS or re.fullmatch(known, part)]


def _read_ability(line: str) -> Ability | None:
    if equip := re.fullmatch(rf"Equip ({_MANA})", line):
        return Ability(equip[1], "Equip", equip[1])
    if loyalty := re.match(r"\[?([+−-]?)(\d\d?)\]?: (.+)", line):
        change = int(loyalty[2]) * (1 if loyalty[1] == "+" else -1)
        return Ability(loyalty[1] + loyalty[2], loyalty[3], loyalty=change)
    found = _ACTIVATED.fullmatch(line)
    if not found:
        return None
    parts = found[1].split(", ")
    mana = [part for part in parts if re.fullmatch(_MANA, part)]
    life = [int(paid[1]) for part in parts if (paid := re.fullmatch(r"Pay (\d\d?) life", part))]
    taps, sacrifices = "{T}" in parts, any(re.fullmatch(r"Sacrifice this(?: \w+)?", part) for part in parts)
    understood = len(mana) + len(life) + taps + sacrifices
    if not understood:
        return None
    return Ability(found[1], found[2], "".join(mana), taps, sum(life), sacrifices, is_whole=understood == len(parts))


def _read_mana(ability: Ability) -> list[ManaAbility]:
    found = re.fullmatch(r"Add (.+?)(?: for each (\w+) you control)?\.(.*)", ability.effect)
    if not found or ability.mana or not ability.is_whole or not (ability.taps or ability.sacrifices):
        return []
    yields, rest = _read_yields(found[1]), found[3]
    condition = re.search(r"Activate only if (?:this land entered this turn or if )?you control (an? [^.]+)\.", rest)
    restriction = re.search(r"Spend this mana only to cast (.*?) spell", rest)
    only_for = _read_spell_types(restriction[1]) if restriction else ()
    if not yields or ("Activate only" in rest and not condition) or ("Spend this" in rest and not only_for):
        return []
    pain = re.search(r"deals (\d) damage to you", rest)
    life = ability.life + (int(pain[1]) if pain else 0)
    needs = (types_in(condition[1].replace("basic land", "basic")),) if condition else ()
    usual = ManaAbility(yields, life, ability.taps, ability.sacrifices, needs, only_for, (found[2] or "").title())
    if better := re.search(rf"If you control (an? .+?), add ({_MANA}) instead", rest):
        return [usual, ManaAbility(_read_yields(better[2]), needs=tuple(map(types_in, better[1].split(" and "))))]
    return [usual]


def _read_yields(phrase: str) -> tuple[str, ...]:
    """The table does not know which colour was chosen for a land, so it takes it to be the one needed."""
    free = r"(one|two|three) mana of (?:any (?:one )?color|the chosen color)(?: in your commander's color identity)?"
    yields: list[str] = []
    for part in re.split(r",? or |, ", phrase):
        if re.fullmatch(r"(?:\{[WUBRGC]\})+", part):
            yields.append(re.sub("[{}]", "", part))
        elif found := re.fullmatch(free, part):
            yields += [colour * _NUMBERS[found[1]] for colour in COLOURS.values()]
        else:
            return ()
    return tuple(dict.fromkeys(yields))


def _read_spell_types(phrase: str) -> tuple[tuple[str, ...], ...]:
    words = [word for word in re.findall(r"[\w-]+", phrase) if word[0].isupper() or word.title() in _SPELL_TYPES]
    types = tuple(word.title() for word in words)
    return (types,) if types and " or " in phrase else tuple((word,) for word in types)


def _read_fetch(ability: Ability) -> Fetch | None:
    found = re.fullmatch(
        r"Search your library for an? (basic )?(land|[A-Z][\w, ]+) card, put it onto the battlefield( tapped)?, "
        r"then shuffle\.( Then if you control four or more lands, untap that land\.)?",
        ability.effect,
    )
    if not found or not ability.is_whole or not ability.sacrifices:
        return None
    return Fetch(ability, types_in(found[2]), bool(found[1]), bool(found[3]), bool(found[4]))


def _read_tokens(text: str) -> list[NamedToken]:
    tokens = [
        NamedToken(
            found["name"].strip(),
            _NUMBERS.get(found["count"]),
            found["stats"] or "",
            "".join(letter for colour, letter in COLOURS.items() if colour in found["colours"]),
            found["types"].strip().title(),
            _token_text(found["text"] or ""),
        )
        for found in _NAMED_TOKEN.finditer(text)
    ]
    return tokens + [NamedToken("Clue", 1, "", "", "", "")] * bool(re.search(r"\b[Ii]nvestigate\b", text))


def _token_text(phrase: str) -> str:
    if phrase.startswith(('"', "'")):
        return phrase[1:-1]
    return re.split(r" that | for each | where | if |, then ", phrase)[0].replace(" and ", ", ").capitalize()
