"""A prepared query must answer as the ORM does."""

import pytest

from tests.support.factories import make_event, start_round
from tournaments.models import Event, Match, Seat
from web.database import prepared

pytestmark = pytest.mark.django_db


def seats(slug, after_table):
    later = Seat.objects.filter(round__event__slug=slug, match__table__gt=after_table, position=0)
    return later.select_related("match__round", "entry")


def test_each_call_gets_the_rows_of_its_own_arguments(django_assert_num_queries):
    events = [make_event(walk_ins=count) for count in (4, 6)]
    for event in events:
        start_round(event)

    def described(rows):
        return [(seat.pk, seat.entry.label, seat.match.extension, seat.match.round.paired_at) for seat in rows]

    query = prepared(seats)
    for slug in [*(event.slug for event in events), "it's 100%s", "31415"]:
        for table in (0, 1, 31_416, -1, 2**40, 10**30):
            assert described(query(slug, table)) == described(seats(slug, table))
    with django_assert_num_queries(1):
        assert len(described(query(events[1].slug, 1))) == 2
    assert prepared(lambda table: Match.objects.filter(table=table))(None) == []


def test_a_function_that_changes_its_argument_is_refused():
    with pytest.raises(TypeError, match="unchanged"):
        prepared(lambda number: Event.objects.filter(pk=number + 1))(1)
