import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.games.riftbound.decks import deck_code
from engine.games.riftbound.decks.deck_code import CodedDeck
from tests.support.deck_desk import swap

NUMBERS = st.builds(
    "{}-{:03}{}".format, st.sampled_from(["OGN", "SFD", "RAD"]), st.integers(1, 400), st.sampled_from(["", "a", "s"])
)


def test_every_vector_decodes_and_encodes(data):
    vectors = json.loads((data / "formats" / "deck-code-vectors.json").read_text(encoding="utf-8"))
    assert len(vectors) == 11
    for one in vectors:
        deck = CodedDeck(one["main"], one["sideboard"], one["chosenChampion"], tuple(one["additionalLegends"]))
        assert deck_code.decode(one["code"]) == deck
        assert deck_code.encode(deck, int(one["name"][1])) == one["code"]


@given(st.dictionaries(NUMBERS, st.integers(1, 12)), st.integers(1, 6))
def test_every_version_holds_a_main_deck(main, version):
    assert deck_code.decode(deck_code.encode(CodedDeck(main), version)) == CodedDeck(main)


@pytest.mark.parametrize(
    ("deck", "start"),
    [
        (CodedDeck({"OGN-001": 12}), "CM"),
        (CodedDeck({"SFD-R01": 1}), "CQ"),
        (CodedDeck({"OGN-001": 13}), "CU"),
        (CodedDeck({"VEN-SP1": 1}), "CU"),
        (CodedDeck({}, {"OGN-001": 4}), "CU"),
        (CodedDeck({}, extra_legends=("OGN-251",)), "CY"),
    ],
)
def test_the_oldest_version_that_fits_is_written(deck, start):
    code = deck_code.encode(deck)
    assert (code[:2], deck_code.decode(code)) == (start, deck)


def test_a_cut_code_is_refused_not_misread(desk, ornn):
    code = desk.export("code", desk.deck(ornn)).strip()
    for length in range(len(code) - 1):
        with pytest.raises(InputError):
            deck_code.decode(code[:length])
    assert "cut short" in desk.verdict(code[:-8]).problems[0].message.en


def _bare(text):
    return re.sub(r"(?m)^\w+:\n", "", text)


def _french(text):
    words = {"Legend:": "Légende :", "Champion:": "Champion élu :", "MainDeck:": "Deck principal (39)"}
    words |= {"Battlefields:": "Champs de bataille", "Sideboard:": "Réserve :", "Mind Rune": "Runes d’esprit"}
    return re.sub("|".join(words), lambda found: words[found[0]], text)


def _sorted(text):
    deck, side = text.split("Sideboard:")
    return "\n".join(sorted(filter(None, _bare(deck).split("\n")))) + "\nSideboard" + side


TEXT_FORMS = {
    "french": _french,
    "no-headings": _bare,
    "no-headings-or-blank-lines": lambda text: _bare(text).replace("\n\n", "\n"),
    "only-the-first-headings": lambda text: re.sub("(MainDeck|Battlefields|Runes|Sideboard):\n", "", text),
    "one-deck-heading": lambda text: "Deck\n" + re.sub("(Legend|Champion|MainDeck|Battlefields|Runes):\n", "", text),
    "alphabetical": _sorted,
    "other-headings": lambda text: text.replace("MainDeck", "Main Deck").replace("Runes:", "Rune Pool:"),
    "dashes": lambda text: text.replace(", ", " - "),
    "legend-by-title": lambda text: text.replace("Ornn, Fire", "Fire"),
    "labels": lambda text: text.replace("Legend:\n1", "Legend:").replace("Champion:\n1", "Champion:"),
    "numbers": lambda text: text.replace("Defy", "OGN-045").replace("Calm Rune", "SFD-R02a"),
    "numbers-and-names": lambda text: text.replace("Defy", "OGN-045 Defy").replace("Charm", "Charm (OGN-043/298)"),
    "upper-case": str.upper,
}


