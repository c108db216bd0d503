import json
from datetime import date, timedelta

import pytest

from engine.decks.formats import Kind, Ruling
from engine.decks.rules import EarlierGame
from tests.support.deck_desk import swap

LEGEND, CHAMPION = "1 Ornn, Fire Below the Mountain", "1 Ornn, Blacksmith"
THREE_SIGNATURES = "1 Forgefire Cape\n1 Rabadon's Deathcrown\n1 Shurelya's Requiem"

MUTATIONS = {
    "103.1-one-legend": (LEGEND, LEGEND, []),
    "103.1-no-legend": (LEGEND, "", [("legend_too_small", "103.1")]),
    "103.1-two-legends": (LEGEND, f"{LEGEND}\n1 Ahri, Nine-Tailed Fox", [("legend_too_large", "103.1")]),
    "103.1-a-unit-as-legend": (LEGEND, "1 Ornn, Forge God", [("wrong_section", "103.1")]),
    "103.1.b-in-domain": ("2 Charm", "2 Stupefy", []),
    "103.1.b-off-domain": ("2 Charm", "2 Cleave", [("off_domain", "103.1.b")]),
    "103.1.b-off-domain-sideboard": ("2 Pickpocket", "2 Cleave", [("off_domain", "103.1.b")]),
    "103.1.b.4-one-domain-of-two": (
        "2 Charm",
        "2 Siphon Power",
        [("off_domain", "103.1.b"), ("wrong_signature", "103.2.d.2")],
    ),
    "103.2-39-cards": ("2 Charm", "1 Charm", [("deck_too_small", "103.2")]),
    "TR402.1-41-cards": ("2 Charm", "3 Charm", [("deck_too_large", "TR 402.1")]),
    "103.2-a-rune-in-the-deck": ("2 Charm", "2 Calm Rune", [("wrong_section", "103.2")]),
    "103.2-a-token": ("2 Charm", "2 Sprite", [("token", "103.2")]),
    "103.2.a.2-another-ornn": (CHAMPION, "1 Ornn, Forge God", []),
    "103.2.a.2-wrong-tag": (CHAMPION, "1 Ahri, Inquisitive", [("wrong_champion", "103.2.a.2")]),
    "103.2.a.2-a-legend": (CHAMPION, LEGEND, [("not_a_champion", "103.2.a.2")]),
    "103.2.a.2-none": (f"Champion:\n{CHAMPION}", "MainDeck:\n1 Stupefy", [("champion_too_small", "103.2.a.2")]),
    "103.2.d.3-a-signature": (CHAMPION, "1 Forgefire Cape", [("not_a_champion", "103.2.a.2, 103.2.d.3")]),
    "103.2.b.1-three-with-champion": ("2 Charm", "2 Ornn, Blacksmith", []),
    "103.2.b.1-four-with-champion": ("3 Defy", "3 Ornn - Blacksmith", [("too_many_copies", "103.2.b")]),
    "103.2.b-alternate-art": ("1 Cloth Armor", "1 Defy (Alternate Art)", [("too_many_copies", "103.2.b")]),
    "TR601.1.c-third-in-sideboard": ("1 Not So Fast", "1 Charm", []),
    "TR601.1.c-fourth-in-sideboard": ("1 Not So Fast", "1 Defy", [("too_many_copies", "103.2.b")]),
    "TR601.1.c-11-cards": ("1 Not So Fast", "2 Not So Fast", [("sideboard_too_large", "TR 601.1.c")]),
    "TR601.1.c-a-battlefield": ("1 Not So Fast", "1 Void Gate", [("wrong_section", "TR 601.1.c")]),
    "103.2.d.1-three-signatures": ("3 Defy", THREE_SIGNATURES, []),
    "103.2.d.2-another-champions": ("2 Charm", "2 Fox-Fire", [("wrong_signature", "103.2.d.2")]),
    "825.2.a-two-of-a-unique": ("2 Charm", "2 Forgefire Cape", [("unique", "825.2.a")]),
    "103.3.a-11-runes": ("4 Mind Rune", "3 Mind Rune", [("runes_too_small", "103.3.a")]),
    "103.3.a-13-runes": ("4 Mind Rune", "5 Mind Rune", [("runes_too_large", "103.3.a")]),
    "103.3.a.1-off-domain-rune": ("4 Mind Rune", "4 Body Rune", [("off_domain", "103.3.a.1")]),
    "103.4.a-two-battlefields": ("1 Seat of Power\n", "", [("battlefields_too_small", "103.4.a")]),
    "103.4.a-four": ("1 Seat of Power", "1 Seat of Power\n1 Void Gate", [("battlefields_too_large", "103.4.a")]),
    "103.4.c-same-name": ("1 Seat of Power", "1 Veiled Temple", [("same_battlefield", "103.4.c")]),
    "unknown-card": ("2 Charm", "2 Quite Unheard Of", [("unknown_card", "")]),
    "unknown-legend": (LEGEND, "1 Nobody, Unheard Of", [("unknown_card", "")]),
}


