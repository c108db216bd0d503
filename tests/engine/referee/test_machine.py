import json
from dataclasses import replace

import pytest

from engine.referee import flow
from engine.referee.machine import apply
from engine.referee.positions import read_position
from engine.referee.views import view
from engine.table.log import events_for
from engine.table.parts import SPECTATOR, IllegalMoveError, Person
from engine.table.setup import Setup
from engine.table.storage import StoredMove, read_state, write_state
from tests.engine.referee.skirmish import CATALOGUE, GAME, IMP

JUDGE = Person.judge("Judy")
DECK = ["Ogre", "Bolt", "Horn", "Monk"]


class Play:
    """A game from a position. Each action is stored and read back, as if the server restarted after it."""

    def __init__(self, mine, theirs=None):
        players = [{"deck": DECK, **mine}, {"deck": DECK, **(theirs or {})}]
        state, _ = read_position(GAME, CATALOGUE, {"players": players})
        self.history, self.events = [state], []
        self.stored = [write_state(None, state)]

    @property
    def state(self):
        return self.history[-1]

    def do(self, actor, kind, **fields):
        person = actor if isinstance(actor, Person) else Person.player(actor)
        before = self.state.to_json()
        step = apply(self.state, person, {"type": kind, **fields}, self.history.__getitem__)
        assert self.state.to_json() == before
        self.stored.append(write_state(self.state, step.state))
        setup = Setup.from_json(json.loads(json.dumps(step.state.setup.to_json())))
        moves = [StoredMove(person, None, data) for data in json.loads(json.dumps(self.stored))]
        self.history.append(read_state(setup, None, moves))
        self.events += step.events
        return step

    def card(self, name, zone="hand.0"):
        return next(card.id for card in self.state.within(zone) if card.face.ref == name)

    def play(self, name, seat=0):
        return self.do(seat, "act", move={"kind": "play", "card": self.card(name, f"hand.{seat}")})

    def end(self, seat):
        return self.do(seat, "act", move={"kind": "end"})

    def pick(self, label, seat=0):
        labels = [option["label"]["en"] for option in self.sees(seat)["question"]["options"]]
        return self.do(seat, "choose", picks=[labels.index(label)])

    def sees(self, seat):
        return view(self.state, Person.player(seat))["referee"]

    def names(self, zone):
        return [card.face.ref for card in self.state.within(zone)]

    def log(self, seat=0):
        return [line["text"]["en"] for line in events_for(self.events, Person.player(seat))]


def test_a_question_shows_the_position_in_mid_effect_and_no_line_is_logged_twice():
    game = Play({"hand": ["Sieve"]})
    game.play("Sieve")
    assert game.names("hand.0") == ["Ogre", "Bolt"]
    game.pick("Ogre")
    assert game.names("discard.0") == ["Sieve", "Ogre"]
    game.pick("Yes")
    assert game.log() == ["P0 plays Sieve.", "P0 draws Ogre, Bolt.", "P0 discards Ogre.", "P0 draws Horn."]


def test_only_the_player_asked_is_sent_the_question():
    game = Play({"hand": ["Sieve"]})
    game.play("Sieve")
    assert game.sees(0)["question"]["source"]["name"]["en"] == "Sieve"
    for viewer in (Person.player(1), SPECTATOR, JUDGE):
        shown = view(game.state, viewer)
        assert shown["waiting_for"] == [0]
        assert "Ogre" not in json.dumps(shown)


def test_a_choice_with_one_answer_is_not_asked():
    game = Play({"hand": ["Bolt"]})
    game.play("Bolt")
    assert (game.state.pause, game.state.count(1, "life")) == (None, 18)


def test_a_die_stays_as_it_fell_when_the_step_runs_again():
    game = Play({"hand": ["Wager"]})
    game.play("Wager")
    rolled = int(game.log()[-1][-2])
    game.pick("Yes")
    assert game.state.count(1, "life") == 20 - rolled


def test_the_view_lists_legal_moves_and_says_why_the_others_are_not():
    game = Play({"hand": ["Ogre", "Squire"], "energy": 1})
    assert [move["refused"] and move["refused"]["rule"] for move in game.sees(0)["moves"]] == ["2.1", None, None]
    assert game.sees(1)["moves"] == []
    with pytest.raises(IllegalMoveError, match=r"It costs 3 energy. \(rule 2.1\)"):
        game.play("Ogre")
    with pytest.raises(IllegalMoveError, match=r"P0’s turn. \(rule 1.1\)"):
        game.end(1)


