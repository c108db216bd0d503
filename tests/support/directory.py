"""A shop's successive events, and the people who come back to them."""

from tests.support.factories import owner_of
from tournaments.actions.events import create_event
from tournaments.actions.registration import NewEntry, Person, add_entries


def next_event(event, name="Next week", game="magic", format_key="modern", **details):
    return create_event(owner_of(event), event.organisation, name=name, game_key=game, format_key=format_key, **details)


def walk_in(event, name, **known):
    return add_entries(owner_of(event), event, [NewEntry([Person(name, **known)])])[0].players.get()
