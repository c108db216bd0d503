"""An event whose lists may change each round."""

import pytest
from django.urls import reverse

from decklists.actions.catalogues import store_cards
from decklists.actions.lists import submit_list
from decklists.queries.lists import list_of
from decklists.queries.visibility import lists_at_my_table, visible_lists
from judging.actions.deck_checks import start_check
from judging.queries.deck_checks import checked_list
from online.actions.settings import configure_remote_play
from online.queries.decks import registered_list
from scheduling.actions.times import cancel_time, offer_times
from tests.support.browser import form_on
from tests.support.decks import CARDS, DAY, LEGAL, MAGIC
from tests.support.factories import finish_round, owner_of
from tests.support.floor import at, refused, round_of, win
from tests.support.leagues import make_league, utc
from tests.support.online import begin, make_remote_event
from tournaments.actions.events import finish_event, update_event
from tournaments.actions.take_back import take_back_round
from tournaments.views.access import Viewer

pytestmark = pytest.mark.django_db


def submit(event, user, name, *, by=None, **options):
    return submit_list(by or user, event.players.get(user=user), f"60 {name}", name=name, **options)


def by_round(event, user):
    player, stage = event.players.get(user=user), event.stages.first()
    return [list_of(player, stage, number).name for number in (1, 2, 3)]


def seen_by(event, user):
    return sorted(visible_lists(Viewer(event, user)).filter(player__name="Ada").values_list("name", flat=True))


@pytest.fixture
def league(move_to):
    """Round 2, in which Ada meets Chloé, is being played."""
    move_to(utc("03-04", 12))
    event, users = make_league(lists_each_round=True)
    configure_remote_play(owner_of(event), event, mode="table")
    for user in users:
        submit(event, user, "First")
    finish_round(round_of(event, (1, 2), (3, 4)))
    return event, at(round_of(event, (1, 3), (2, 4)), 1), users


def test_each_round_keeps_its_list_for_the_table_and_the_judges(league):
    event, match, (ada, *_) = league
    submit(event, ada, "Second")
    check = start_check(owner_of(event), match)[0]
    submit(event, ada, "Third")
    assert by_round(event, ada) == ["First", "Second", "Third"]
    player = event.players.get(user=ada)
    assert [registered_list(place).name for place in player.places.order_by("pk")] == ["First", "Second"]
    assert checked_list(check).name == list_of(player, match.round.stage).name == "Second"

    submit(event, ada, "Corrected", by=owner_of(event))
    assert by_round(event, ada) == ["First", "Corrected", "Third"]


def _time_came_and_was_cancelled(match, users, move_to):
    for user in (users[0], users[2]):
        offer_times(user, match, [utc("03-05", 19)])
    move_to(utc("03-05", 19, 20))
    cancel_time(users[0], match, utc("03-05", 19))


@pytest.mark.parametrize(
    "begins",
    [
        _time_came_and_was_cancelled,
        lambda match, *_: begin(match.rooms.get()),
        lambda match, *_: win(match.round, 1),
        lambda match, *_: match.round.event.stages.update(round_minutes=50),
        lambda match, *_: match.round.event.stages.update(list_visibility="opponent"),
        lambda match, *_: take_back_round(owner_of(match.round.event), match.round, "Too early"),
    ],
)
def test_a_change_waits_for_the_next_round_once_the_match_has_begun_or_lists_show(league, move_to, begins):
    event, match, users = league
    begins(match, users, move_to)
    with refused("round_locked"):
        submit(event, users[0], "Late", from_round=2)
    submit(event, users[0], "Late")
    assert by_round(event, users[0]) == ["First", "First", "Late"]


def test_nobody_sees_a_list_before_its_round_or_from_another_table(league):
    event, match, (ada, basile, chloe, dario) = league
    submit(event, ada, "Second")
    assert seen_by(event, chloe) == []
    event.stages.update(list_visibility="opponent")
    submit(event, ada, "Third")
    assert [seen_by(event, user) for user in (basile, chloe, dario)] == [["First"], ["Second"], []]
    assert [each.name for each in lists_at_my_table(Viewer(event, chloe))] == ["Second"]
    event.stages.update(list_visibility="public")
    assert seen_by(event, dario) == ["First", "Second"]
    finish_round(match.round)
    update_event(owner_of(event), event, lists_public_after=True)
    finish_event(owner_of(event), event)
    assert seen_by(event, dario) == ["First", "Second"]


def test_a_page_left_open_says_that_the_round_is_fixed_and_keeps_the_text(league, client):
    event, match, (ada, *_) = league
    client.force_login(ada)
    address = reverse("decklists:mine", args=[event.slug])
    page = client.get(address)
    assert "counts from round 2" in page.text
    begin(match.rooms.get())
    page = client.post(address, form_on(page, "text") | {"text": "60 Late", "name": "Late"})
    assert "your list for round 2 is fixed" in page.text
    page = client.post(address, form_on(page, "text"), follow=True)
    assert (by_round(event, ada), "From round 3" in page.text) == (["First", "First", "Late"], True)


def test_lists_lock_again_when_the_setting_is_turned_off(league):
    event, _match, (ada, *_) = league
    submit(event, ada, "Second")
    update_event(owner_of(event), event, lists_each_round=False)
    with refused("lists_locked"):
        submit(event, ada, "Late")
    submit(event, ada, "Corrected", by=owner_of(event))
    assert by_round(event, ada) == ["First", "Corrected", "Corrected"]


def test_a_new_list_is_checked_against_the_one_that_a_teammate_keeps(move_to):
    move_to(utc("03-04", 12))
    store_cards(MAGIC, CARDS)
    event = make_remote_event(4, team_size=2, lists_each_round=True, lists=[LEGAL, "60 Mountain"], starts_at=DAY)
    first, second = event.entries.first().players.all()
    changed = submit_list(second.user, second, LEGAL)
    assert (changed.from_round, bool(changed.team_problems)) == (2, True)
    assert [list_of(first, event.stages.first(), number).status for number in (1, 2)] == ["legal", "illegal"]
