"""Which matches are refereed, and what a refereed game does to its event."""

import json

import pytest
from django.urls import reverse

from decklists.actions.catalogues import add_cards
from engine.referee.flow import decider
from engine.rulebooks.files import read_rulebook
from engine.table.log import events_for
from engine.table.parts import SPECTATOR, Person
from judging.actions.rulebooks import store_rulebook
from online import history
from online.actions.bot import play_for_bot
from online.actions.check_in import check_in
from online.actions.practice import join_practice, open_practice, play_again
from online.actions.settings import configure_remote_play
from online.models import RemoteSettings, Room
from tests.support.api import Api
from tests.support.factories import make_user, owner_of
from tests.support.online import act, begin, state_of, users_of
from tests.support.refereed import (
    ALTERED,
    BISON,
    INSIGHT,
    TRAIL,
    WITH_RIDDLE,
    add_altered_cards,
    decide,
    make_refereed_event,
    reach_first_move,
)
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db
LONGEST_GAME = 600


@pytest.fixture
def table():
    return reach_first_move(begin(make_refereed_event().rooms.get()))


def page_of(client, user, path):
    client.force_login(user)
    return client.get(path).text


def test_two_covered_lists_are_refereed_to_a_result(table):
    assert table.game.refereed
    for _ in range(LONGEST_GAME):
        if decide(table).step.state.outcome:
            break
    assert table.match.result.score.wins[state_of(table).outcome["winner"]] == 1


def test_one_unread_card_means_the_manual_table_and_only_its_player_is_told_which(client):
    event = make_refereed_event((WITH_RIDDLE, TRAIL))
    room = event.rooms.get()
    ada, basile = sorted(users_of(room), key=lambda user: user.name)
    assert "frobnicate” of its text" in page_of(client, ada, reverse("decklists:mine", args=[event.slug])).lower()
    assert "can referee every card" in page_of(client, basile, room.get_absolute_url())

    begin(room)
    assert not room.game.refereed
    assert not state_of(room).setup.refereed
    assert "Secret Riddle" in page_of(client, ada, room.get_absolute_url())
    other = page_of(client, basile, room.get_absolute_url())
    assert "The other list holds a card" in other
    assert "Riddle" not in other
    events, seat = history.events_between(room.game, 0, 0), users_of(room).index(ada)
    told = [
        "Secret Riddle" in json.dumps(events_for(events, who)[-1])
        for who in (Person.player(seat), Person.player(1 - seat), SPECTATOR)
    ]
    assert told == [True, False, False]


def test_an_event_may_choose_the_manual_table_until_a_match_begins():
    event = make_refereed_event((TRAIL,) * 4)
    begun, waiting = event.rooms.all()
    begin(begun)
    configure_remote_play(owner_of(event), event, refereed=False)
    assert [begin(room).game.refereed for room in (begun, waiting)] == [True, False]


def test_a_card_that_a_later_import_makes_playable_is_refereed_from_an_earlier_list():
    event = make_refereed_event((WITH_RIDDLE, TRAIL))
    sheet = "name;type;references;cost;reserve_cost;text\nSecret Riddle;Spell;ALT_CORE_B_MU_921_C;1;1;Draw a card."
    add_cards(None, ALTERED, ALTERED.cards.read_sheet(sheet))
    assert begin(event.rooms.get()).game.refereed


def test_settings_from_before_the_referee_keep_the_manual_table():
    assert RemoteSettings().refereed is False


def test_the_api_lists_the_legal_moves_and_refuses_another_with_its_rule(table):
    seat = decider(state_of(table))
    mover, other = (Api(users_of(table)[each]) for each in (seat, 1 - seat))
    path = f"rooms/{table.key}/table/"
    assert other.get(path)["view"]["referee"]["moves"] == []
    move = next(each["move"] for each in mover.get(path)["view"]["referee"]["moves"] if not each["refused"])
    body = {"id": "a", "game": 1, "action": {"type": "act", "move": move}}
    error = other("POST", f"{path}moves/", body).json()["error"]
    assert error["code"] == "illegal_move"
    assert f"(rule {ALTERED.referee.turn_rule})" in error["message"]
    assert mover("POST", f"{path}moves/", body).status_code == 200


def test_an_exception_undoes_the_move_and_is_reported(table, monkeypatch, caplog):
    before = state_of(table)
    with monkeypatch.context() as patched:
        patched.setattr(type(ALTERED.referee), "perform", lambda *arguments, **more: 1 / 0)
        decide(table)
    history._latest.clear()
    assert (state_of(table).cards, state_of(table).version) == (before.cards, before.version + 1)
    assert "ZeroDivisionError" in caplog.text
    assert table.event.log.filter(change="table.referee_failed").exists()
    assert table.match.calls.filter(closed_at=None).exists()
    assert not decide(table).step.error