def test_trying_a_hidden_card_tells_nothing_of_it():
    game = Play({"energy": 0}, {"hand": ["Ogre"]})
    for card in (game.card("Ogre", "hand.1"), game.card("Bolt", "deck.0"), 9999):
        with pytest.raises(IllegalMoveError, match="not possible now"):
            game.do(0, "act", move={"kind": "play", "card": card})


@pytest.mark.parametrize("picks", [[], [0, 1], [0, 0], [2], [-1], [True], ["0"], 0, None, [[0]]])
def test_a_bad_answer_is_refused(picks):
    game = Play({"hand": ["Sieve"]})
    game.play("Sieve")
    with pytest.raises(IllegalMoveError):
        game.do(0, "choose", picks=picks)


def test_an_answer_sent_twice_does_not_answer_the_next_question():
    game = Play({"hand": ["Sieve"]})
    game.play("Sieve")
    asked = game.sees(0)["asked"]
    game.do(0, "choose", picks=[0], asked=asked)
    with pytest.raises(IllegalMoveError, match="moved on"):
        game.do(0, "choose", picks=[0], asked=asked)
    with pytest.raises(IllegalMoveError, match="no longer asked"):
        game.do(1, "choose", picks=[0])
    with pytest.raises(IllegalMoveError, match="must answer first"):
        game.end(0)


def test_the_manual_table_s_gestures_are_refused():
    with pytest.raises(IllegalMoveError):
        Play({}).do(0, "draw")


def test_reactions_and_lasting_effects_survive_a_restart():
    game = Play({"hand": ["Horn", "Witch"], "board": [{"card": "Toad", "boosts": 1}]})
    game.play("Horn")
    game.play("Witch")
    game.pick("Toad: gains a boost")
    assert view(game.state, SPECTATOR)["zones"]["board.0"]["cards"][0]["stats"] == "5"
    game.end(0)
    assert game.state.count(1, "life") == 11


def test_an_exception_undoes_one_move_and_the_game_goes_on():
    game = Play({"hand": ["Glitch", "Squire"]})
    step = game.play("Glitch")
    assert "ZeroDivisionError" in step.error
    assert [event["kind"] for event in step.events] == ["error"]
    assert (game.names("hand.0"), game.state.count(0, "life")) == (["Glitch", "Squire"], 20)
    assert not game.play("Squire").error


def test_a_question_that_would_offer_hidden_cards_is_an_error():
    game = Play({"hand": ["Spy"]}, {"hand": ["Ogre", "Bolt"]})
    assert "cannot see" in game.play("Spy").error


def test_a_take_back_returns_to_the_question_and_another_answer_then_works():
    game = Play({"hand": ["Sieve"]})
    game.play("Sieve")
    game.pick("Ogre")
    game.pick("Yes")
    for _ in range(2):
        game.do(0, "take_back")
        game.do(1, "answer_take_back", accept=True)
    game.pick("Bolt")
    game.pick("No")
    assert (game.names("hand.0"), game.names("discard.0")) == (["Ogre"], ["Sieve", "Bolt"])


def test_a_take_back_request_stands_until_its_author_plays_on():
    game = Play({}, {"hand": ["Squire"]})
    game.end(0)
    game.do(0, "take_back")
    game.play("Squire", 1)
    assert game.state.request["waiting"] == [1]
    game.end(1)
    game.end(0)
    assert game.state.request is None


def test_a_judge_decides_a_waiting_take_back_once_a_die_is_rolled():
    game = Play({}, {"hand": ["Wager"]})
    game.history[0].setup = replace(game.state.setup, judged=True)
    game.history[0].priority = 1
    game.history[0].seats[0].acted_at = 0
    game.stored = [write_state(None, game.state)]
    game.do(0, "take_back")
    assert not game.state.request["needs_judge"]
    game.play("Wager", 1)
    assert game.state.request["needs_judge"]


def test_what_a_judge_does_during_a_question_outlasts_its_answer():
    game = Play({"hand": ["Sieve"]})
    game.play("Sieve")
    game.do(JUDGE, "call_time", turns=1)
    game.do(JUDGE, "inspect")
    game.do(JUDGE, "pause")
    with pytest.raises(IllegalMoveError, match="paused"):
        game.pick("Ogre")
    game.do(JUDGE, "pause", on=False)
    game.pick("Ogre")
    game.pick("No")
    assert (game.state.time["turns_left"], game.state.inspectors, game.state.version) == (1, ["Judy"], 7)


