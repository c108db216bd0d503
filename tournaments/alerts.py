"""Telling players, by push and by email. The number of queries does not depend on how many they are."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from notifications.mail import Mail, queue_mail
from notifications.models import PushSubscription
from notifications.outbox import withdraw
from notifications.push import LIFETIME, Notification, queue_pushes
from tournaments.links import unsubscribe_path
from tournaments.models import Event, Match, Player, Result, Round
from web.text import absolute_url

Wording = Callable[[Player], tuple[str, str]]
"""A title and a body, in the active language."""


def withdraw_tables(round_: Round) -> None:
    """Tell a round's players that it was taken back."""

    def wording(player: Player) -> tuple[str, str]:
        return _("Round %(number)s is taken back") % {"number": round_.number}, _("Wait for the new pairings.")

    alert(round_.event, round_.event.players.filter(entry__seats__round=round_), wording, tag="table", about=round_)


def alert(
    event: Event,
    players: QuerySet[Player],
    wording: Wording,
    *,
    tag: str,
    by_mail: bool = True,
    by_push: bool = True,
    about: Round | None = None,
    details: Callable[[Player], str] | None = None,
    until: int | None = None,
) -> None:
    """Replaces a player's undelivered alerts of this tag. Only mail has `details`.

    Mail is not sent after `until`, a Unix time, or once the time of the round that it is `about` is over.
    """
    if event.is_draft:
        return
    subscriptions = defaultdict(list)
    for pk, user in PushSubscription.objects.filter(user__in=players.values("user")).values_list("pk", "user"):
        subscriptions[user].append(pk)
    by_mail = by_mail and event.mails_players and bool(settings.MAIL_SERVER)
    if not subscriptions and not by_mail:
        return
    seat, pairings = (reverse(f"tournaments:{name}", args=[event.slug]) for name in ("seat", "pairings"))
    until = int(time.time()) + max(LIFETIME, 60 * about.stage.round_minutes) if about else until
    pushes, mails = [], []
    for language, readers in _by_language(players).items():
        with translation.override(language):
            footer = _("To stop these emails:")
            for player in readers:
                title, body = wording(player)
                shown = Notification(title, f"{event} · {body}", seat, f"{event.slug}:{tag}")
                pushes += [(pk, shown) for pk in subscriptions.get(player.user_id or 0, ())]
                address = (player.user and player.user.email) or player.email
                if by_mail and address and player.wants_mail:
                    stop = absolute_url(unsubscribe_path(player))
                    body += f"\n\n{details(player)}" if details else ""
                    text = f"{body}\n\n{absolute_url(seat if player.user else pairings)}\n\n{footer}\n{stop}\n"
                    mails.append(Mail(address, f"{title} · {event}", text, until, f"{player.pk}:{tag}", stop))
    queue_pushes(pushes if by_push else ())
    queue_mail(mails)


def withdraw_alerts(event: Event, players: QuerySet[Player], tag: str) -> None:
    """Drop these players' undelivered alerts of this tag."""
    subscriptions = PushSubscription.objects.filter(user__in=players.values("user")).values_list("pk", flat=True)
    withdraw("mail", [f"{pk}:{tag}" for pk in players.values_list("pk", flat=True)])
    withdraw("push", [f"{pk}:{event.slug}:{tag}" for pk in subscriptions])


def _by_language(players: QuerySet[Player]) -> dict[str, list[Player]]:
    """Group players by language. One without an account gets that of the staff member who acts."""
    staff_language = translation.get_language() or settings.LANGUAGE_CODE
    readers = defaultdict(list)
    for player in players.select_related("user", "entry"):
        readers[player.user.language if player.user else staff_language].append(player)
    return readers


def announce_tables(round_: Round, only: Sequence[Match] | None = None) -> None:
    """Tell players their table or their bye, in the whole round or in `only`. Finished tables are left out."""
    settled = Result.objects.filter(match=OuterRef("match"), is_current=True).exclude(kind="bye")
    seats = (round_.seats.all() if only is None else round_.seats.filter(match__in=only)).exclude(Exists(settled))
    tables: dict[int, Any] = {}

    def wording(player: Player) -> tuple[str, str]:
        if not tables:
            snapshot = Round.objects.filter(pk=round_.pk).values_list("snapshot__tables", flat=True).get()
            tables.update({seat["entry"]: table for table in snapshot for seat in table["seats"]})
        table = tables[player.entry.number]
        words = {"round": round_.number, "table": table["table"]}
        if table["table"] is None:
            return _("Round %(round)s: bye") % words, _("You have no opponent in this round.")
        others = ", ".join(seat["name"] for seat in table["seats"] if seat["entry"] != player.entry.number)
        return _("Round %(round)s, table %(table)s") % words, _("You play against %(names)s.") % {"names": others}

    alert(
        round_.event, round_.event.players.filter(entry__in=seats.values("entry")), wording, tag="table", about=round_
    )
