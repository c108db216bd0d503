import pytest

from tests.support.factories import make_event
from tournaments.actions.entries import update_entry
from tournaments.actions.events import update_event
from tournaments.actions.registration import NewEntry, Person, add_entries, add_walk_ins
from tournaments.names import last_name_first


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("Zoé Martin", "Martin, Zoé"),
        ("Zoé Martin (2)", "Martin, Zoé (2)"),
        ("Jean-Luc Picard-Roy", "Picard-Roy, Jean-Luc"),
        ("Mary Jane Watson", "Watson, Mary Jane"),
        ("Jean de La Fontaine", "de La Fontaine, Jean"),
        ("Ben Stark", "Stark, Ben"),
        ("Anke van der Berg", "van der Berg, Anke"),
        ("MARTIN Zoé", "MARTIN, Zoé"),
        ("LE GALL Anne Marie", "LE GALL, Anne Marie"),
        ("Gabriel GARCÍA MÁRQUEZ", "GARCÍA MÁRQUEZ, Gabriel"),
        ("ZOÉ MARTIN", "MARTIN, ZOÉ"),
        ("JB Martin", "Martin, JB"),
        ("John F. Smith Jr.", "Smith, John F. Jr."),
        ("Martin, Zoé", "Martin, Zoé"),
        ("Zoé M.", "Zoé M."),
        ("Player 12", "Player 12"),
        ("Zoé", "Zoé"),
        ("山田 さくら", "山田 さくら"),
        ("(2)", "(2)"),
    ],
)
def test_a_name_is_filed_under_its_last_name(typed, listed):
    assert last_name_first(typed) == listed


def test_the_desk_follows_the_events_order_through_arrivals_and_corrections(owner, client):
    def desk(**query):
        return [entry.name for entry in client.get(f"/events/{event.slug}/desk/", query).context["page"]]

    event = make_event(owner)
    client.force_login(owner)
    zoe, _ana = add_walk_ins(owner, event, ["Zoé Allard", "Ana Zidane"])
    update_event(owner, event, sorts_by_last_name=True)
    add_walk_ins(owner, event, ["Basile Morel"])
    assert desk() == ["Zoé Allard", "Basile Morel", "Ana Zidane"]
    update_entry(owner, zoe, name="Zoé Roux")
    assert desk() == ["Basile Morel", "Zoé Roux", "Ana Zidane"]
    assert desk(q="Roux, Zoé") == ["Zoé Roux"]
    update_event(owner, event, sorts_by_last_name=False)
    assert desk() == ["Ana Zidane", "Basile Morel", "Zoé Roux"]


def test_a_team_has_no_last_name(owner):
    event = make_event(owner, team_size=2, sorts_by_last_name=True)
    add_entries(owner, event, [NewEntry([Person("A"), Person("B")], name) for name in ("Red Ants", "Blue Wolves")])
    assert [event.listed(entry.label) for entry in event.entries.all()] == ["Blue Wolves", "Red Ants"]
