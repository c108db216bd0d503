"""Altered for tests: invented cards, scenarios in a few words, and random decks of the real cards."""

import csv
import gzip
import json
import re
from collections import Counter
from functools import cache

from engine.cards.card import Card
from engine.cards.catalogue import MemoryCatalogue
from engine.decks.deck import Deck, DeckLine
from engine.games import get_game
from engine.games.altered.referee.uniques import UNIQUES
from engine.games.altered.reference import FACTIONS, Reference
from tests.support.deck_desk import real_desk
from tests.support.referee import check_case

GAME = get_game("altered")
_KEYS = {"H": "hero_expedition", "C": "companion_expedition", "L": "landmarks", "R": "reserve", "D": "discard"}
_ZONES = {"hand", "deck", *_KEYS.values()}
_TOKENS = {"Recruit": "Ordis Recruit", "Moth": "Mana Moth", "Shade": "Dragon Shade"}
_STATUSES = {"a": "anchored", "z": "asleep", "f": "fleeting"}
_TERRAINS = {"V": "forest", "M": "mountain", "O": "water"}


def invent(name, kind, numbers="1/1", text=""):
    """A card as an organiser's sheet gives it. `numbers` is “hand/reserve forest/mountain/water”."""
    cost, *others = re.findall(r"\d+", numbers)
    facts = dict(zip(("reserve_cost", "forest", "mountain", "water"), others, strict=False))
    return GAME.cards.complete(Card(name.lower(), name, type_line=kind, cost=int(cost), text=text or "-", facts=facts))


PLAIN = (
    invent("Ant", "Character - Animal", "1/1 1/1/1"),
    invent("Bot", "Character - Robot", "2/3 2/2/2"),
    invent("Elm", "Character - Plant", "3/2 3/0/0"),
    invent("Ogre", "Character", "5/5 4/4/4"),
    invent("Hut", "Landmark", "2/2"),
    invent("Fort", "Landmark", "5/5"),
    invent("Pack", "Expedition Permanent", "1/1"),
    invent("Hush", "Spell", "1/2"),
    invent("Ban", "Spell", "0/0", "Discard target Character."),
    invent("Shoo", "Spell", "0/0", "Send target Character to Reserve."),
    invent("Swap", "Spell", "0/0", "Target Character switches Expeditions."),
    invent("Pep", "Spell", "0/0", "Target Character gains 1 boost."),
    invent("Luck", "Spell", "0/0", "Roll a die. Target Character gains X boosts, where X is the result."),
    invent("Dig", "Spell", "0/0", "Resupply."),
)


def scenario(catalogue, line):
    """Check `PLAYER | PLAYER [| SHARED] > MOVES > WATCHED = OUTCOME | OUTCOME`, or `... > refused RULE`.

    A player is `mana=3 hand=A,B H=C+2:fz`. H and C are the Expeditions, L the Landmarks, R the Reserve and D the
    discard pile. A card may have `+boosts`, `*counters`, and after a colon a(nchored), z (asleep), f(leeting) and
    x (exhausted). `AX_04_C` stands for that version. Moves are `A@H` (play), `R/A@H` (from the Reserve), `use/A`,
    `support/A` and `pass`; `end` passes twice. An outcome has one value for each watched path, and `-` is empty.
    """
    setting, moves, result = (part.strip() for part in line.split(" > "))
    case = {"position": position(setting, moves)}
    if result.startswith("refused"):
        case["refused"] = result.split()[1]
    else:
        watched, outcomes = result.split(" = ")
        case["watch"] = [re.sub(r"\b[HCLRD]\b", lambda key: _KEYS[key[0]], path) for path in watched.split()]
        keys = [path.rpartition(".")[2] for path in case["watch"]]
        case["outcomes"] = [
            [_value(*pair) for pair in zip(keys, outcome.split(), strict=True)] for outcome in outcomes.split("|")
        ]
    check_case(GAME, catalogue, case)


def position(setting, moves=""):
    first, second, *shared = (_settings(part) for part in setting.split("|"))
    listed = [move for word in moves.split() for move in _moves(word)]
    return {"game": "altered", "players": [first, second], **dict(*shared), "moves": listed}


def with_card(kind, text, line, numbers="1/1 1/1/1", **others):
    """Check a scenario in which `It` has this text, among PLAIN cards. `others` are more, each a kind and a text."""
    cards = [invent(name, other[0], "1/1 1/1/1", other[1]) for name, other in others.items()]
    scenario(catalogue_of(invent("It", kind, numbers, text), *cards, *PLAIN), line)


def _settings(words):
    pairs = (word.split("=") for word in words.split() if word != "-")
    return {_KEYS.get(key, key): _value(_KEYS.get(key, key), value) for key, value in pairs}


def _value(key, words):
    listed = [] if words == "-" else words.split(",")
    if key in _ZONES:
        return [_card(word) for word in listed]
    if key == "hero":
        return _card(words)
    if key == "regions":
        return [[_TERRAINS[letter] for letter in region] for region in listed]
    if key in ("advance", "face_down", "ascended"):
        return [int(word) if word.isdigit() else _KEYS[word] for word in listed]
    if key == "markers":
        return [{"region": int(word[0]), "terrain": _TERRAINS[word[1]]} for word in listed]
    return {"-": None, "yes": True}.get(words, int(words) if words.isdigit() else words)


