"""Builds people and events through the real actions."""

from itertools import count

import pytest

from accounts.actions.organisations import create_organisation
from accounts.models import Role, User
from tournaments.actions.events import create_event
from tournaments.actions.registration import add_walk_ins, register
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import pair_round, publish_round
from tournaments.confirmations import take_back_messages
from tournaments.scores import Score

PASSWORD = "a-long-test-password"
_serial = count(1)


def make_user(name="", **fields):
    serial = next(_serial)
    fields.setdefault("may_create_organisations", True)
    return User.objects.create_user(f"user{serial}@example.org", PASSWORD, name=name or f"User {serial}", **fields)


def make_event(
    owner=None, *, walk_ins=0, players=(), game="magic", format_key="modern", name="Friday Night", **details
):
    """`players` are accounts that register; `walk_ins` more are named P001, P002 and so on."""
    owner = owner or make_user("Owner")
    event = create_event(
        owner, create_organisation(owner, "The Shop"), name=name, game_key=game, format_key=format_key, **details
    )
    for player in players:
        register(player, event, has_code=True)
    # As if their confirmations had been delivered.
    take_back_messages(event, event.players.all())
    add_walk_ins(owner, event, [f"P{number:03}" for number in range(1, walk_ins + 1)])
    return event


def owner_of(event):
    return event.organisation.staff.filter(role=Role.OWNER).first().user


def make_staff(event, role):
    user = make_user(str(role))
    event.staff.create(user=user, role=role)
    return user


def start_round(event):
    owner = owner_of(event)
    round_ = pair_round(owner, event)
    publish_round(owner, round_)
    event.refresh_from_db()
    return round_


def finish_round(round_):
    """The entry that registered first wins each table still playing."""
    owner = owner_of(round_.event)
    for match in round_.matches.outstanding():
        numbers = [entry.number for entry in match.entries]
        enter_result(owner, match, Score.of([round_.stage.wins_needed * (each == min(numbers)) for each in numbers]))


def play_round(event):
    round_ = start_round(event)
    finish_round(round_)
    return round_


@pytest.fixture
def owner(db):
    return make_user("Owner")
