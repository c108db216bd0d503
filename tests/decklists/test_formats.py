from datetime import date, timedelta

import pytest
from django.core.exceptions import PermissionDenied

from decklists.actions.catalogues import store_cards
from decklists.actions.formats import add_rulings, create_house_format, delete_house_format, use_house_format
from decklists.actions.lists import submit_list
from decklists.actions.rechecks import recheck_due
from decklists.forms.formats import SizesForm
from decklists.models import Decklist, FormatRuling, HouseFormat
from decklists.queries.formats import rules_of
from engine.decks.formats import Kind, Ruling
from engine.games import all_games, get_game
from notifications.models import OutboxMessage
from tests.support.decks import DAY, LEGAL, MAGIC, TOO_NEW, make_card, make_list_event, player_of
from tests.support.factories import owner_of, start_round
from tournaments.actions.events import update_event
from web.errors import ActionRefusedError

TOMORROW = DAY.date() + timedelta(days=1)


def status(event):
    recheck_due()
    return event.decklists.get(is_current=True).status


def mails():
    return [row.payload for row in OutboxMessage.objects.filter(channel="mail", payload__subject__icontains="vérifi")]


def test_a_ban_rechecks_coming_events_only_and_tells_the_player_once(event, zoe, malo, player, administrator):
    running = make_list_event(zoe, malo)
    for each in (event, running):
        submit_list(zoe, player_of(each, zoe), LEGAL)
    start_round(running)
    assert add_rulings(administrator, MAGIC, "modern", [Ruling(Kind.BANNED, "eclair d'essai", DAY.date())]) == []
    assert (status(event), status(running), FormatRuling.objects.get().subject) == ("illegal", "legal", "Test Bolt")
    store_cards(MAGIC, [make_card("Unrelated")])
    assert recheck_due() == 0
    assert [(mail["to"], "Test Bolt" in mail["body"]) for mail in mails()] == [(zoe.email, True)]


def test_a_ban_applies_from_its_day_in_the_events_own_time_zone(event, zoe, player, administrator):
    submit_list(zoe, player, LEGAL)
    add_rulings(administrator, MAGIC, "modern", [Ruling(Kind.BANNED, "Test Bolt", TOMORROW)])
    assert status(event) == "legal"
    update_event(owner_of(event), event, time_zone="Asia/Tokyo")
    assert status(event) == "illegal"


def test_a_card_that_arrives_later_gives_a_new_version_of_the_same_text(event, zoe, player):
    submit_list(zoe, player, TOO_NEW)
    store_cards(MAGIC, [make_card("Brand New Wizard")])
    assert recheck_due() == 1
    rows = [(each.origin, each.status, each.text, bool(each.deck.lines[0].card)) for each in Decklist.objects.all()]
    assert rows == [("player", "unverified", TOO_NEW, False), ("recheck", "legal", TOO_NEW, True)]
    assert len(mails()) == 1


def test_only_an_administrator_edits_an_official_format(event):
    with pytest.raises(PermissionDenied):
        add_rulings(owner_of(event), MAGIC, "modern", [Ruling(Kind.BANNED, "Test Bolt")])


def test_a_set_that_comes_with_the_game_can_be_given_an_end(administrator):
    wakfu = get_game("wakfu")
    code = next(each.subject for each in wakfu.decks.formats["constructed"].rulings if each.kind is Kind.SET)
    add_rulings(administrator, wakfu, "constructed", [Ruling(Kind.SET, code, until=TOMORROW)])
    rules = rules_of(wakfu, "constructed")
    assert [code.upper() in rules.at(day).sets for day in (DAY.date(), TOMORROW)] == [True, False]


def test_an_organiser_derives_a_house_format_in_the_browser(event, zoe, player, client):
    submit_list(zoe, player, "4 Test Bolt\n36 Mountain")
    client.force_login(owner_of(event))
    new = {"form": "house", "name": "Tiny <b>", "format": "magic:modern"}
    edit = client.post(f"/organisations/{event.organisation.slug}/formats/", new).url
    sizes = {"sizes-main_min": 40, "sizes-sideboard_max": 15, "sizes-copies": 4, "sizes-card_pool": "modern"}
    client.post(edit, {"form": "sizes", **sizes})
    assert [row.ruling for row in FormatRuling.objects.all()] == [Ruling(Kind.VALUE, "main_min", value=40)]
    assert status(event) == "illegal"
    client.post(f"/events/{event.slug}/settings/format/", {"modern": HouseFormat.objects.get().pk})
    assert status(event) == "legal"
    shown = client.post(edit, {"form": "ruling", "kind": "restricted", "subjects": "test bolt\nTypo"}, follow=True)
    assert (status(event), "check the spelling: Typo" in shown.text) == ("illegal", True)
    client.post(edit, {"remove": FormatRuling.objects.get(subject="Test Bolt").pk})
    assert (status(event), rules_of(MAGIC, "modern").at(TOMORROW).number("main_min")) == ("legal", 60)
    assert "Restricted · Test Bolt (1)" in client.get(f"/events/{event.slug}/log/").text
    client.logout()
    assert 'Tiny &lt;b&gt;</a> <span class="badge gold">House format' in client.get(event.get_absolute_url()).text
    assert "Typo" in client.get(edit.removesuffix("edit/")).text
    with pytest.raises(ActionRefusedError, match="uses this format"):
        delete_house_format(owner_of(event), HouseFormat.objects.get())


def test_another_organisations_house_format_is_refused(event):
    other = make_list_event()
    house = create_house_format(owner_of(other), other.organisation, MAGIC, "modern", "Theirs")
    with pytest.raises(ActionRefusedError, match="does not fit"):
        use_house_format(owner_of(event), event, "modern", house)


def test_a_refused_ruling_keeps_what_was_typed(client, administrator):
    client.force_login(administrator)
    typed = {"form": "ruling", "kind": "banned", "subjects": "Kept Card", "since": "2026-02-01", "until": "2026-01-01"}
    shown = client.post("/formats/magic/modern/edit/", typed).text
    assert ("must come after" in shown, "Kept Card</textarea>" in shown, FormatRuling.objects.count()) == (
        True,
        True,
        0,
    )


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
def test_every_formats_page_opens_and_its_untouched_sizes_change_nothing(game, client, db):
    for key, rules in game.decks.formats.items():
        in_force = rules.at(date(2026, 12, 1))
        form = SizesForm({f"sizes-{name}": value for name, value in in_force.values.items()}, game, in_force, None)
        assert (form.errors, form.rulings()) == ({}, [])
        assert client.get(f"/formats/{game.key}/{key}/?day=2020-01-01").status_code == 200


def test_the_event_header_names_the_house_format(client, event):
    house = create_house_format(owner_of(event), event.organisation, MAGIC, "modern", "Old & Slow")
    assert "Gathering · Modern" in client.get(f"/events/{event.slug}/players/").text
    use_house_format(owner_of(event), event, "modern", house)
    assert "Gathering · Old &amp; Slow <span" in client.get(f"/events/{event.slug}/players/").text
