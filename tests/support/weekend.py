"""Weekends, their events and queues, and the check that no two events share a table."""

from collections import defaultdict

from tests.support.factories import owner_of
from tournaments.actions.events import create_event
from tournaments.actions.registration import add_walk_ins
from tournaments.actions.weekends import add_to_weekend, create_weekend, invite_weekend_staff
from tournaments.queries.stages import current_round, draft_round
from weekends.actions.queues import add_to_queue, save_queue


def make_weekend(event, tables="1-20", name="The Open"):
    weekend = create_weekend(owner_of(event), event.organisation, name=name, tables=tables)
    add_to_weekend(owner_of(event), weekend, event)
    return weekend


def add_event(weekend, name, walk_ins, *, joins=True, format_key="modern", **details):
    owner = owner_of(weekend)
    event = create_event(owner, weekend.organisation, name=name, game_key="magic", format_key=format_key, **details)
    add_walk_ins(owner, event, [f"{name} {number}" for number in range(1, walk_ins + 1)])
    if joins:
        add_to_weekend(owner, weekend, event)
    return event


def add_queue(weekend, name="Draft", format_key="draft", **settings):
    return save_queue(owner_of(weekend), weekend, None, name=name, game_key="magic", format_key=format_key, **settings)


def line_up(queue, names):
    for name in names:
        add_to_queue(owner_of(queue.weekend), queue, name)


def open_weekend(event, typed=""):
    """Put an event in a weekend that has one of everything. Returns its routes' values, and an invitation's token."""
    weekend = make_weekend(event, name=f"Open {typed}")
    queue = add_queue(weekend, f"Draft {typed}")
    line_up(queue, [f"Early {typed}", f"Late {typed}"])
    token = invite_weekend_staff(owner_of(event), weekend, "judge").split("/")[-2]
    names = {"weekend": weekend.slug, "member": event.slug, "queue": queue.pk, "ticket": queue.tickets.first().pk}
    return names | {"weekend_grant": weekend.staff.get().pk}, token


def held(event):
    return list(event.held_tables.values_list("number", flat=True))


def tables_of(round_):
    return [table for table in round_.matches.values_list("table", flat=True) if table]


def tables_played_at(event):
    """Read from the matches alone: those without a result, and those of a draft."""
    event.refresh_from_db()
    rounds = () if event.is_over else filter(None, (current_round(event), draft_round(event)))
    return {match.table for round_ in rounds for match in round_.matches.outstanding() if match.table}


def assert_no_clash(weekend):
    sitting = defaultdict(list)
    for event in weekend.events.all():
        played = tables_played_at(event)
        assert played <= set(held(event)), event
        for table in played:
            sitting[table].append(event)
    assert {table: events for table, events in sitting.items() if events[1:]} == {}
