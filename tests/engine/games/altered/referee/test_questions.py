"""What players are asked and told, and whole games with invented cards."""

import json
import subprocess
import sys
from dataclasses import replace

from engine.decks.deck import Deck, DeckLine
from engine.referee import flow
from engine.referee.bots import BOTS
from engine.referee.coverage import seat_player
from engine.referee.machine import start
from engine.referee.matches import play_match
from engine.referee.positions import read_position
from engine.referee.table import RefereedTable
from engine.referee.views import view
from engine.table.parts import Person
from engine.table.setup import Setup
from engine.text import Text
from tests.support.altered import GAME, PLAIN, catalogue_of, invent, position, scenario
from tests.support.paths import ROOT
from tests.support.referee import play_random

CARDS = (
    *PLAIN,
    invent("Doom", "Spell", "0/0", "Each player sacrifices a Character."),
    invent("Hint", "Spell", "0/0", "You may reveal a Robot from your hand. If you do, draw a card."),
    invent("Deal", "Spell", "0/0", "You may pay {1} to create a Brassbug Robot token in your Hero Expedition."),
    invent(
        "Charm",
        "Landmark",
        "1/1",
        "If you would roll one or more dice, instead roll that many dice plus one and ignore the roll of your choice.",
    ),
    invent("Knight", "Character", "2/2 2/1/2", "Tough 1.  {H} Sabotage.  {D} : Draw a card."),
    invent("Giant", "Character", "4/4 2/2/2", "Gigantic.  When I leave the Expedition zone — Resupply."),
)
HERO = invent(
    "Sage", "Hero", text="I begin the game with 2 Ink counters.  {T}, Spend 1 of my Ink counters: Draw a card."
)
DECK = Deck((DeckLine("hero", 1, HERO.name, HERO), *(DeckLine("main", 2, card.name, card) for card in CARDS)))


def after(setting, card, *more):
    """The table once the first player has played the card. `more` are cards that only this test needs."""
    state, find = read_position(GAME, catalogue_of(*CARDS, *more), position(setting))
    table = RefereedTable(state)
    flow.run(table)
    flow.make_move(table, GAME.referee.read_move(table, state.priority, {"play": card}, find)[0])
    return table


def lines(table, language="en"):
    return [event["text"][language] for event in table.events]


def test_a_question_is_a_sentence_in_each_language():
    assert after("mana=1 hand=Deal | -", "Deal").state.pause.question.text == Text(
        "Do you want to pay 1 to create 1 Brassbug token in a Hero Expedition?",
        "Voulez-vous payer 1 pour créer 1 jeton Scarabot dans une Expédition Héros ?",
    )


def test_a_tough_target_shows_its_price_and_the_log_says_what_happened():
    table = after("mana=1 hand=Ban | H=Knight,Ant", "Ban")
    assert [option.label.en for option in table.state.pause.question.options] == ["Knight (pay 1 more)", "Ant"]
    flow.answer(table, [0])
    assert lines(table)[1:4] == ["P0 pays 1 more to target Knight.", "P0 targets Knight.", "P0 discards Knight."]
    assert lines(table, "fr")[3] == "P0 défausse Knight."


def test_both_players_choose_from_their_hands_before_either_card_is_shown():
    share = invent("Share", "Spell", "0/0", "Each player may put a card from their hand in Reserve.")
    table = after("hand=Share,Ant | hand=Elm", "Share", share)
    flow.answer(table, [0])
    assert table.state.pause.question.seat == 1
    assert not table.state.within("reserve", 0)
    flow.answer(table, [])
    assert [card.face.name.en for card in table.state.within("reserve", 0)] == ["Ant", "Share"]


def test_the_controller_of_an_effect_orders_its_replacements():
    text = "If I would leave the Expedition zone, put me in my owner's {} instead."
    ghost = invent("Ghost", "Character", "1/1 1/1/1", f"{text.format('hand')}  {text.format('Mana zone')}")
    assert after("hand=Ban | H=Ghost", "Ban", ghost).state.pause.question.seat == 0


def test_the_log_names_a_card_that_reacts_to_leaving_the_deck():
    mole = invent("Mole", "Character", "1/1 1/1/1", "When I go to Reserve from anywhere — Exhaust me.")
    assert "P0 resolves an ability of Mole." in lines(after("hand=Dig deck=Mole | -", "Dig", mole))


