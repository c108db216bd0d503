from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from accounts.models import Role
from decklists.actions.formats import create_house_format, use_house_format
from notifications.models import OutboxMessage
from online.actions.settings import configure_remote_play
from tests.support.factories import make_event, make_staff, make_user, owner_of, play_round, start_round
from tests.support.forms import Person
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import check_in, mark_paid, remove_absent, update_entry
from tournaments.actions.events import copy_event, update_event
from tournaments.actions.registration import add_walk_ins, admit_entry, import_roster, register
from tournaments.queries.events import search_events
from tournaments.queries.registration import place_in_line
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db

HOUR = timedelta(hours=1)
PARIS = ZoneInfo("Europe/Paris")


def statuses(event):
    return {entry.label: entry.status for entry in event.entries.all()}


def test_the_waiting_list_moves_up_in_order_and_tells_the_player(settings):
    settings.MAIL_SERVER = "smtp://localhost"
    ana, bob, cy, dee = make_user("Ana"), make_user("Bob"), make_user("Cy", language="fr"), make_user("Dee")
    event = make_event(players=[ana, bob, cy, dee], capacity=2)
    assert place_in_line(event.entries.get(name="Dee")) == 2
    drop_entry(ana, event.entries.get(name="Ana"))
    assert statuses(event) == {"Ana": "withdrawn", "Bob": "active", "Cy": "active", "Dee": "waiting"}
    mail = OutboxMessage.objects.get().payload
    assert (mail["to"], mail["subject"]) == (cy.email, "Vous avez une place · Friday Night")
    assert place_in_line(register(ana, event)) == 2
    update_event(owner_of(event), event, capacity=3)
    assert statuses(event) == {"Ana": "waiting", "Bob": "active", "Cy": "active", "Dee": "active"}


def test_staff_admit_past_the_capacity_and_nobody_moves_up_after_round_1():
    event = make_event(walk_ins=5, capacity=2)
    owner = owner_of(event)
    admit_entry(owner, event.entries.get(name="P005"))
    assert start_round(event).seats.count() == 3
    for name in ("P001", "P002"):
        drop_entry(owner, event.entries.get(name=name))
    assert [entry.name for entry in event.entries.waiting()] == ["P003", "P004"]


@pytest.mark.parametrize(
    ("field", "offset", "code"),
    [
        ("registration_opens_at", HOUR, "registration_not_open"),
        ("registration_closes_at", -HOUR, "registration_closed"),
    ],
)
def test_hours_bind_players_but_not_staff(field, offset, code):
    event = make_event(walk_ins=1, **{field: timezone.now() + offset})
    with pytest.raises(ActionRefusedError) as refusal:
        register(make_user(), event)
    assert (refusal.value.code, event.entries.count()) == (code, 1)


def test_check_in_by_phone_has_its_hours_and_is_for_ones_own_entry():
    ana, bob = make_user("Ana"), make_user("Bob")
    event = make_event(players=[ana, bob], check_in="phone", starts_at=timezone.now() + 2 * HOUR)
    entry = event.entries.get(name="Ana")
    with pytest.raises(ActionRefusedError, match="not open"):
        check_in(ana, entry)
    update_event(owner_of(event), event, check_in_minutes=180)
    with pytest.raises(PermissionDenied):
        check_in(bob, entry)
    with pytest.raises(PermissionDenied):
        mark_paid(ana, entry)
    check_in(ana, entry)
    assert [each.name for each in event.entries.exclude(checked_in_at=None)] == ["Ana"]


def test_the_places_of_the_absent_go_to_those_who_wait_and_are_here():
    event = make_event(players=[make_user(name) for name in ("Ana", "Bob", "Cy")], capacity=2, check_in="desk")
    owner = owner_of(event)
    add_walk_ins(owner, event, ["Dee"])
    check_in(owner, event.entries.get(name="Ana"))
    assert [entry.name for entry in remove_absent(owner, event)] == ["Bob", "Cy"]
    assert statuses(event) == {"Ana": "active", "Bob": "withdrawn", "Cy": "withdrawn", "Dee": "active"}


@pytest.mark.parametrize("link", ["javascript:alert(1)", "ftp://example.org/pay", "data:text/html,x"])
def test_a_payment_link_is_a_web_address(link):
    event = make_event()
    with pytest.raises(ValidationError):
        update_event(owner_of(event), event, payment_url=link)


def test_a_new_name_shows_in_every_round_and_namesakes_stay_apart():
    event = make_event(walk_ins=4)
    rounds = [play_round(event), start_round(event)]
    update_entry(owner_of(event), event.entries.get(name="P002"), name=" p001 ")
    for round_ in event.rounds.filter(pk__in=[each.pk for each in rounds]):
        names = {seat["name"] for table in round_.snapshot.tables for seat in table["seats"]}
        assert names == {"P001", "p001 (2)", "P003", "P004"}
    assert event.players.get(entry__number=2).name == "p001"


