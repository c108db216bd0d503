"""Against the real catalogue. Each test goes through all its cards and lists every failure."""

import gzip
import json
import re
from random import Random

import pytest

from engine.games.altered import vocabulary as v
from engine.games.altered.grammar.assembly import read_abilities
from engine.games.altered.grammar.phrases import UnreadError
from engine.games.altered.referee.wording import summary
from engine.games.altered.text import readable
from engine.referee.coverage import card_gaps, deck_gaps
from tests.support.altered import GAME, RandomDecks, is_continuation, real_cards, unique_parts
from tests.support.deck_desk import real_desk
from tests.support.referee import check_case, play_random, read_cases

FILLERS = {
    "a",
    "again",
    "all",
    "any",
    "die's",
    "does",
    "each",
    "final",
    "immediately",
    "only",
    "player's",
    "that",
    "the",
    "then",
}
"""The words that a text can lose and mean the same. docs/reference/rules/altered.md lists them."""


@pytest.fixture(scope="module")
def desk(shared):
    return real_desk(shared, "altered")


def failures(check, items):
    found = []
    for name, item in items:
        try:
            check(item)
        except AssertionError as error:
            found.append(f"{name}: {error}")
    return found


def test_every_card_and_preset_deck_is_played(shared, desk):
    assert len(real_cards(shared)) == 1476
    assert card_gaps(GAME.referee, real_cards(shared)) == []
    presets = sorted((shared / "data" / "altered" / "presets").glob("*.txt"))
    assert len(presets) == 12
    assert [gap for path in presets for gap in deck_gaps(GAME.referee, desk.deck(path.read_text()))] == []


def test_the_shared_cases_hold(shared, desk):
    cases = [(case["id"], case) for case in read_cases(shared / "cases" / "altered.jsonl")]
    assert cases
    assert failures(lambda case: check_case(GAME, desk.catalogue, case), cases) == []


def test_random_games_with_uniques_end_cleanly(shared):
    decks = RandomDecks(shared)
    for seed in range(12):
        rng = Random(seed)
        assert play_random(GAME, [decks.deck(rng), decks.deck(rng)], seed, every=3)


def printed_texts(shared):
    """Each different English text, with how it is read."""
    texts = {}
    for path in sorted((shared / "data" / "altered" / "cards" / "SETS").glob("*/*_EN.json.gz")):
        for card in json.loads(gzip.decompress(path.read_bytes())):
            texts[card["elements"].get("MAIN_EFFECT", "")] = {"spell": card["cardType"]["reference"] == "SPELL"}
            texts[card["elements"].get("ECHO_EFFECT", "")] = {"support": True}
    return texts


def unique_texts(shared):
    """Abilities in which every part of the Uniques occurs, and the parts that they hold."""
    parts, triples = unique_parts(shared)
    texts, used = {}, set()
    for triple in triples:
        if not used.issuperset(triple) and not is_continuation(parts, triple):
            text = " ".join(map(parts.get, triple))
            texts[text] = {"support": text.startswith(("{D}", "{I}"))}
            used.update(triple)
    for kind, number in parts.keys() - used:
        text = parts[kind, number]
        if kind == "output":
            texts[f"{{J}} {text}"] = {}
        elif kind == "condition" and text[0].isdigit():
            texts[f"{{J}} {parts['condition', 520]} Draw a card.  • {text} Draw two cards."] = {}
        elif kind == "condition":
            texts[f"{{J}} {text} Draw a card."] = {}
    return texts


def compiled(text, **how):
    try:
        return read_abilities(text, **how)
    except UnreadError:
        return None


def test_every_part_of_the_uniques_is_read(shared):
    parts, _ = unique_parts(shared)
    texts = unique_texts(shared)
    assert [part for part in parts.values() if not any(part in text for text in texts)] == []
    assert [text for text, how in texts.items() if not compiled(text, **how)] == []


def test_every_effect_has_its_words(shared):
    abilities = [
        each for text, how in (printed_texts(shared) | unique_texts(shared)).items() for each in compiled(text, **how)
    ]
    said = {summary(node.effects) for node in v.walk(tuple(abilities)) if getattr(node, "effects", ())}
    assert [text for text in said if text.en == text.fr or re.search("[{}]|None", text.en + text.fr)] == []


def test_a_text_reads_the_same_without_its_markup(shared):
    """That is how a player types a Unique, and how a position taken from a game gives it."""
    texts = printed_texts(shared) | unique_texts(shared)
    assert [text for text, how in texts.items() if compiled(readable(text), **how) != compiled(text, **how)] == []
    shown = [text for card in real_cards(shared) for text in card.texts.values()]
    assert [text for text in shown if re.search(r"[][#_]|BB", text)] == []


def test_dropping_a_word_changes_the_card_or_refuses_it(shared):
    ignored, tried = {}, set()
    for text, how in (printed_texts(shared) | unique_texts(shared)).items():
        text = re.sub(r" ?\([^()]*\)", "", readable(text))
        whole = compiled(text, **how)
        assert whole is not None, text
        # A known token's statistics repeat its name, and the Uniques' parts leave them out.
        for word in re.finditer(r"\d/\d/\d|(\{\w+\}|[\w'+-]+)", text):
            before, after = text[: word.start()], text[word.end() :].removeprefix(" ")
            sentence = (re.split("[.—]", before)[-1].strip(), word[1], after.partition(".")[0])
            if word[1] and word[1].lower() not in FILLERS and sentence not in tried:
                tried.add(sentence)
                if compiled(before + after, **how) == whole:
                    ignored.setdefault(word[1].lower(), sentence)
    assert not ignored, "\n".join(f"{word}: {text}" for word, text in ignored.items())