def test_a_judge_s_correction_is_in_the_event_s_log(table):
    change = {"kind": "count", "seat": 0, "counter": "hero_expedition", "change": 1}
    act(owner_of(table.event), table, "correct", change=change)
    assert state_of(table).count(0, "hero_expedition") == 1
    assert "Correction by" in table.event.log.get(change="table.corrected").after["en"]


def test_a_practice_room_is_refereed_unless_it_chooses_otherwise():
    add_altered_cards()
    ada, basile = make_user("Ada"), make_user("Basile")
    for wanted in (True, False):
        room = open_practice(ada, "altered", "standard", TRAIL, refereed=wanted)
        join_practice(basile, room, TRAIL)
        assert state_of(room).setup.refereed is wanted
    assert not state_of(open_practice(ada, "altered", "standard", TRAIL, players=1)).setup.refereed


def test_the_bot_plays_grants_a_take_back_and_plays_again():
    add_altered_cards()
    ada = make_user("Ada")
    room = open_practice(ada, "altered", "standard", TRAIL, bot=True)

    def let_bot_play():
        assert not all(play_for_bot(room.pk) for _ in range(LONGEST_GAME))
        assert decider(state_of(room)) == 0

    let_bot_play()
    hand = state_of(room).zones["hand.0"]
    decide(room)
    let_bot_play()
    act(ada, room, "take_back")
    let_bot_play()
    assert state_of(room).zones["hand.0"] == hand
    with pytest.raises(ActionRefusedError, match="full"):
        join_practice(make_user("Basile"), room, TRAIL)

    act(ada, room, "concede")
    assert not play_for_bot(room.pk)
    play_again(ada, room)
    check_in(ada, room)
    let_bot_play()


def test_a_bot_on_whose_every_action_the_referee_fails_concedes(monkeypatch):
    add_altered_cards()
    room = open_practice(make_user("Ada"), "altered", "standard", TRAIL, bot=True)
    if decider(state_of(room)) == 0:
        decide(room)
    monkeypatch.setattr("engine.referee.flow.answer", lambda *arguments: 1 / 0)
    assert [play_for_bot(room.pk) for _ in range(2)] == [True, False]
    assert state_of(room).outcome["winner"] == 0


def test_the_bot_refuses_a_list_that_is_not_covered_and_leaves_no_room():
    add_altered_cards()
    with pytest.raises(ActionRefusedError, match="cannot referee: Secret Riddle"):
        open_practice(make_user("Ada"), "altered", "standard", TRAIL, bot=True, bot_decklist=WITH_RIDDLE)
    with pytest.raises(ActionRefusedError, match="two-player games that Ronde referees"):
        open_practice(make_user("Basile"), "magic", "modern", "60 Island", bot=True)
    assert not Room.objects.exists()


def test_a_judge_sees_each_outcome_of_a_position_or_the_rule_that_refuses_it(table, client):
    players = [{"mana": 3, "hand": [INSIGHT]}, {"hero_expedition": ["Demo Fennec", "Demo Heron", BISON]}]
    position = {"game": "altered", "players": players, "moves": [{"play": INSIGHT}]}
    path = f"/events/{table.event.slug}/what-if/"
    client.force_login(owner_of(table.event))

    def ask(text):
        return client.post(path, {"position": text}).text

    assert "2 possible outcomes" in ask(json.dumps(position))
    too_poor = json.dumps(position).replace('"mana": 3', '"mana": 2')
    assert '<span class="badge">6.4.c</span>' in ask(too_poor)
    store_rulebook(ALTERED, read_rulebook(ALTERED, b"6.4.c A cost is paid in full."))
    assert "/rules/altered/6.4.c/" in ask(too_poor)
    assert "no card “Nobody”" in ask(json.dumps(position).replace(BISON, "Nobody"))
    assert "not valid JSON" in ask("{")


def test_a_position_is_taken_from_a_live_game_only_once_its_hidden_zones_are_opened(table, client):
    judge, path = owner_of(table.event), f"rooms/{table.key}/games/1/position/"
    assert Api(judge)("GET", path).json()["error"]["code"] == "not_inspecting"
    assert Api(users_of(table)[0])("GET", path).status_code == 403
    act(judge, table, "inspect")
    position, state = Api(judge).get(path)["position"], state_of(table)
    assert [card["card"] for card in position["players"][1]["hand"]] == [c.face.ref for c in state.within("hand.1")]

    body = {"position": position | {"moves": [{"pass": True}]}}
    (outcome,) = Api(judge)("POST", f"events/{table.event.slug}/what-if/", body).json()["outcomes"]
    assert outcome["players"][state.priority]["passed"]
    assert "Demo Explorer" in page_of(client, judge, f"/events/{table.event.slug}/what-if/?room={table.key}&game=1")
