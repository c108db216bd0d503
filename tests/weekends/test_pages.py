import pytest

from accounts.models import Role
from judging.actions.floor import call_judge
from tests.support.browser import form_on
from tests.support.factories import finish_round, make_event, make_staff, make_user, owner_of, start_round
from tests.support.weekend import add_event, make_weekend
from tournaments.actions.registration import register
from tournaments.actions.weekends import invite_weekend_staff, update_weekend

pytestmark = pytest.mark.django_db


def test_the_weekends_judges_have_one_queue_and_an_events_judge_its_own(client):
    ada, basile, judge = make_user("Ada"), make_user("Basile"), make_user("Judge")
    main = make_event(players=[ada], walk_ins=1, rounds=2)
    weekend = make_weekend(main)
    register(basile, side := add_event(weekend, "Side", 1))
    first = start_round(main)
    call_judge(basile, start_round(side).matches.get(), "Older")
    call_judge(ada, first.matches.get(), "Newer")
    client.force_login(judge)
    client.post(invite_weekend_staff(owner_of(main), weekend, Role.JUDGE))
    pages = [f"{weekend.get_absolute_url()}calls/", f"/events/{main.slug}/judging/"]
    for text in (client.get(page).text for page in pages):
        assert text.index("Older") < text.index(f"/events/{side.slug}/judging/calls/") < text.index("Newer")
    client.force_login(make_staff(main, Role.JUDGE))
    assert (client.get(pages[0]).status_code, "Older" in client.get(pages[1]).text) == (403, False)
    finish_round(first)
    start_round(main)
    client.force_login(judge)
    assert "Newer" not in client.get(pages[0]).text


def test_the_schedule_shows_drafts_and_unlisted_events_to_staff_alone(client):
    weekend = make_weekend(make_event(name="Announced"))
    add_event(weekend, "Unlisted", 0, is_listed=False)
    add_event(weekend, "Unready", 0, is_draft=True)

    def shown():
        return [name in client.get(weekend.get_absolute_url()).text for name in ("Announced", "Unlisted", "Unready")]

    assert shown() == [True, False, False]
    client.force_login(owner_of(weekend))
    assert shown() == [True, True, True]


def test_settings_left_open_are_refused_and_bad_tables_are_explained(client):
    weekend = make_weekend(make_event())
    path = f"{weekend.get_absolute_url()}settings/"
    client.force_login(owner_of(weekend))
    form = form_on(client.get(path), "tables")
    assert "is not a table or a range" in client.post(path, form | {"tables": "1-x"}).text
    assert client.post(path, form | {"tables": ","}).status_code == 200
    update_weekend(owner_of(weekend), weekend, tables="1 to 30")
    assert "is now “1-30”" in client.post(path, form | {"tables": "1-8"}).text