@pytest.mark.parametrize(("old", "new", "expected"), MUTATIONS.values(), ids=MUTATIONS)
def test_rule(desk, ornn, old, new, expected):
    assert desk.faults(swap(ornn, old, new)) == expected


def test_103_2_casual_takes_more_than_40_and_has_no_bans(desk, ornn):
    assert desk.faults(swap(ornn, "2 Charm", "3 Charm\n1 Ekko, Recurrent"), "casual", "2026-12-01") == []
    assert desk.faults(swap(ornn, "2 Charm", "1 Charm"), "casual") == [("deck_too_small", "103.2")]


def test_tr_601_1_c_sideboard_was_8_before_july(desk, ornn):
    assert desk.faults(ornn, day="2026-07-16") == []
    assert desk.faults(ornn, day="2026-07-15") == [("sideboard_too_large", "TR 601.1.c")]
    assert desk.faults(swap(ornn, "2 Pickpocket", ""), day="2026-07-15") == []


def test_103_2_d_1_a_fourth_signature_counts_in_the_sideboard_unless_set_otherwise(desk, ornn):
    desk = desk.adding("name,type,domains,tags,set\nTest Anvil,Signature Gear,Calm,Ornn,SFD")
    text = swap(swap(ornn, "3 Defy", THREE_SIGNATURES), "1 Not So Fast", "1 Test Anvil")
    assert desk.faults(text) == [("too_many_signatures", "103.2.d.1")]
    assert desk.faults(text, signatures_span_sideboard=False) == []
    registered = desk.deck(text)
    swapped = registered.moved("Test Anvil", 1, "sideboard", "main").moved("Charm", 1, "main", "sideboard")
    assert desk.present(registered, swapped, values={"signatures_span_sideboard": False}) == [
        ("too_many_signatures", "103.2.d.1")
    ]


def test_103_4_b_a_battlefield_with_a_domain(desk, ornn):
    desk = desk.adding("name,type,domains,set\nRed Field,Battlefield,Fury,SFD\nBlue Field,Battlefield,Mind,SFD")
    assert desk.faults(swap(ornn, "Seat of Power", "Blue Field")) == []
    assert desk.faults(swap(ornn, "Seat of Power", "Red Field")) == [("off_domain", "103.4.b")]


def test_103_2_a_2_a_species_tag_does_not_make_a_champion(desk):
    deck = "Legend:\n1 Heart of the Tempest\nChampion:\n1 {}"
    assert ("wrong_champion", "103.2.a.2") in desk.faults(deck.format("Teemo, Scout"))
    assert ("wrong_champion", "103.2.a.2") not in desk.faults(deck.format("Kennen, Storm of Shuriken"))


def test_002_card_text_lifts_the_copy_limit(desk):
    assert ("too_many_copies", "103.2.b") not in desk.faults("MainDeck:\n20 Spiderling")


