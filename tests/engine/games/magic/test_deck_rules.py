"""Each rule on both sides of its limit."""

from datetime import date

import pytest

from engine.cards.catalogue import MemoryCatalogue
from engine.decks.formats import FormatRules, Kind, Ruling
from engine.decks.verdict import judge, read_pool
from engine.games import get_game

MAGIC = get_game("magic")
FORMATS = MAGIC.decks.formats
DAY = date(2026, 5, 8)


def listed(cards):
    return "\n".join(cards.split("; "))


def led(commanders, cards="", size=100, land="Wastes"):
    count = sum(int(line.split()[0]) for line in f"{commanders}; {cards}".split("; ") if line)
    return listed(f"Commander; {commanders}; Deck; {cards}; {size - count} {land}")


def test_every_format_has_rules_with_labelled_settings_that_survive_json():
    assert list(FORMATS) == [one.key for one in MAGIC.formats]
    for rules in FORMATS.values():
        assert rules.values.keys() <= MAGIC.decks.settings.keys()
        assert FormatRules.from_json(rules.to_json()) == rules


def test_every_ruling_names_a_real_card(catalogue):
    names = {card.name for card in catalogue.cards.values()} | {"The Fantasticar"}
    assert {ruling.subject for rules in FORMATS.values() for ruling in rules.rulings} - names == set()


@pytest.mark.parametrize(
    ("rule", "code", "rules", "legal", "illegal"),
    [
        ("100.2a", "deck_too_small", "legacy", "60 Island", "59 Island"),
        ("100.2a", "too_many_copies", "legacy", "4 Opt; 56 Island", "4 Opt; 56 Island; SB: 1 Opt"),
        ("100.2a", "too_many_copies", "legacy", "30 Wastes; 30 Snow-Covered Swamp", "5 Tundra; 55 Island"),
        ("100.2a", "too_many_copies", "legacy", "9 Nazgûl; 51 Island", "10 Nazgul; 50 Island"),
        ("100.4a", "sideboard_too_large", "legacy", "250 Island; SB: 15 Swamp", "60 Island; SB: 16 Swamp"),
        ("100.2b", "deck_too_small", "draft", "9 Opt; 31 Island; SB: 40 Duress", "39 Island"),
        ("108.2a", "wrong_section", "legacy", "60 Island", "60 Island; 1 Tazeem"),
        ("108.2", "not_a_card", "legacy", "60 Island; 1 Graf Rats", "60 Island; 1 Chittering Host"),
        ("314.1", "conspiracy", "vanguard", "60 Island; 1 Ashnod", "60 Island; 1 Ashnod; SB: 1 Backup Plan"),
        ("314.3", "conspiracy", "draft", "40 Island; SB: 1 Backup Plan", "40 Island; 1 Backup Plan"),
        ("407.3", "ante", "sealed", "40 Island", "40 Island; 1 Contract from Below"),
        ("MTR 6.2", "restricted", "vintage", "1 Sol Ring; 59 Island", "1 Sol Ring; 59 Island; SB: 1 Sol Ring"),
        ("MTR 6.3", "not_legal", "standard", "1 Opt; 59 Island", "1 Ponder; 59 Island"),
        ("MTR 6.4", "banned", "modern", "1 Preordain; 59 Island", "60 Island; SB: 1 Ponder"),
        ("MTR 6.6", "not_legal", "legacy", "1 Rampant Growth; 59 Island", "1 Rampant, Growth; 59 Island"),
        ("MTR 6.7", "not_legal", "pioneer", "1 Shock; 59 Island", "1 Lightning Bolt; 59 Island"),
        ("100.6", "not_legal", "pauper", "1 Counterspell; 59 Island", "1 Force of Will; 59 Island"),
        ("100.6", "not_legal", "premodern", "1 Counterspell; 59 Island", "1 Ponder; 59 Island"),
        ("MTR 6.6", "banned", "two-headed-giant", "60 Island", "1 Erayo, Soratami Ascendant; 59 Island"),
        ("MTR 9.5", "sideboard_too_large", "two-headed-giant", "60 Island", "60 Island; SB: 1 Opt"),
        ("902.3", "vanguard_too_large", "vanguard", "60 Island; SB: 1 Ashnod", "60 Island; 1 Ashnod; 1 Gerrard"),
        ("902.3", "vanguard_too_small", "vanguard", "60 Island; Vanguard; 1 Ashnod", "60 Island"),
    ],
)
def test_rule(faults, rule, code, rules, legal, illegal):
    assert faults(listed(legal), rules) == []
    assert faults(listed(illegal), rules) == [(code, rule)]


