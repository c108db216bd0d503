"""An evening of a game that Ronde does not know."""

import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import translation

from accounts.actions.organisations import create_organisation
from decklists.actions.lists import submit_list
from decklists.actions.rechecks import recheck_due
from decklists.actions.staff import remind_players
from engine.games import OTHER_GAME
from tests.support.api import Api, failure
from tests.support.browser import form_on
from tests.support.event_file import bring_in
from tests.support.factories import make_event, owner_of, play_round, start_round
from tournaments.actions.events import copy_event, update_event
from tournaments.actions.files import export_event
from tournaments.models import Event
from tournaments.queries.events import search_events
from tournaments.queries.standings import standings_of

LIST = "Pokémon: 12\n4 Pikachu <b>ex</b> SVI 57\n\nwhatever else"


def evening(*players, format_key="", **details):
    return make_event(players=players, game="other", format_key=format_key, game_name="Pokémon", **details)


@pytest.mark.parametrize(
    ("given", "played"), [({}, "duels"), ({"format": "pods"}, "pods"), ({"format": "expanded"}, "expanded")]
)
def test_the_api_creates_it_with_or_without_a_format(owner, given, played):
    body = {"organisation": create_organisation(owner, "Shop").slug, "name": "Tuesday", "game": "other"}
    made = Api(owner)("POST", "events/", body | given | {"game_name": " Go\n"}).json()
    assert (made["game"], made["game_name"], made["format"], made["lists"]) == ("other", "Go", played, "none")
    assert Api(owner)("PATCH", f"events/{made['slug']}/", {"game_name": "Shogi"}).status_code == 200
    assert [event.game.name for event in search_events("shogi", "other")] == ["Shogi"]


def test_a_known_game_keeps_its_name_and_needs_a_format(owner):
    body = {"organisation": create_organisation(owner, "Shop").slug, "name": "Tuesday", "game": "magic"}
    assert list(Api(owner)("POST", "events/", body).json()["error"]["fields"]) == ["format"]
    assert failure(Api(owner)("POST", "events/", body | {"format": "modern", "game_name": "Go"}))[0] == 400


def test_the_site_creates_it_and_its_name_travels(client, owner):
    create_organisation(owner, "Shop")
    client.force_login(owner)
    path = reverse("tournaments:create")
    client.post(path, form_on(client.get(path), "game_name") | {"name": "A", "format": "other:pods", "game_name": "Go"})
    event = Event.objects.get()
    assert "Go · Tables of 4" in client.get(event.get_absolute_url()).text
    assert copy_event(owner, event, name="B", starts_at=event.starts_at).game.name == "Go"
    assert bring_in(export_event(owner, event)).game.name == "Go"
    update_event(owner, event, game_name="")
    with translation.override("fr"):
        assert event.game.name == "Autre jeu"


@pytest.mark.parametrize(
    "game_format", [each for each in OTHER_GAME.formats if each.team_size == 1], ids=lambda f: f.key
)
def test_every_format_is_paired_and_ranked(db, game_format):
    event = evening(format_key=game_format.key, walk_ins=2 * game_format.pod_size)
    assert [len(match.entries) for match in play_round(event).matches.all()] == [game_format.pod_size] * 2
    assert sum(row.standing.points > 0 for row in standings_of(event).rows) == 2


def test_a_list_is_kept_as_text_and_never_judged(client, settings, zoe, malo):
    settings.MAIL_SERVER = "mail.example.org"
    event = evening(zoe, malo, lists="required")
    reply = Api(malo)("POST", f"events/{event.slug}/me/decklists/", {"text": LIST}).json()
    assert (reply["text"], reply["review"]["status"], reply["review"]["problems"]) == (LIST, "unchecked", [])
    assert failure(Api(malo)("POST", f"events/{event.slug}/me/decklists/", {"text": " "}))[1] == "unreadable"
    update_event(owner_of(event), event, starts_at=event.starts_at + timedelta(days=1))
    recheck_due()
    assert event.decklists.get().status == "unchecked"
    assert remind_players(owner_of(event), event.stages.first()) == (1, 0)
    client.force_login(malo)
    for path in (reverse("decklists:mine", args=[event.slug]), event.decklists.get().get_absolute_url()):
        shown = client.get(path).text.partition("</main>")[0]
        assert "4 Pikachu &lt;b&gt;ex" in shown
        assert not re.search("(?i)legal|unverified", shown)


def test_no_page_of_its_event_links_to_one_that_is_missing(client, zoe):
    event = evening(zoe, format_key="expanded", walk_ins=1, lists="optional")
    submit_list(zoe, event.players.get(user=zoe), LIST)
    start_round(event)
    client.force_login(owner_of(event))
    seen, waiting = set(), {event.get_absolute_url()}
    while waiting:
        seen.add(path := waiting.pop())
        reply = client.get(path, follow=True)
        assert reply.status_code == 200, path
        if "html" in reply["Content-Type"]:
            links = re.findall(r'<a [^>]*href="(/[^"?#]*)', reply.text)
            waiting |= {link for link in links if event.slug in link or "/other/" in link} - seen
    assert len(seen) > 20


def test_it_is_absent_where_cards_are_needed(client, administrator):
    client.force_login(administrator)
    for name in ("decklists:check", "decklists:games", "decklists:catalogues", "judging:rulebooks", "online:practice"):
        assert "Other game" not in client.get(reverse(name)).text
    api = Api(administrator)
    assert api("GET", "games/other/catalogue/").status_code == 404
    assert api("POST", "practice/", {"game": "other", "format": "duels", "decklist": "1 A"}).status_code == 400
    event = evening(owner=administrator)
    assert failure(api("PATCH", f"events/{event.slug}/remote/", {"mode": "table"}))[1] == "no_table"
