"""Whatever staff and players do, in whatever order, two events never sit at one table."""

from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

import pytest
from django.db import transaction

from tests.support.factories import finish_round, make_event, owner_of
from tests.support.weekend import add_event, add_queue, assert_no_clash, held, line_up, make_weekend, tables_of
from tournaments.actions import drops, events, latecomers, repairs, results, rounds, stages, take_back, weekends
from tournaments.actions.registration import NewEntry, Person
from tournaments.queries.rounds import Step, progress_of
from web.errors import ActionRefusedError
from weekends.actions.pods import start_pods

TABLES, STEPS = 11, 70


def moves(weekend, event, chance, names):
    owner, progress = owner_of(event), progress_of(event)
    round_, someone = progress.draft or progress.round, chance.choice(list(event.entries.order_by("number")))
    table = chance.randint(1, TABLES)

    def go_on():
        if progress.step == Step.PLAY:
            finish_round(progress.round)
        elif progress.step == Step.CUT:
            stages.make_cut(owner, event)
        elif progress.step == Step.PUBLISH:
            rounds.publish_round(owner, progress.draft)
        else:
            rounds.pair_round(owner, event)

    found = {
        **{f"go on {copy}": go_on for copy in range(7)},
        "queue": lambda: line_up(weekend.queues.get(), [next(names), next(names)]),
        "late": lambda: latecomers.add_late_entry(owner, event, NewEntry([Person(next(names))])),
        "drop": lambda: drops.drop_entry(owner, someone),
        "fix": lambda: repairs.fix_table(owner, someone, table),
        "cancel": lambda: (events.reopen_event if event.is_over else events.cancel_event)(owner, event),
        "weekend": lambda: (weekends.remove_from_weekend if event.weekend else weekends.add_to_weekend)(
            owner, weekend, event
        ),
    }
    if event.is_over or not event.weekend:
        found |= {f"back {copy}": found["cancel" if event.is_over else "weekend"] for copy in range(8)}
    if taken_back := take_back.restorable_rounds(event):
        found["restore"] = found["restore 2"] = lambda: take_back.restore_round(owner, taken_back[0])
    if round_ and tables_of(round_):
        match = round_.matches.get(table=chance.choice(tables_of(round_)))
        found |= {
            "move": lambda: repairs.move_match(owner, match, table),
            "re-pair": lambda: repairs.re_pair_tables(owner, round_, None, "Why not"),
            "clear": lambda: results.clear_result(owner, match, reason="Why not"),
            "take back": lambda: take_back.take_back_round(owner, round_, "Why not"),
        }
    return found


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(3))
def test_no_two_events_share_a_table(seed, monkeypatch):
    chance, names, done = Random(seed), (f"Extra {number}" for number in count()), Counter()
    monkeypatch.setattr("secrets.randbits", Random(seed).getrandbits)
    main = make_event(walk_ins=9, rounds=2, cut=4)
    weekend = make_weekend(main, f"1-{TABLES}")
    add_event(weekend, "Draft", 6, format_key="draft", rounds=2, cut=0)
    add_event(weekend, "Late", 5, joins=False, rounds=1, cut=0)
    add_queue(weekend, format_key="modern", size=4)
    for _step in range(STEPS):
        event = chance.choice(list(main.organisation.events.order_by("pk")))
        name, move = chance.choice(sorted(moves(weekend, event, chance, names).items()))
        with suppress(ActionRefusedError), transaction.atomic():
            move()
            done[name] += 1
        start_pods(weekend)
        assert_no_clash(weekend)
        done["shared"] += sum(bool(held(each)) for each in weekend.events.all()) > 1
    assert done["shared"] > STEPS // 4, done