TALRAND = "1 Talrand, Sky Summoner"


@pytest.mark.parametrize(
    ("rule", "code", "rules", "legal", "illegal"),
    [
        ("903.5a", "deck_too_small", "commander", led(TALRAND), led(TALRAND, size=99)),
        ("903.5a", "deck_too_large", "duel", led(TALRAND), led(TALRAND, size=101)),
        ("903.5a", "sideboard_too_large", "commander", led(TALRAND), led(TALRAND) + "\nSB: 1 Opt"),
        ("903.5b", "too_many_copies", "commander", led(TALRAND, "30 Persistent Petitioners"), led(TALRAND, "2 Opt")),
        ("903.5b", "too_many_copies", "commander", led(TALRAND), led(TALRAND, TALRAND)),
        ("903.5c", "colour_identity", "commander", led(TALRAND, "1 Polluted Delta"), led(TALRAND, "1 Dismember")),
        (
            "903.5c",
            "colour_identity",
            "commander",
            led("1 Heliod, Sun-Crowned", "1 Blind Obedience"),
            led(TALRAND, "1 Tamiyo, Inquisitive Student"),
        ),
        (
            "903.5c",
            "colour_identity",
            "commander",
            led("1 Krenko, Mob Boss", "1 Red Herring"),
            led(TALRAND, "1 Talisman of Dominance"),
        ),
        (
            "903.5c",
            "colour_identity",
            "commander",
            led("1 The Prismatic Piper", "1 Opt; 1 Ponder"),
            led("1 The Prismatic Piper", "1 Opt; 1 Ponder; 1 Shock"),
        ),
        ("903.5d", "colour_identity", "commander", led(TALRAND, "1 Island"), led(TALRAND, "1 Volcanic Island")),
        ("903.3", "invalid_commander", "commander", led("1 Aminatou, the Fateshifter"), led("1 Jace Beleren")),
        ("903.3", "invalid_commander", "commander", led("1 Grist, the Hunger Tide"), led("1 Grizzly Bears")),
        ("903.3", "invalid_commander", "commander", led("1 Weatherlight"), led("1 Westvale Abbey")),
        ("903.3", "invalid_commander", "commander", led("1 Jace, Vryn's Prodigy"), led("1 Candlekeep Sage")),
        ("903.3", "no_commander", "commander", led(TALRAND), "100 Island"),
        ("100.6", "banned", "commander", led(TALRAND, "1 Sol Ring"), led(TALRAND, "1 Mana Crypt")),
        (
            "100.6",
            "banned_as_commander",
            "duel",
            led(TALRAND, "1 Urza, Lord High Artificer"),
            led("1 Urza, Lord High Artificer"),
        ),
        (
            "100.6",
            "banned_as_commander",
            "duel",
            led("1 Tatyova, Benthic Druid", "1 Tamiyo, Inquisitive Student"),
            led("1 Tamiyo, Inquisitive Student"),
        ),
        (
            "702.124a",
            "too_many_commanders",
            "commander",
            led("1 Thrasios, Triton Hero; 1 Tymna the Weaver"),
            led("1 Thrasios, Triton Hero; 1 Tymna the Weaver; 1 Kraum, Ludevic's Opus"),
        ),
        (
            "903.12c",
            "invalid_commander",
            "brawl",
            led("1 Kaito, Bane of Nightmares", size=60),
            led("1 Llanowar Elves", size=60),
        ),
        ("903.12d", "deck_too_large", "brawl", led("1 Tifa Lockhart", size=60), led("1 Tifa Lockhart", size=61)),
        (
            "903.12b",
            "not_legal",
            "brawl",
            led("1 Tifa Lockhart", size=60),
            led("1 Tifa Lockhart", "1 Sol Ring", size=60),
        ),
        (
            "903.5d",
            "colour_identity",
            "brawl",
            led("1 Ugin, Eye of the Storms", "9 Swamp", 60),
            led("1 Ugin, Eye of the Storms", "9 Swamp; 1 Island", 60),
        ),
        ("903.13f", "deck_too_small", "commander-draft", led(TALRAND, "3 Opt", 60), led(TALRAND, size=59)),
    ],
    ids=lambda value: value if len(value) < 24 else "",
)
def test_commander_rule(faults, rule, code, rules, legal, illegal):
    assert faults(legal, rules) == []
    assert faults(illegal, rules) == [(code, rule)]


