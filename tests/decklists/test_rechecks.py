"""A decision of staff that touches many lists is carried out in the background."""

import pytest

from decklists.actions import rechecks
from decklists.actions.formats import add_rulings, create_house_format, use_house_format
from decklists.actions.lists import submit_list
from decklists.actions.staff import accept_card, withdraw_acceptance
from engine.decks.formats import Kind, Ruling
from tests.support.decks import FIVE_BOLTS, MAGIC, TOO_NEW, make_list_event
from tests.support.factories import owner_of, start_round


@pytest.fixture
def event(db, monkeypatch):
    """Under way, with more lists in doubt than are checked at once."""
    monkeypatch.setattr(rechecks, "MOST_AT_ONCE", 2)
    event = make_list_event(walk_ins=4)
    for player, text in zip(event.players.all(), [TOO_NEW, TOO_NEW, TOO_NEW, FIVE_BOLTS], strict=True):
        submit_list(owner_of(event), player, text)
    start_round(event)
    return event


def statuses(event):
    return list(event.decklists.filter(is_current=True).values_list("status", flat=True))


def test_an_accepted_card_is_applied_by_the_task_while_the_page_shows_progress(event, client):
    client.force_login(owner_of(event))
    desk = f"/events/{event.slug}/list-desk/"
    accept_card(owner_of(event), event, "brand new wizard", "Released today")
    assert (statuses(event)[0], "being checked again" in client.get(desk).text) == ("unverified", True)
    assert rechecks.recheck_due() == 3
    assert (statuses(event), "being checked again" in client.get(desk).text) == (["legal"] * 3 + ["illegal"], False)


def test_a_house_format_reaches_the_lists_of_an_event_under_way(event):
    owner = owner_of(event)
    house = create_house_format(owner, event.organisation, MAGIC, "modern", "Five")
    add_rulings(owner, MAGIC, "modern", [Ruling(Kind.VALUE, "copies", value=5)], house)
    use_house_format(owner, event, "modern", house)
    assert (statuses(event)[3], rechecks.recheck_due(), statuses(event)[3]) == ("illegal", 1, "legal")


def test_a_decision_taken_back_in_mid_task_leaves_no_list_under_it(event, monkeypatch):
    owner = owner_of(event)
    accepted = [accept_card(owner, event, "Brand New Wizard", "Released today")]
    monkeypatch.setattr(rechecks, "tell_of_recheck", lambda _: accepted and withdraw_acceptance(owner, accepted.pop()))
    assert (rechecks.recheck_due(), statuses(event)) == (2, ["unverified"] * 3 + ["illegal"])