@pytest.mark.parametrize("change", TEXT_FORMS.values(), ids=TEXT_FORMS)
def test_text_forms(desk, ornn, change):
    verdict = desk.verdict(change(ornn))
    assert (verdict.status, verdict.deck.sections()) == ("legal", desk.deck(ornn).sections())


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("code", str.lower),
        ("code", "My deck\nDeck code: {}good luck".format),
        ("code", lambda code: f"https://example.org/deckbuilder?code={code}"),
        ("code", lambda code: f"{code[:60]}\n{code[60:]}"),
        ("tts", lambda tokens: tokens.replace(" ", "\n")),
        ("tts", "My deck\n{}".format),
        ("pixelborn", lambda letters: f"{letters[:76]}\r\n{letters[76:]}"),
    ],
)
def test_codes_as_people_paste_them(desk, ornn, key, change):
    verdict = desk.verdict(change(desk.export(key, desk.deck(ornn))))
    assert (verdict.status, verdict.deck.sections()) == ("legal", desk.deck(ornn).sections())


def test_one_deck_in_three_forms(desk, data):
    first, *others = (desk.deck(path.read_bytes()).sections() for path in (data / "formats").glob("viktor.*"))
    assert others == [first, first]
    assert first["champion"] == {"Viktor, Leader": 1}


@pytest.mark.parametrize(
    "name", ["Ornn, Fire Below the Mountain", "Ornn, Blacksmith", "Seat of Power", "Mind Rune", "Defy"]
)
def test_an_unknown_card_without_headings_is_a_doubt_not_a_fault(desk, ornn, name):
    verdict = desk.verdict(swap(_bare(ornn), name, "Quite Unheard Of"))
    assert verdict.status == "unverified"
    assert [verdict.deck.size(key) for key in ("legend", "champion", "main", "battlefields", "runes")] == [
        1,
        1,
        39,
        3,
        12,
    ]


def test_a_deck_code_is_unverified_without_a_catalogue(desk, ornn):
    assert desk.without_cards().verdict(desk.export("code", desk.deck(ornn))).status == "unverified"


def test_a_short_deck_is_not_filled_from_its_unmarked_sideboard(desk, ornn):
    text = _bare(swap(ornn, "2 Charm", "1 Charm").split("Sideboard:")[0]) + "1 Stupefy"
    assert desk.faults(text) == [("deck_too_small", "103.2")]


def test_two_possible_champions_get_a_question(desk, ornn):
    text = swap(ornn, "Champion:\n1 Ornn, Blacksmith\n\nMainDeck:", "MainDeck:\n1 Ornn, Blacksmith")
    assert desk.faults(text) == []
    assert desk.faults(swap(text, "2 Charm", "2 Ornn, Forge God")) == [("which_champion", "103.2.a")]


def test_a_champion_listed_twice_gets_a_hint(desk, ornn):
    problems = desk.verdict(swap(ornn, "MainDeck:", "MainDeck:\n1 Ornn, Blacksmith")).problems
    assert [problem.code for problem in problems] == ["deck_too_large", "champion_twice"]


@pytest.mark.parametrize(
    ("name", "day", "banned"),
    [
        ("ornn-barcelona-rq-2026-08-23.txt", "2026-08-23", 0),
        ("ahri-atlanta-rq-2026-04-25.txt", "2026-04-25", 1),
        ("ahri-s3-national-open-2026-07-19.txt", "2026-07-19", 2),
        ("rengar-ottawa-2026-08-08.json", "2026-08-08", 2),
    ],
)
def test_real_decks_then_and_after_the_november_bans(desk, data, name, day, banned):
    source = (data / "decks" / name).read_bytes()
    assert desk.verdict(source, day=day).problems == ()
    assert [problem.code for problem in desk.verdict(source, day="2026-11-23").problems] == ["banned"] * banned


def test_a_file_of_several_decks_is_refused_and_each_is_read(desk, data):
    source = (data / "decks" / "starter-like-featuredDecks.json").read_text(encoding="utf-8")
    assert "11 decks" in desk.verdict(source).problems[0].message.en
    verdicts = {deck["champion"]: desk.verdict(json.dumps(deck), day="2026-06-16") for deck in json.loads(source)}
    assert {verdict.deck.size("champion", "main") for verdict in verdicts.values()} == {40}
    assert {name: verdict.status for name, verdict in verdicts.items() if verdict.status != "legal"} == {
        "Lillia": "unverified",
        "Garen": "illegal",
        "Lux": "illegal",
        "Vi": "illegal",
    }
