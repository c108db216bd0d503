"""Run by test_switching_off.py with RONDE_ONLINE=0, on a database that holds rooms and a game in progress."""

import sys
from pathlib import Path

from ronde.startup import start_django

SOCKETS = ["sockets/events/<slug:event>/", "sockets/weekends/<slug:weekend>/", "sockets/streams/<slug:event>/"]


def main():
    start_django()
    from django.test import Client

    from accounts.actions.personal_data import delete_account
    from accounts.models import User
    from ronde.asgi import socket_routes
    from ronde.backups.writing import write_backup
    from tests.support.factories import finish_round, owner_of, start_round
    from tournaments.actions.repairs import swap_entries
    from tournaments.models import Event

    event, client = Event.objects.get(), Client(SERVER_NAME="localhost")
    owner, round_ = owner_of(event), event.rounds.get()
    first, second = (match.entries[0] for match in round_.matches.all())
    for user, page in ((owner, "control"), (owner, "settings"), (first.players.get().user, "seat")):
        client.force_login(user)
        shown = client.get(f"{event.get_absolute_url()}{page}/")
        assert shown.status_code == 200, page
        assert not any(words in shown.text for words in ("/practice/", "/remote/", "/rooms/")), page
    assert [str(route.pattern) for route in socket_routes()] == SOCKETS

    swap_entries(owner, round_, first, second, "Wrong seats")
    finish_round(round_)
    delete_account(User.objects.get(pk=first.players.get().user_id))
    start_round(event)
    write_backup(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