def test_002_neeko_adds_up_to_three_different_legends(desk, ornn):
    desk = desk.adding('name,type,domains,set\n"Neeko, Blending In",Champion Unit,Colorless,OGN')
    neeko = swap(ornn, "2 Charm", "2 Neeko, Blending In")
    three = f"{LEGEND}\n1 Jinx, Loose Cannon\n1 Sett, The Boss\n1 Vex, Gloomist"
    assert desk.faults(swap(neeko, LEGEND, three)) == []
    assert desk.faults(swap(neeko, LEGEND, f"{three}\n1 Jhin, Virtuoso")) == [("extra_legends_too_large", "103.1")]
    assert desk.faults(swap(neeko, LEGEND, f"{LEGEND}\n{LEGEND}")) == [("same_legend", "103.1")]


def test_a_card_added_without_its_domains_is_not_called_legal(desk, ornn):
    desk = desk.adding("name,type,set\nTest Spell,Spell,OGN")
    assert desk.faults(swap(ornn, "2 Charm", "2 Test Spell")) == [("incomplete_card", "103.2")]


def test_tr_601_2_a_radiance_is_legal_from_its_release(desk, ornn):
    desk = desk.adding("name,type,domains,set\nTest Spell,Spell,Calm,RAD")
    text = swap(ornn, "2 Charm", "2 Test Spell")
    assert desk.faults(text, day="2026-10-23") == []
    assert desk.faults(text, day="2026-10-22") == [("not_legal", "TR 601.2.a")]


def test_tr_601_2_d_every_ban_starts_on_its_day_by_name_or_number_with_or_without_a_catalogue(desk, data):
    bans = json.loads((data / "rules" / "banlist.json").read_text(encoding="utf-8"))
    assert len(bans) == 23
    for ban in bans:
        day = date.fromisoformat(ban["effective"])
        for one, spelling in (
            (one, word) for one in (desk, desk.without_cards()) for word in (ban["name"], *ban["ids"])
        ):
            banned = [
                (key, when)
                for key in ("standard", "2v2", "sealed")
                for when in (day - timedelta(1), day)
                if any(code == "banned" for code, _ in one.faults(f"1 {spelling}", key, when.isoformat()))
            ]
            assert banned == [(key, day) for key in ban["formats"]], spelling


def test_tr_601_2_d_2_a_judge_may_allow_a_preconstructed_deck(desk, ornn):
    bans = [Ruling(Kind.BANNED, "Charm")]
    assert desk.verdict(ornn, rulings=bans).status == "illegal"
    assert desk.verdict(ornn, rulings=bans, preconstructed_exception=True).status == "unverified"


def test_484_8_g_h_teammates_share_neither_legend_nor_battlefield(desk, ornn, data):
    ahri = (data / "decks" / "ahri-s3-national-open-2026-07-19.txt").read_text(encoding="utf-8")
    assert desk.team("2v2", ornn, ahri) == []
    assert desk.team("2v2", ornn, swap(ahri, "Void Gate", "Seat of Power")) == [("shared_battlefield", "484.8.h")]
    assert desk.team("2v2", ornn, swap(ahri, "1 Ahri, Nine-Tailed Fox", LEGEND)) == [("shared_legend", "484.8.g")]


@pytest.mark.parametrize(("key", "least"), [("sealed", 25), ("draft", 20)])
def test_tr_602_4_limited_size_without_copy_limits(desk, key, least):
    assert desk.faults(f"{least - 4} Defy\n4 Forgefire Cape", key) == []
    assert desk.faults(f"{least - 1} Defy", key) == [("deck_too_small", "TR 602.4")]


def test_tr_602_4_three_domains_or_the_legends_and_one(desk):
    three = "10 Defy\n10 Cleave\n5 Stupefy\n"
    assert desk.faults(three, "sealed") == desk.faults(f"{LEGEND}\n{three}", "sealed") == []
    for fourth in ("12 Order Rune", "1 Sett, The Boss", "1 Hidden Blade"):
        assert desk.faults(three + fourth, "sealed") == [("too_many_domains", "TR 602.4")]


def test_tr_602_4_cards_come_from_the_pool_but_runes_are_free(desk):
    assert desk.faults("25 Defy\n12 Calm Rune", "sealed", pool="25 Defy\n1 Charm") == []
    assert desk.faults("25 Defy\n12 Calm Rune", "sealed", pool="24 Defy") == [("not_in_pool", "TR 602.4")]