@pytest.mark.parametrize(
    ("first", "partner", "stranger"),
    [
        ("Thrasios, Triton Hero", "Tevesh Szat, Doom of Fools", "Pir, Imaginative Rascal"),
        ("Pir, Imaginative Rascal", "Toothy, Imaginary Friend", "Haldan, Avid Arcanist"),
        ("Bjorna, Nightfall Alchemist", "Wernog, Rider's Chaplain", "Thrasios, Triton Hero"),
        ("Joel, Resolute Survivor", "Ellie, Brick Master", "Kratos, Stoic Father"),
        ("Wilson, Refined Grizzly", "Candlekeep Sage", "Karlach, Fury of Avernus"),
        ("Candlekeep Sage", "Karlach, Fury of Avernus", "Thrasios, Triton Hero"),
        ("The Tenth Doctor", "Rose Tyler", "The Eleventh Doctor"),
        ("Rose Tyler", "The Fourth Doctor", "Martha Jones"),
    ],
)
def test_702_124_each_kind_of_partner(faults, first, partner, stranger):
    assert faults(led(f"1 {first}; 1 {partner}"), "commander") == []
    assert faults(led(f"1 {first}; 1 {stranger}"), "commander") == [("not_partners", "702.124a")]


@pytest.mark.parametrize(
    ("companion", "suits", "breaks"),
    [
        ("Gyruda, Doom of Depths", "1 Counterspell; 1 Fire // Ice; 1 Walking Ballista", "1 Brazen Borrower"),
        ("Jegantha, the Wellspring", "1 Lightning Helix; 1 Bonecrusher Giant", "1 Counterspell"),
        ("Jegantha, the Wellspring", "1 Fireball", "1 Fire // Ice"),
        (
            "Kaheera, the Orphanguard",
            "1 Savannah Lions; 1 Mulldrifter; 1 Universal Automaton; 1 Mutavault",
            "1 Grist, the Hunger Tide",
        ),
        ("Keruga, the Macrosage", "1 Fire // Ice; 1 Bonecrusher Giant; 1 Spectral Procession", "1 Counterspell"),
        ("Lurrus of the Dream-Den", "1 Grizzly Bears; 1 Force of Will; 1 Valki, God of Lies", "1 Bonecrusher Giant"),
        ("Lutri, the Spellchaser", "1 Opt; 4 Tundra", "2 Opt"),
        ("Obosh, the Preypiercer", "1 Opt; 1 Dismember; 1 Dryad Arbor", "1 Ornithopter"),
        (
            "Umori, the Collector",
            "1 Ornithopter; 1 Grizzly Bears; 1 Brazen Borrower",
            "1 Sol Ring; 1 Ornithopter; 1 Grizzly Bears",
        ),
        (
            "Zirda, the Dawnwaker",
            "1 Bonesplitter; 1 Street Wraith; 1 Jace Beleren; 1 Opt; 1 Tundra; 1 Llanowar Elves",
            "1 Thraben Inspector",
        ),
        ("Zirda, the Dawnwaker", "1 Smuggler's Copter; 1 Lonely Sandbar", "1 Cryptolith Rite"),
        ("Yorion, Sky Nomad", "20 Swamp", "19 Swamp"),
    ],
)
def test_702_139_each_companion(faults, companion, suits, breaks):
    assert faults(listed(f"Companion; 1 {companion}; Deck; {suits}; 60 Island"), "vintage") == []
    broken = listed(f"Companion; 1 {companion}; Deck; {breaks}; 60 Island")
    assert faults(broken, "vintage") == [("companion_condition", "702.139a")]


def test_100_4a_the_companion_is_one_of_the_fifteen_however_often_it_is_listed(check, faults):
    start = "Companion; 1 Lurrus of the Dream-Den; ; Deck; 60 Island; ; Sideboard; "
    for rest in ("14 Swamp", "1 Lurrus of the Dream-Den; 14 Swamp"):
        verdict = check(listed(start + rest), "vintage")
        assert (verdict.status, verdict.deck.sections()["sideboard"]) == (
            "legal",
            {"Lurrus of the Dream-Den": 1, "Swamp": 14},
        )
    assert faults(listed(start + "15 Swamp"), "vintage") == [("sideboard_too_large", "100.4a")]


