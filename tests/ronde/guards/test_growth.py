"""No page and no API reply takes a query for each row that it lists."""

from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.actions.organisations import invite_member
from accounts.actions.tokens import create_token
from accounts.models import Role
from decklists.actions.lists import submit_list
from decklists.actions.staff import accept_card
from judging.actions.deck_checks import start_check
from judging.actions.floor import call_judge, claim_call, watch_table
from judging.actions.penalties import Decision, appeal_penalty, issue_penalty
from notifications.actions import save_webhook
from notifications.models import Topic
from online.actions.settings import configure_remote_play
from tests.support.api import ENDPOINTS, Api
from tests.support.decks import LEGAL, make_list_event
from tests.support.factories import finish_round, make_staff, make_user, owner_of, start_round
from tests.support.floor import at, entry, round_of
from tests.support.routes import Route, page_routes
from tests.support.weekend import add_event, add_queue, make_weekend
from tournaments.actions.announcements import announce
from tournaments.actions.events import create_event
from tournaments.actions.guests import claim_entry
from tournaments.actions.latecomers import mark_no_show
from tournaments.actions.leagues import save_league
from tournaments.actions.reports import report_result
from tournaments.scores import Score
from weekends.actions.queues import add_to_queue


def hall_with(copies):
    """Round 2, with that many of everything. Each copy is three tables: disputed, called to, and with a no-show."""
    users = [make_user() for _ in range(4 * copies)]
    event = make_list_event(*users, walk_ins=2 * copies, rounds=3, level="competitive")
    owner, shop = owner_of(event), event.organisation
    for player in event.players.all():
        submit_list(owner, player, LEGAL)
    configure_remote_play(owner, event, mode="table", spectators=True)
    tables = [(number, number + 1) for number in range(1, 6 * copies, 2)]
    finish_round(round_of(event, *tables))
    round_ = round_of(event, *tables)
    events, weekend = [event], make_weekend(event, tables="1-60")
    queue = add_queue(weekend, size=2)
    for copy in range(copies):
        judge, (first, second, third, _fourth) = make_staff(event, Role.JUDGE), users[4 * copy : 4 * copy + 4]
        disputed, called, empty = (at(round_, table) for table in (2 * copy + 1, 2 * copy + 2, 2 * copies + copy + 1))
        report_result(first, disputed, Score.of([2, 0]))
        report_result(second, disputed, Score.of([0, 2]))
        appeal_penalty(first, issue_penalty(judge, event.players.get(user=first), Decision("2.5")), "Unfair")
        call_judge(first, disputed, "Which?")
        claim_call(judge, call_judge(third, called, "Why?"))
        watch_table(judge, called)
        start_check(judge, called)
        mark_no_show(owner, empty, empty.entries[:1])
        claim_entry(empty.entries[1].players.get(), None)
        announce(owner, event, f"News {copy}")
        accept_card(owner, event, f"Odd Card {copy}", "Seen")
        invite_member(owner, shop, Role.JUDGE, f"judge{copy}@example.org")
        create_token(owner, f"Token {copy}", ["play"])
        events.append(create_event(owner, shop, name=f"Other {copy}", game_key="magic", format_key="modern"))
        hook = save_webhook(owner, shop, None, url="https://hooks.test/a", topics=Topic.values, is_active=False)
        league = save_league(owner, shop, None, events=events, name=f"League {copy}")
        start_round(add_event(weekend, f"Side {copy}", 4))
        for name in "ABC":
            add_to_queue(owner, queue, f"{name} {copy}")
        add_queue(weekend)
        weekend.staff.create(user=judge, role=Role.JUDGE)
    own, match = entry(event, 1).players.get(), at(round_, 1)
    values = {"event": event.slug, "organisation": shop.slug, "league": league.slug, "webhook": hook.pk}
    values |= {"weekend": weekend.slug, "queue": queue.pk}
    values |= {"round_id": round_.pk, "number": 2, "match": match.pk, "player": own.pk, "entry": 1}
    return (
        owner,
        users[0],
        values | {"stage": round_.stage_id, "sheet": "players", "extension": "csv", "kind": "pairings-by-name"},
    )


def queries_for(copies):
    owner, player, values = hall_with(copies)
    routes = [route for route in page_routes() if "GET" in route.methods]
    routes += [
        Route(name, f"api/v1/{each.route}".replace("<int:stage>", "1"), each)
        for name, each in ENDPOINTS.items()
        if each.method == "GET"
    ]
    paths = {route.name: route.fill(values) for route in routes if values.keys() >= set(route.parameters)}
    counts = Counter()
    for role, user in (("owner", owner), ("player", player)):
        client = Api(user).client
        client.force_login(user)
        for name, path in paths.items():
            # The log holds 9,000 queries, and a full one would count none.
            connection.queries_log.clear()
            with CaptureQueriesContext(connection) as queries:
                is_shown = client.get(path).status_code == 200
            counts[role, name] = len(queries) * is_shown
    return +counts


@pytest.mark.once
def test_a_hall_with_more_of_everything_takes_no_more_queries(db):
    few, many = queries_for(2), queries_for(4)
    assert few.keys() ^ many.keys() == set()
    assert len(few) > 150
    assert dict(many - few) == {}
