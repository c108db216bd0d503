import pytest

from engine.games.altered import vocabulary as v
from engine.games.altered.grammar.assembly import read_abilities
from engine.games.altered.grammar.phrases import UnreadError
from engine.referee.refusals import UnplayedError
from tests.support.altered import GAME, invent


def test_a_text_becomes_typed_data():
    robots = v.Cards((v.Is("robot"),), (v.Place("play", "you"),))
    effect = v.If(v.Compare(v.Count(robots), ">=", 3), (v.Draw(2),))
    assert read_abilities("At Night — If you control three or more Robots, draw two cards.") == (
        v.Reaction(v.Trigger("night"), (effect,)),
    )


@pytest.mark.parametrize(
    "typed",
    [
        "At Dusk — #If I'm [[Asleep]]#: []Create a [Mana Moth 2/2/2] Illusion token in my Expedition. (A reminder.)",
        "At Dusk\xa0— If I'm <ASLEEP>: Create a [MANA_MOTH] Illusion token in my Expedition[BB].",
        "at dusk - if I’m asleep : create a Mana Moth 2/2/2 illusion token in my expedition",
        "At Dusk –\nIf I am Asleep, create a Mana Moth Illusion token in my Expedition.",
    ],
)
def test_markup_case_and_punctuation_change_nothing(typed):
    assert read_abilities(typed) == read_abilities(
        "At Dusk — If I'm Asleep, create a Mana Moth Illusion token in my Expedition."
    )


def test_abilities_need_no_paragraph_between_them():
    apart = read_abilities("{H} Resupply.  Unless I'm Boosted: I am Defender.  At Night — Sabotage.")
    assert read_abilities("{h} Resupply. Unless I'm Boosted: I am Defender. At Night — Sabotage.") == apart
    assert len(apart) == 3


def test_a_new_token_is_described_by_its_text():
    (ability,) = read_abilities('{J} Create a [Firefly 1/0/2] Animal token in my Expedition with "Eternal."')
    eternal = v.Static(v.Grant("me", "eternal"))
    assert ability.effects[0].token == v.Definition(
        "character", "Firefly", ("animal",), (0, 0), (1, 0, 2), (2, 2), (eternal,)
    )


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("{J} Draw a card tomorrow.", "tomorrow"),
        ("{J} Draw a card if.", "if"),
        ("{J} Draw a.", "a"),
        ("{J} Character gains 1 boost.", "Character"),
        ("{J} I gain X boosts.", "{J}"),
        ("{J} Draw a card, otherwise Resupply.", "{J}"),
        ("{J} Draw a card instead.", "{J}"),
        ("{J} Choose one:", "{J}"),
        ("{J} Create an Aerolith token in my Expedition.", "{J}"),
        ("{J} Draw a card.  • Resupply.", "Resupply"),
        ("{J} Draw a card.  • 4+: Resupply.", "{J}"),
        ("{J} I gain X boosts, where X is the result.", "{J}"),
        ("{J}", "{J}"),
        ("Draw a card.", "Draw"),
        ("Tough.", "Tough"),
        ("{D} : Draw a card.", "{D}"),
        ("{I} At Noon — Draw a card.", "{I}"),
        ("Target Character is Tough 1.", "Target"),
        ("If I'm Boosted: Scout {1}.", "If"),
        ("If I would gain 1 or more boosts, draw a card instead.", "If"),
        ("If I would gain Asleep, draw a card.", "If"),
        ("All other Characters lose their abilities.", "their"),
        ("All Characters are Elementals.", "Elementals"),
        ("{J} Draw a card (and then win.", "("),
        ('{J} I gain "Draw a card.', '"'),
    ],
)
def test_a_text_that_is_not_wholly_understood_is_refused_with_its_word(text, word):
    with pytest.raises(UnreadError) as refusal:
        read_abilities(text)
    assert refusal.value.word == word


@pytest.mark.parametrize("text", ["{J} Draw a card. " * 200, "{J} " + "Resupply, then " * 90 + "Resupply.", "?" * 5000])
def test_an_endless_text_is_refused(text):
    with pytest.raises(UnreadError):
        read_abilities(text)


@pytest.mark.parametrize(
    ("card", "en", "fr"),
    [
        (invent("Odd", "Spell", text="Draw a dragonfly."), "“dragonfly”", "« dragonfly »"),
        (invent("Vague", "Character", "1/1"), "its forest", "« forest »"),
        (invent("Thing", "Relic"), "its type", "son type"),
    ],
)
def test_a_card_that_is_not_played_says_why(card, en, fr):
    with pytest.raises(UnplayedError) as refusal:
        GAME.referee.compile(card)
    assert en in refusal.value.text.en
    assert fr in refusal.value.text.fr