def test_the_leader_wins_once_the_extra_turns_are_over():
    game = Play({"life": 5})
    game.do(JUDGE, "call_time", turns=1)
    game.end(0)
    assert not game.state.outcome
    game.end(1)
    assert game.state.outcome["winner"] == 1


def test_a_decisive_game_that_is_tied_at_time_goes_to_the_first_to_lead():
    game = Play({}, {"hand": ["Bolt"]})
    game.do(JUDGE, "call_time", turns=0, decisive=True)
    game.end(0)
    game.play("Bolt", 1)
    assert game.state.outcome["winner"] == 1


def test_players_may_concede_or_agree_to_a_draw_during_a_question():
    game = Play({"hand": ["Sieve"]})
    game.play("Sieve")
    game.do(1, "offer_draw")
    game.pick("Ogre")
    game.do(0, "answer", prompt="draw", option="yes")
    assert game.state.outcome["winner"] is None
    assert game.sees(0)["question"] is None
    game.do(JUDGE, "rewind", version=1)
    game.do(0, "concede")
    assert (game.state.outcome["winner"], flow.decider(game.state)) == (1, None)


def test_a_judge_corrects_the_game_in_the_log():
    game = Play({"board": ["Squire"]})
    squire = game.card("Squire", "board.0")
    for change in (
        {"kind": "count_on_card", "card": squire, "name": "boost", "change": 2},
        {"kind": "mark", "card": squire, "mark": "wounded"},
        {"kind": "tap", "card": squire},
        {"kind": "create_token", "preset": IMP.key, "to": "board.1"},
        {"kind": "move", "from": "deck.1", "to": "hand.1"},
        {"kind": "shuffle", "zone": "deck.1"},
    ):
        game.do(JUDGE, "correct", change=change)
    card = game.state.cards[squire]
    assert (card.counters, card.marks, card.tapped) == ({"boost": 2}, ("wounded",), True)
    assert (game.names("board.1"), game.names("hand.1")) == (["Imp"], ["Ogre"])
    assert game.log()[4] == "Correction by Judy: a card goes from Deck (P1) to Hand (P1)."
    game.do(JUDGE, "correct", change={"kind": "count", "seat": 1, "counter": "life", "change": -20})
    assert game.state.outcome["winner"] == 0


def test_a_player_s_correction_waits_for_the_opponent_and_shows_nothing_meanwhile():
    game = Play({})
    game.do(0, "correct", change={"kind": "move", "from": "deck.0", "to": "board.0"})
    assert "Ogre" not in json.dumps([game.log(), game.sees(0), game.sees(1)])
    with pytest.raises(IllegalMoveError, match="not yours"):
        game.do(0, "answer_correction", accept=True)
    game.do(1, "answer_correction", accept=True)
    assert game.names("board.0") == ["Ogre"]


def test_a_proposal_lapses_when_the_game_goes_on():
    game = Play({})
    game.do(1, "correct", change={"kind": "count", "counter": "life", "change": 5})
    game.end(0)
    with pytest.raises(IllegalMoveError, match="No correction"):
        game.do(0, "answer_correction", accept=True)


def test_a_correction_during_a_question_starts_the_move_again():
    game = Play({"hand": ["Bolt"]}, {"board": ["Ogre"]})
    game.play("Bolt")
    game.do(JUDGE, "correct", change={"kind": "move", "card": game.card("Ogre", "board.1"), "to": "discard.1"})
    assert (game.state.pause, game.names("hand.0"), game.state.count(0, "energy")) == (None, ["Bolt"], 3)
    assert game.names("discard.1") == ["Ogre"]


def test_a_judge_may_end_a_lasting_effect_or_cancel_a_move():
    game = Play({"hand": ["Horn", "Wager"]})
    game.play("Horn")
    game.do(JUDGE, "correct", change={"kind": "end_lasting", "effect": game.sees(0)["lasting"][0]["id"]})
    game.play("Wager")
    game.do(JUDGE, "correct", change={"kind": "skip"})
    assert (game.state.lasting, game.state.pause, game.names("hand.0")) == ((), None, ["Wager"])
