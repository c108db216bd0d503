"""The seam: a game in one folder, which nothing else knows of, runs a whole event."""

import sys
from datetime import date
from pathlib import Path
from random import Random

import pytest

import engine.games
from accounts.actions.organisations import create_organisation
from decklists.actions.catalogues import import_cards
from decklists.queries.catalogues import catalogue_of
from engine.decks.rules import Presentation
from engine.decks.verdict import judge
from engine.games import all_games, get_game
from engine.rulebooks.files import read_rulebook
from engine.table.dealing import seat_player
from engine.table.machine import apply, start
from engine.table.parts import IllegalMoveError
from engine.table.setup import Setup
from judging.actions.penalties import Decision, issue_penalty
from judging.actions.rulebooks import import_rulebook
from online.actions.settings import configure_remote_play
from tests.engine.table.bots import choose_action
from tests.support.factories import finish_round, make_user, play_round, start_round
from tests.support.online import act, begin, keep_hands, state_of, users_of
from tournaments.actions.events import finish_event
from tournaments.actions.stages import make_cut
from tournaments.models import Event
from tournaments.queries.standings import final_standings

CARDS = "name_en,name_fr,cost\nFlint,Silex,1\nChalk,Craie,2\nSlate,Ardoise,3\nAgate,Agate,4\nBoulder,Rocher,9\n"
LIST = "3 Flint\n3 Craie\n3 Slate\n\nSideboard\n2 Agate"
RULES = b"Pebbles\n\n1. Decks\n1.1 A deck holds nine pebbles.\n1.2 Nobody throws them,\nat all.\n"


@pytest.fixture
def pebbles(db, monkeypatch, tmp_path):
    monkeypatch.setattr(engine.games, "__path__", [*engine.games.__path__, str(Path(__file__).parent)])
    all_games.cache_clear()
    (sheet := tmp_path / "cards.csv").write_text(CARDS)
    assert import_cards(get_game("pebbles"), [sheet]).read == 5
    yield get_game("pebbles")
    all_games.cache_clear()
    for name in [name for name in sys.modules if name.startswith("engine.games.pebbles")]:
        del sys.modules[name]


def check(game, text):
    return judge(game.decks, text, game.decks.formats["beach"], catalogue_of(game), date(2027, 1, 1))


def test_a_sixth_game_runs_from_its_cards_to_a_champion(pebbles, client):
    owner = make_user("Owner", is_administrator=True)
    client.force_login(owner)
    details = {"name": "Low Tide", "format": "pebbles:beach", "rounds": 2, "cut": 2, "lists": "required"}
    details |= {"starts_at": "2100-01-01T10:00", "time_zone": "UTC", "level": "regular", "is_listed": "on"}
    client.post("/events/new/", {"organisation": create_organisation(owner, "Shop").pk, **details})
    event = Event.objects.get(game_key="pebbles")
    url = event.get_absolute_url()
    client.post(f"{url}settings/publish/")
    configure_remote_play(owner, event, mode="table")

    for name in ("Crab", "Gull", "Seal", "Tern"):
        client.force_login(make_user(name))
        client.post(f"{url}register/")
        assert "Boulder is banned" in client.post(f"{url}my-list/", {"text": f"{LIST}\n1 Boulder", "check": "1"}).text
        client.post(f"{url}my-list/", {"text": LIST})
    assert list(event.decklists.values_list("status", flat=True)) == ["legal"] * 4

    first = start_round(event)
    room = keep_hands(begin(event.rooms.first()))
    state, (winner, loser) = state_of(room), users_of(room)
    assert [len(state.zones[f"{zone}.{seat}"]) for seat in (0, 1) for zone in ("hand", "deck")] == [5, 4, 5, 4]
    assert client.get(f"/rooms/{event.rooms.get(places__player__name='Tern').key}/").status_code == 200
    penalty = issue_penalty(owner, event.players.get(user=loser), Decision("H5"))
    assert penalty.ruling.sanction == "warning"
    act(loser, room, "concede")
    room.match.refresh_from_db()
    assert room.match.result.score.wins == (1, 0)
    assert room.match.entries[0].name == winner.name

    finish_round(first)
    play_round(event)
    make_cut(owner, event)
    final = play_round(event)
    finish_event(owner, event)
    champion = final_standings(event).champion
    assert champion == min(final.matches.get().entries, key=lambda entry: entry.number)

    import_rulebook(owner, pebbles, RULES)
    client.force_login(owner)
    shown = {
        url: champion.name,
        f"{url}standings/": "Crab",
        f"{url}bracket/": champion.name,
        event.decklists.first().get_absolute_url(): "Chalk",
        f"{url}judging/penalties/": "Slow play",
        "/formats/pebbles/beach/": "Boulder",
        "/rules/pebbles/1.1/": "nine pebbles",
        "/administration/catalogues/": "Pebbles",
        "/practice/": "pebbles:beach",
    }
    assert [path for path, words in shown.items() if words not in client.get(path).text] == []


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (LIST, []),
        ("3 Flint\n3 Chalk", ["deck_too_small"]),
        (f"1 Flint\n{LIST}", ["too_many_copies"]),
        (f"1 Rocher\n{LIST}", ["banned"]),
        (f"{LIST}\n1 Agate", ["sideboard_too_large"]),
    ],
)
def test_plain_decks_follow_the_formats_numbers(pebbles, text, codes):
    assert [(problem.code, problem.rule) for problem in check(pebbles, text).problems] == [(c, "1.1") for c in codes]


def test_plain_decks_change_only_between_games_and_stay_legal(pebbles):
    deck, rules = check(pebbles, LIST).deck, pebbles.decks.formats["beach"].at(date(2027, 1, 1))
    short = deck.moved("Flint", 1, "main", "sideboard")
    swapped = short.moved("Agate", 1, "sideboard", "main")

    def codes(presented, game):
        return {
            problem.code for problem in pebbles.decks.check_sideboarding(deck, Presentation(presented, game), rules)
        }

    assert codes(swapped, 1) == {"not_as_registered"}
    assert codes(swapped, 2) == set()
    assert codes(short, 2) == {"deck_too_small", "sideboard_too_large"}


def test_the_plain_table_keeps_every_card_through_random_play(pebbles):
    players = tuple(seat_player(pebbles, name, seat, check(pebbles, LIST).deck) for seat, name in enumerate("AB"))
    states, chance = [start(Setup("pebbles", "beach", "seed", players)).state], Random(1)
    while len(states) < 300 and not states[-1].outcome:
        try:
            states.append(apply(states[-1], *choose_action(states[-1], chance), states.__getitem__).state)
        except IllegalMoveError:
            continue
    assert states[-1].turn > 2
    assert sum(card.serial > 0 for card in states[-1].cards.values()) == 18


def test_the_plain_rulebook_reader_finds_numbered_rules(pebbles):
    assert [(rule.number, rule.title, rule.body) for rule in read_rulebook(pebbles, RULES).rules] == [
        ("1", "Decks", ""),
        ("1.1", "", "A deck holds nine pebbles."),
        ("1.2", "", "Nobody throws them, at all."),
    ]