def test_the_entry_page_saves_all_or_nothing(client):
    event = make_event(walk_ins=2)
    client.force_login(make_staff(event, Role.SCOREKEEPER))
    values = {"club": "Lyon", "awarded_byes": 1, "fixed_table": 9, "email_0": "Ana@example.org"}
    for number in (1, 2):
        reply = client.post(reverse("tournaments:entry", args=[event.slug, number]), values | {"name": f"Ana {number}"})
    assert "Table 9 is already kept for Ana 1." in reply.text
    assert list(event.entries.values_list("name", "club", "awarded_byes", "fixed_table", "players__email")) == [
        ("Ana 1", "Lyon", 1, 9, "ana@example.org"),
        ("P002", "", 0, None, ""),
    ]


def test_teams_register_in_the_pages(client):
    event = make_event(team_size=2)
    client.force_login(make_user("Ana"))
    client.post(reverse("tournaments:register", args=[event.slug]), {"teammate_2": "Bob", "team_name": "Wolves"})
    client.force_login(owner_of(event))
    client.post(reverse("tournaments:desk", args=[event.slug]), {"names": "Cy & Dee\nOwls: Eve, Fay"})
    import_roster(owner_of(event), event, "Équipe;Nom\nRats;Gus\n;Hal\nOwls;Eve\nOwls;Fay")
    assert {entry.name: [player.name for player in entry.players.all()] for entry in event.entries.all()} == {
        "Wolves": ["Ana", "Bob"],
        "Cy & Dee": ["Cy", "Dee"],
        "Owls": ["Eve", "Fay"],
        "Rats": ["Gus", "Hal"],
    }
    with pytest.raises(ActionRefusedError, match="Line 2, Cats: a team has 2 players here, not 1"):
        import_roster(owner_of(event), event, "Team,Name\nCats,Ida\nDogs,Jo\nDogs,Kim")


def test_a_roster_adds_only_newcomers_and_links_no_account():
    ana, outsider = make_user("Ana B."), make_user("Cy")
    event = make_event(players=[ana])
    roster = f"name,email\nAna Blanc,{ana.email}\nBob,\nBob,\nCy,{outsider.email}\n"
    assert [entry.label for entry in import_roster(owner_of(event), event, roster)] == ["Bob", "Bob (2)", "Cy"]
    longer = f"{roster}Cy,other@example.org\n"
    assert [entry.label for entry in import_roster(owner_of(event), event, longer)] == ["Cy (2)"]
    assert not outsider.players.exists()


def test_the_desk_makes_as_many_queries_for_2_entries_as_for_600(client):
    counts = []
    for size in (2, 600):
        event = make_event(walk_ins=size, check_in="desk", entry_fee=5)
        client.force_login(owner_of(event))
        with CaptureQueriesContext(connection) as queries:
            page = client.get(reverse("tournaments:desk", args=[event.slug]))
        counts.append((len(queries), len(page.context["page"])))
    assert counts == [(counts[0][0], 2), (counts[0][0], 50)]


def test_a_copy_keeps_settings_and_wall_clock_times_but_no_people():
    start = datetime(2027, 3, 26, 19, tzinfo=PARIS)
    source = make_event(
        walk_ins=4, rounds=4, cut=4, capacity=16, time_zone="Europe/Paris", starts_at=start, list_deadline=start - HOUR
    )
    owner = owner_of(source)
    house = create_house_format(owner, source.organisation, source.game, "modern", "Ours")
    use_house_format(owner, source, "modern", house)
    configure_remote_play(owner, source, mode="elsewhere")
    organiser_here = make_staff(source, Role.ORGANISER)
    start_round(source)
    next_week = datetime(2027, 4, 2, 19, tzinfo=PARIS)
    with pytest.raises(PermissionDenied):
        copy_event(organiser_here, source, name="Again", starts_at=next_week)
    offered = ["Copy the event" in Person(each, source).read("settings") for each in (owner, organiser_here)]
    assert offered == [True, False]
    copy = copy_event(owner, source, name="Again", starts_at=next_week.astimezone(UTC))
    copy.refresh_from_db()
    assert (copy.status, copy.capacity, copy.starts_at, copy.list_deadline) == (
        "registration",
        16,
        next_week,
        next_week - HOUR,
    )
    assert list(copy.stages.values_list("planned_rounds", "cut", "is_open")) == [(4, None, True), (None, 4, False)]
    assert (copy.house_formats.get().house, copy.remote.mode) == (house, "elsewhere")
    assert (copy.entries.count(), copy.staff.count(), copy.join_code == source.join_code) == (0, 0, False)


def test_the_public_list_is_searched_by_words_game_and_local_date(client):
    late = datetime(2027, 1, 9, 3, tzinfo=UTC)
    make_event(name="Été à Québec", venue="Salle Éluard", starts_at=late, time_zone="America/Toronto")
    make_event(name="Nexus Night", game="riftbound", format_key="standard", starts_at=late)
    make_event(name="Secret Québec", is_listed=False, starts_at=late)

    def found(*arguments, **options):
        return [event.name for event in search_events(*arguments, **options)]

    assert found("QUEBEC eluard modern") == found(until=date(2027, 1, 8)) == ["Été à Québec"]
    assert found(game="riftbound") == found("riftbound") == found(since=date(2027, 1, 9)) == ["Nexus Night"]
    assert found("%") == found(past=True) == []
    page = client.get("/", {"q": "nexus\0", "since": "soon", "game": "chess"}).text
    assert ("Nexus Night" in page, "Québec" in page, "Enter a valid date" in page) == (True, False, True)