def test_the_die_is_rolled_before_the_target_is_chosen():
    table = after("hand=Luck H=Ant,Bot | -", "Luck")
    assert table.state.pause.question.options[0].label.en == "Ant"
    assert lines(table)[-1].startswith("P0 rolls")


def test_each_extra_die_is_rolled():
    (rolled,) = (line for line in lines(after("hand=Luck L=Charm,Charm | -", "Luck")) if "rolls" in line)
    assert rolled.count(",") == 2


def test_the_player_whose_turn_it_is_chooses_first_and_nothing_moves_until_both_have():
    table = after("H=Ant,Bot | hand=Doom H=Ant,Bot | turn=1", "Doom")
    assert table.state.pause.question.seat == 1
    flow.answer(table, [0])
    assert table.state.pause.question.seat == 0
    assert not table.state.within("discard", 1)


def test_a_hand_without_a_fitting_card_is_asked_all_the_same():
    assert after("hand=Hint,Ant | -", "Hint").state.pause
    assert not after("hand=Hint | -", "Hint").state.pause


def new_game(seed):
    players = tuple(seat_player(GAME.referee, name, seat, DECK) for seat, name in enumerate("AB"))
    return start(Setup("altered", "standard", seed, players, refereed=True)).state


def test_a_game_begins_with_three_different_tumults_face_down():
    orders = set()
    for seed in "abcdef":
        state = new_game(seed)
        regions = state.notes["regions"]
        assert all(sorted(regions[at] + regions[at + 1]) == ["forest", "mountain", "water"] for at in (1, 3, 5))
        assert sorted(region for region in regions if len(region) == 1) == [["forest"], ["mountain"], ["water"]]
        (panel,) = view(state, Person.player(0))["panels"]
        assert [cell["label"]["en"] for cell in panel["cells"][1:7]] == ["Tumult"] * 6
        assert state.within("hero", 0)[0].counters == {"ink": 2}
        assert (state.pause.question.low, len(state.pause.question.options)) == (3, 6)
        orders.add(str(regions))
    assert len(orders) > 1


def test_random_games_lose_and_leak_nothing():
    resolved = set().union(*(play_random(GAME, [DECK, DECK], seed, every=3) for seed in range(4)))
    assert resolved >= {card.name for card in (*CARDS, HERO)}


def test_the_strong_bot_beats_the_random_one():
    players = [seat_player(GAME.referee, name, seat, DECK) for seat, name in enumerate("AB")]
    assert [play_match(GAME, players, [BOTS["random"], BOTS["strong"]], seed).winner for seed in range(2)] == [1, 1]


def test_a_script_stored_by_the_first_referee_keeps_its_meaning():
    script = {
        "is": "Definition",
        "kind": "spell",
        "abilities": [
            {
                "is": "SpellEffect",
                "effects": [
                    {
                        "is": "Gain",
                        "what": {"is": "Pick", "cards": {"is": "Cards", "tests": [{"is": "Is", "word": "robot"}]}},
                        "amount": {
                            "is": "Count",
                            "of": {"is": "Cards", "places": [{"is": "Place", "zone": "reserve"}]},
                        },
                    }
                ],
            }
        ],
    }
    stored = replace(invent("Old", "Spell"), facts={"script": ["played", json.dumps(script)]})
    scenario(catalogue_of(stored, *PLAIN), "hand=Old H=Ant,Bot R=Elm | R=Elm > Old > 0.H = Ant,Bot+2")


def test_a_stored_game_goes_on_without_the_grammar():
    state = new_game("a")
    program = """
import json, sys
from random import Random
from engine.games.altered.grammar import parser
from engine.referee import flow, machine
from engine.referee.bots import random_bot
from engine.table.parts import Person
from engine.table.setup import Setup
from engine.table.state import State

parser.parse = None
setup, stored = json.load(sys.stdin)
state, rng = State.from_json(Setup.from_json(setup), stored), Random(1)
while not state.outcome:
    step = machine.apply(state, Person.player(flow.decider(state)), random_bot(state, rng))
    assert not step.error, step.error
    state = step.state
"""
    stored = json.dumps([state.setup.to_json(), state.to_json()])
    subprocess.run([sys.executable, "-c", program], input=stored, text=True, check=True, cwd=ROOT, timeout=120)