def test_103_2b_one_companion_that_really_is_one(faults):
    two = "Companion; 1 Lurrus of the Dream-Den; 1 Kaheera, the Orphanguard; Deck; 60 Island"
    assert faults(listed(two), "vintage") == [("too_many_companions", "103.2b")]
    assert faults(listed("Companion: Opt; 60 Island"), "vintage") == [("not_a_companion", "702.139a")]


def test_an_undeclared_companion_only_earns_a_note(check):
    verdict = check(listed("60 Island; SB: 1 Yorion, Sky Nomad"))
    assert [(problem.code, problem.severity) for problem in verdict.problems] == [("companion_condition", "note")]


def test_702_139b_a_companion_tests_the_commander_too(faults):
    lurrus = "\nCompanion\n1 Lurrus of the Dream-Den"
    assert faults(led("1 Karlov of the Ghost Council") + lurrus, "commander") == []
    assert faults(led("1 Teysa Karlov") + lurrus, "commander") == [("companion_condition", "702.139a")]
    assert faults(led("1 Isamaru, Hound of Konda") + lurrus, "commander") == [("colour_identity", "903.5c")]
    lutri = led("1 Niv-Mizzet, Parun") + "\nSideboard\n1 Lutri, the Spellchaser"
    assert faults(lutri, "commander") == [("banned_as_companion", "702.139a")]


def cards_of_type(catalogue, kind, count, copies=1):
    names = sorted(card.name for card in catalogue.cards.values() if card.type_line.split(" —")[0] == kind)
    return "".join(f"\n{copies} {name}" for name in names[:count])


def test_901_3_the_planar_deck(faults, catalogue):
    def deck(planes, phenomena):
        return (
            "60 Island" + cards_of_type(catalogue, "Plane", planes) + cards_of_type(catalogue, "Phenomenon", phenomena)
        )

    assert faults(deck(8, 2), "planechase") == []
    assert faults(deck(7, 2), "planechase") == [("planes_too_small", "901.3")]
    assert faults(deck(8, 3), "planechase") == [("phenomena_too_large", "901.3")]
    assert faults(deck(9, 0) + "\n2 Tazeem", "planechase") == [("too_many_copies", "901.3")]
    shared = FORMATS["planechase"].overlay(values={"planar_players": 3})
    assert faults(deck(24, 6), shared) == faults(deck(0, 0), shared) == []
    assert faults(deck(22, 7), shared) == [("planes_too_small", "901.15a"), ("phenomena_too_large", "901.15a")]


def test_904_3_the_scheme_deck(faults, catalogue):
    assert faults("60 Island\nSchemes" + cards_of_type(catalogue, "Scheme", 10, 2), "archenemy") == []
    assert faults("60 Island" + cards_of_type(catalogue, "Scheme", 19), "archenemy") == [("schemes_too_small", "904.3")]
    assert set(faults("60 Island" + cards_of_type(catalogue, "Scheme", 7, 3), "archenemy")) == {
        ("too_many_copies", "904.3")
    }


def test_100_2b_a_limited_deck_comes_from_its_pool(faults, check, catalogue):
    pool = read_pool(MAGIC.decks, "5 Opt\n\n1 Shock\n1 Talrand, Sky Summoner", catalogue).deck
    assert faults(listed("5 Opt; 35 Island; SB: 1 Shock"), "sealed", pool=pool) == []
    assert faults(listed("5 Opt; 35 Island; SB: 1 Opt"), "sealed", pool=pool) == [("not_in_pool", "100.2b")]
    assert faults(listed("39 Island; 1 Snow-Covered Island"), "sealed", pool=pool) == [("not_in_pool", "100.2b")]
    assert [problem.code for problem in check("40 Island", "sealed").problems] == ["no_pool"]
    assert faults(led("2 The Prismatic Piper", "5 Opt; 1 Shock", 60, "Island"), "commander-draft", pool=pool) == []
    piper = led(TALRAND, "1 The Prismatic Piper", 60, "Island")
    assert faults(piper, "commander-draft", pool=pool) == [("not_in_pool", "903.13e")]


