import json
import random
from collections import Counter

import pytest

from engine.cards.card import name_key
from engine.decks.deck import Deck
from engine.games import get_game

DECKS = get_game("magic").decks
BANNED = {
    "standard": "Vivi Ornitier",
    "pioneer": "Oko, Thief of Crowns",
    "modern": "Ponder",
    "legacy": "Black Lotus",
    "vintage": "Shahrazad",
    "pauper": "Gush",
}


def test_every_magic_case_gets_its_verdict(shared, check):
    cases = [json.loads(line) for line in (shared / "cases/decks.jsonl").read_text(encoding="utf-8").splitlines()]
    cases = {case["id"]: case for case in cases if case["game"] == "magic"}
    verdicts = {
        key: check(case["text"].encode(case["encoding"]), case["format"], case["date"]).to_json()
        for key, case in cases.items()
    }
    assert cases
    for key, case in cases.items():
        verdict = verdicts[key]
        assert verdict["status"] == case["status"], key
        assert verdict["sections"] == verdicts[case.get("same_as", key)]["sections"], key
        assert case.get("mentions", "") in " ".join(f"{p['rule']} {p['message']}" for p in verdict["problems"]), key


def test_the_310_real_lists_are_legal_and_their_commanders_found(check, real_lists):
    verdicts = [check(real["text"], real["format"], real["date"]) for real in real_lists]
    assert Counter(verdict.status for verdict in verdicts) == {"legal": 310}
    for real, verdict in zip(real_lists, verdicts, strict=True):
        found = [name.split(" // ")[0] for name in verdict.deck.counts("commander")]
        assert sorted(found) == sorted(name.split(" // ")[0] for name in real.get("commanders", []))


def test_mutations_of_the_270_sixty_card_lists_are_illegal_for_that_reason(check, faults, real_lists):
    chance = random.Random(1)
    sixty = [real for real in real_lists if real["format"] != "duel"]
    assert len(sixty) == 270
    for real in sixty:
        deck = check(real["text"], real["format"], real["date"]).deck
        main, side = deck.counts("main"), deck.counts("sideboard")
        limited = [
            line.name
            for line in deck.of("main")
            if "Basic" not in line.card.type_line and "A deck can" not in line.card.text
        ]
        name = chance.choice(limited)
        short = Counter(chance.sample(list(main.elements()), 59))
        mutations = {
            "too_many_copies": (main + Counter({name: 5 - main[name] - side[name]}), side),
            "deck_too_small": (short, side),
            "banned": (main + Counter([BANNED[real["format"]]]), side),
            "sideboard_too_large": (main, side + Counter({"Island": 16 - side.total()})),
        }
        for code, boards in mutations.items():
            text = "\nSideboard\n".join("\n".join(f"{n} {card}" for card, n in board.items()) for board in boards)
            assert {found for found, _ in faults(text, real["format"], real["date"])} - {"restricted"} == {code}


def test_every_spelling_that_needed_care(shared, check):
    kinds = json.loads((shared / "data/magic/decks/name_spellings.json").read_text(encoding="utf-8"))
    spellings = {typed: name for kind in kinds.values() for typed, name in kind.items()}
    lines = check("\n".join(f"1 {typed}" for typed in spellings)).deck.lines
    assert [line.name for line in lines if line.card is None] == []
    assert [
        line.name for line, name in zip(lines, spellings.values(), strict=True) if name not in (None, line.name)
    ] == []


def test_a_sample_of_all_names_reads_as_itself(check, catalogue):
    """With every name that holds anything but letters, since those are the ones that look like decorations."""
    cards = [card for card in catalogue.cards.values() if card.legalities]
    odd = [card for card in cards if not name_key(card.name).isalpha() or set(card.name) & set('()[]#*+:;|<"!.')]
    for chosen in (odd, random.Random(2).sample(cards, 1500)):
        lines = check("\n".join(f"1 {card.name} (M12) 7 *F*" for card in chosen)).deck.lines
        assert [line.card and line.card.key for line in lines] == [card.key for card in chosen]


@pytest.mark.parametrize("export", DECKS.exports, ids=lambda export: export.key)
def test_export_then_read_gives_the_same_real_deck(check, real_lists, export):
    for real in real_lists[::10]:
        deck = check(real["text"], real["format"], real["date"]).deck
        stored = Deck.from_json(json.loads(json.dumps(deck.to_json())))
        assert check(export.write(stored), real["format"], real["date"]).deck.sections() == deck.sections()
