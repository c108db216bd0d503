"""Two things at once in one hall. Each race is run again without the hall's lock, and is then lost."""

from functools import partial

import pytest

from tests.ronde.test_races import DONE, Race, own
from tests.support.factories import make_event, make_user, owner_of
from tests.support.weekend import add_event, add_queue, line_up, make_weekend, tables_of
from tournaments.actions import hall
from tournaments.actions.rounds import pair_round
from tournaments.models import Weekend
from weekends.actions.queues import join_queue

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.services]


class HallRace(Race):
    """The first has done all but commit. The second runs until it must wait for the first."""

    def _give_way_at_the_lock(self, execute, sql, *arguments):
        is_lock = sql.endswith("FOR NO KEY UPDATE") and ('"tournaments_weekend"' in sql or "_directory" in sql)
        if is_lock or sql.startswith('INSERT INTO "tournaments_heldtable"'):
            self.go_on.set()
        return execute(sql, *arguments)


def two_pairings(race):
    # Long ago, so that no table is set aside for either.
    main = make_event(walk_ins=4, starts_at="2020-01-01T10:00Z")
    events = [main, add_event(make_weekend(main), "Side", 4, starts_at="2020-01-01T10:00Z")]
    ends = race.run(*(partial(pair_round, owner_of(main), own(each)) for each in events), until_commit=True)
    assert ends == [DONE, DONE]
    assert [tables_of(each.rounds.get()) for each in events] == [[1, 2], [3, 4]]


def two_eighth_players(race):
    queue = add_queue(make_weekend(make_event()))
    line_up(queue, "ABCDEFG")
    ends = race.run(*(partial(join_queue, make_user(name), own(queue)) for name in "HI"), until_commit=True)
    assert ends == [DONE, DONE]
    assert [pod.event.entries.count() for pod in queue.pods.all()] == [8]
    assert [ticket.name for ticket in queue.tickets.all()] == ["I"]


@pytest.mark.parametrize("scenario", [two_pairings, two_eighth_players])
def test_the_halls_lock_settles_the_race(scenario):
    scenario(HallRace(guarded=True))


@pytest.mark.parametrize("scenario", [two_pairings, two_eighth_players])
def test_the_race_is_lost_without_the_halls_lock(scenario, monkeypatch):
    for module in (hall.__name__, "weekends.actions.pods"):
        monkeypatch.setattr(f"{module}.lock_hall", lambda pk: Weekend.objects.get(pk=pk))
    monkeypatch.setattr("weekends.actions.pods.lock_directory", lambda pk: None)
    race = HallRace(guarded=False)
    watch = race._give_way_at_the_lock

    def also_at_the_queue(execute, sql, *arguments):
        if sql.startswith('UPDATE "weekends_queue"'):
            race.go_on.set()
        return watch(execute, sql, *arguments)

    race._give_way_at_the_lock = also_at_the_queue
    with pytest.raises(AssertionError):
        scenario(race)