def test_100_4c_teammates_share_one_pool(check, catalogue):
    pool, rules = read_pool(MAGIC.decks, "3 Opt", catalogue).deck, FORMATS["two-headed-giant-sealed"].at(DAY)
    one, two = (check(f"{count} Opt\n39 Island", "sealed").deck for count in (1, 2))
    assert MAGIC.decks.check_team_pool([one, two], pool, rules) == []
    assert [problem.card for problem in MAGIC.decks.check_team_pool([two, two], pool, rules)] == ["Opt"]


def test_mtr_8_4_unified_team_decks(check):
    opt, ponder, both = (check(listed(f"60 Island; {cards}")).deck for cards in ("1 Opt", "1 Ponder", "SB: 1 Opt"))
    rules = FORMATS["legacy"].at(DAY)
    assert MAGIC.decks.check_team([opt, ponder], rules) == []
    assert [(p.card, p.rule) for p in MAGIC.decks.check_team([opt, ponder, both], rules)] == [("Opt", "MTR 8.4")]


@pytest.mark.parametrize(
    ("rules", "card", "legal_on", "banned_on"),
    [
        ("modern", "Phlage, Titan of Fire's Fury", "2026-05-17", "2026-05-18"),
        ("modern", "Umezawa's Jitte", "2026-05-18", "2026-05-17"),
        ("modern", "The One Ring", "2024-12-15", "2024-12-16"),
        ("modern", "Mox Opal", "2024-12-16", "2024-12-15"),
        ("legacy", "Entomb", "2025-11-09", "2025-11-10"),
    ],
)
def test_bans_are_judged_at_the_events_date(faults, rules, card, legal_on, banned_on):
    assert faults(f"1 {card}\n59 Island", rules, legal_on) == []
    assert [code for code, _ in faults(f"1 {card}\n59 Island", rules, banned_on)] == ["banned"]


def test_a_newer_catalogue_outranks_an_announcement_but_not_the_site(catalogue):
    grief = catalogue.cards["grief"]
    later = {**grief.to_json(), "legalities": {"modern": "legal"}, "facts": {"as_of": "2027-03-01"}}
    unbanned = MemoryCatalogue([grief.from_json(later), catalogue.cards["island"]])
    own = FORMATS["modern"].overlay([Ruling(Kind.BANNED, "Grief", date(2027, 1, 1))])
    statuses = [
        judge(MAGIC.decks, "1 Grief\n59 Island", rules, unbanned, date(2027, 3, 2)).status
        for rules in (FORMATS["modern"], own)
    ]
    assert statuses == ["legal", "illegal"]


def test_an_old_catalogue_is_pointed_out_and_cannot_vouch_for_standard(check):
    def said(rules, day):
        return [(problem.code, problem.severity) for problem in check("60 Island", rules, day).problems]

    assert said("standard", "2026-07-07") == []
    assert said("standard", "2026-07-08") == said("legacy", "2027-06-01") == [("old_catalogue", "note")]
    assert said("standard", "2027-06-01") == [("old_catalogue", "unverified")]


def test_a_house_format_has_its_own_sizes_and_bans(faults):
    rulings = [Ruling(Kind.BANNED, "Foudre"), Ruling(Kind.ALLOWED, "Ponder"), Ruling(Kind.RESTRICTED, "Opt", value=2)]
    house = FORMATS["modern"].overlay(rulings, {"main_min": 40}, house=True)
    assert faults(listed("4 Ponder; 2 Opt; 34 Island"), house) == []
    assert [code for code, _ in faults(listed("1 Lightning Bolt; 3 Opt; 36 Island"), house)] == ["banned", "restricted"]


def test_what_the_catalogue_cannot_settle_is_not_guessed(faults):
    sets = FORMATS["modern"].overlay([Ruling(Kind.SET, "M12")], house=True)
    assert faults("60 Island", sets) == [("unknown_set", "MTR 6.4")]
    room = listed("Companion: Gyruda, Doom of Depths; 1 Unholy Annex // Ritual Chamber; 59 Island")
    assert faults(room) == [("companion_unsettled", "702.139a")]
    assert faults(led("1 Niv-Mizzet, Parun", "1 Eris, Roar of the Storm"), "duel") == [("unknown_legality", "100.6")]
    assert faults(led("1 Nobody, the Unprinted", "1 Opt"), "commander") == [("unknown_card", "")]