def _card(words):
    name, boosts, counters, letters = re.fullmatch(r"(\w+)(?:\+(\d+))?(?:\*(\d+))?(?::(\w+))?", words).groups("")
    state = {
        "boosts": int(boosts or 0),
        "counters": int(counters or 0),
        "statuses": sorted(_STATUSES[letter] for letter in letters if letter != "x"),
        "exhausted": "x" in letters,
    }
    return {"card": _identifier(name), **{key: value for key, value in state.items() if value}}


def _identifier(name):
    return f"ALT_CORE_B_{name}" if re.fullmatch(r"[A-Z]{2}_\d+_\w+", name) else _TOKENS.get(name, name)


def _moves(word):
    if word in ("pass", "end", "-"):
        return [{"pass": True}] * {"pass": 1, "end": 2, "-": 0}[word]
    verb, name, to = re.fullmatch(r"(?:(\w+)/)?(\w+)(?:@(\w))?", word).groups("")
    if verb in ("use", "support"):
        return [{verb: _identifier(name)}]
    return [{"play": _identifier(name), "from": "reserve" if verb else "hand", **({"to": _KEYS[to]} if to else {})}]


def catalogue_of(*cards):
    return MemoryCatalogue(cards)


@cache
def real_cards(shared):
    """Every version of the real catalogue, without the entries that stand for a family's Uniques."""
    return [card for card in real_desk(shared, "altered").catalogue.cards.values() if not UNIQUES.stands_for_many(card)]


@cache
def unique_parts(shared):
    """The texts of the Uniques' parts by kind and number, and the triples of numbers that make an ability."""
    folder = shared / "data" / "altered" / "uniques"
    parts = json.loads((folder / "parts.en.json").read_text("utf-8"))
    with gzip.open(folder / "ability-triples.csv.gz", "rt") as file:
        rows = [tuple((kind, int(number)) for kind, number in row.items()) for row in csv.DictReader(file)]
    return {(part["kind"], part["id"]): part["text_en"] for part in parts}, rows


def is_continuation(texts, triple):
    """A bullet, or a result such as “4+:”, only goes on with a list that another ability began."""
    return texts[triple[0]] == "•" or bool(re.fullmatch(r"\d\+:", texts[triple[1]]))


class RandomDecks:
    """Legal Standard decks, suspensions aside, each with three Uniques made of the real parts."""

    def __init__(self, shared):
        cards = real_cards(shared)
        self.cards = {faction: [card for card in cards if card.facts["faction"] == faction] for faction in FACTIONS}
        texts, triples = unique_parts(shared)
        abilities = [" ".join(map(texts.get, triple)) for triple in triples if not is_continuation(texts, triple)]
        self.supports = [text for text in abilities if text.startswith(("{D}", "{I}"))]
        # Each output is as likely as another, however few triples have it.
        self.by_output = {}
        for triple in triples:
            if not is_continuation(texts, triple) and not texts[triple[0]].startswith(("{D}", "{I}")):
                self.by_output.setdefault(triple[2], []).append(" ".join(map(texts.get, triple)))

    def deck(self, rng, wanted=None):
        """A `wanted` card is the hero, or is drawn from the pool far more often than the others."""
        cards = self.cards[wanted.facts["faction"] if wanted else rng.choice(list(FACTIONS))]
        heroes = [card for card in cards if card.group == "hero"]
        hero = wanted if wanted in heroes else rng.choice(heroes)
        pool = [card for card in cards if card.group not in ("hero", "token")]
        pool += [wanted] * 50 if wanted in pool else []
        characters = [card for card in dict.fromkeys(pool) if card.group == "character" and card.key.endswith("_C")]
        main = [self.unique(card, rng) for card in rng.sample(characters, 3)]
        names, rarities = Counter(card.facts["title"]["en"] for card in main), Counter()
        while len(main) < 39:
            card = rng.choice(pool)
            name, rarity = card.facts["title"]["en"], card.key.rpartition("_")[2][0]
            if names[name] < 3 and rarities[rarity] < {"C": 39, "R": 15, "E": 3}[rarity]:
                main.append(card)
                names[name] += 1
                rarities[rarity] += 1
        return Deck((DeckLine("hero", 1, hero.name, hero), *(DeckLine("main", 1, card.name, card) for card in main)))

    def unique(self, common, rng):
        reference = f"{common.references[0].removesuffix('_C')}_U_{rng.randrange(1, 9999)}"
        assert Reference.parse(reference)
        outputs = rng.sample(list(self.by_output.values()), rng.randint(1, 3))
        details = {key: rng.randint(1, 4) for key in ("cost", "reserve_cost")}
        details |= {terrain: rng.randint(0, 4) for terrain in _TERRAINS.values()}
        details["text"] = "  ".join(map(rng.choice, outputs))
        details["support"] = rng.choice(self.supports) if rng.random() < 0.4 else ""
        facts = {key: common.facts.get(key, ()) for key in ("title", "faction", "subtypes")}
        return UNIQUES.complete(
            Card(reference, reference, references=(reference,), group="character", facts=facts), details
        )