def _swapped(deck):
    return deck.moved("Charm", 2, "main", "sideboard").moved("Pickpocket", 2, "sideboard", "main")


def test_tr_403_5_game_one_is_played_as_registered(desk, ornn):
    deck = desk.deck(ornn)
    assert desk.present(deck, deck, game=1) == []
    assert desk.present(deck, _swapped(deck), game=1) == [("not_as_registered", "TR 403.5")]


def test_tr_403_4_one_for_one_and_nothing_from_outside(desk, ornn):
    deck = desk.deck(ornn)
    assert desk.present(deck, _swapped(deck)) == []
    assert ("uneven_swap", "TR 403.4") in desk.present(deck, deck.moved("Pickpocket", 1, "sideboard", "main"))
    assert desk.present(deck, desk.deck(swap(ornn, "2 Charm", "2 Stupefy"))) == [("not_registered", "TR 403.4")]


@pytest.mark.parametrize(("old", "new"), [("8 Calm Rune\n4", "7 Calm Rune\n5"), ("Seat of Power", "Void Gate")])
def test_tr_403_4_runes_and_battlefields_stay(desk, ornn, old, new):
    assert desk.present(desk.deck(ornn), desk.deck(swap(ornn, old, new))) == [("not_as_registered", "TR 403.4")]


def test_tr_403_4_the_champion_may_change_for_another_of_the_legends(desk, ornn):
    deck = desk.deck(swap(ornn, "1 Not So Fast", "1 Ornn, Forge God"))
    benched = deck.moved("Ornn, Blacksmith", 1, "champion", "sideboard")
    assert desk.present(deck, benched.moved("Ornn, Forge God", 1, "sideboard", "champion")) == []
    assert desk.present(deck, benched.moved("Pickpocket", 1, "sideboard", "champion")) == [
        ("not_a_champion", "103.2.a.2")
    ]
    assert desk.present(deck, deck.moved("Ornn, Blacksmith", 1, "champion", "main")) == [("no_champion", "103.2.a")]


def test_tr_403_10_no_change_after_a_drawn_game(desk, ornn):
    deck = desk.deck(ornn)
    changed, drawn = [("changed_after_draw", "TR 403.10")], EarlierGame(drawn=True)
    assert desk.present(deck, deck, earlier=(drawn,)) == []
    assert desk.present(deck, _swapped(deck), earlier=(drawn,)) == changed
    assert desk.present(deck, _swapped(deck), game=3, earlier=(drawn, drawn)) == changed
    second = (EarlierGame(), EarlierGame(_swapped(deck), drawn=True))
    assert desk.present(deck, _swapped(deck), game=3, earlier=second) == []
    assert desk.present(deck, deck, game=3, earlier=second) == changed


def test_481_5_a_battlefield_serves_once_a_match(desk, ornn):
    deck, earlier = desk.deck(ornn), (EarlierGame(used=("Seat of Power",)),)
    assert desk.present(deck, deck, earlier=earlier, uses=("Veiled Temple",)) == []
    assert desk.present(deck, deck, earlier=earlier, uses=("Seat of Power",)) == [("battlefield_used", "481.5")]
    assert desk.present(deck, deck, earlier=earlier, uses=("Void Gate",)) == [("not_own_battlefield", "481.4.a")]


def test_tr_406_1_b_the_battlefield_stays_after_a_drawn_game(desk, ornn):
    deck, earlier = desk.deck(ornn), (EarlierGame(drawn=True, used=("Seat of Power",)),)
    assert desk.present(deck, deck, earlier=earlier, uses=("Seat of Power",)) == []
    assert desk.present(deck, deck, earlier=earlier, uses=("Veiled Temple",)) == [("battlefield_changed", "TR 406.1.b")]


def test_tr_602_4_a_limited_deck_is_rebuilt_from_its_pool(desk):
    deck = desk.deck("25 Defy\n12 Calm Rune\nSideboard\n26 Cleave", "sealed")
    assert desk.present(deck, desk.deck("26 Cleave\n12 Fury Rune", "sealed"), "sealed") == []
    assert desk.present(deck, desk.deck("27 Cleave", "sealed"), "sealed") == [("not_registered", "TR 602.4")]
