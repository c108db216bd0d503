"""What an event tells its organisation's webhooks: what its public pages show, and mentions that were asked for."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from identities.queries import discord_ids
from notifications.models import Topic, Webhook
from notifications.webhooks import Message, mention, plain, queue_message
from tournaments.models import Event, Match, Round
from web.database import prepared
from web.text import absolute_url

Content = tuple[dict[str, Any], Callable[[], Iterator[str]]]


def post_event(event: Event, topic: Topic, *, in_chat: bool = True, **text: str) -> None:
    """Post that the event was created, finished, cancelled or reopened, or an announcement's `text`."""

    def lines() -> Iterator[str]:
        yield _heading(event, str(topic.label), event.get_absolute_url())
        yield from map(plain, text.values())

    _post(event, topic, lambda: (text, lines), in_chat=in_chat)


def post_round(round_: Round) -> None:
    _post(round_.event, Topic.ROUND_PUBLISHED, lambda: _pairings(round_, None))


def post_changed_tables(round_: Round, matches: Sequence[Match], removed: Sequence[int]) -> None:
    def content() -> Content:
        data, lines = _pairings(round_, matches)
        return data | {"removed": sorted(removed)}, lines

    _post(round_.event, Topic.PAIRINGS_CHANGED, content)


def post_take_back(round_: Round) -> None:
    def lines() -> Iterator[str]:
        title = _("Round %(number)s is taken back") % {"number": round_.number}
        yield _heading(round_.event, title, round_.event.get_absolute_url())

    _post(round_.event, Topic.ROUND_TAKEN_BACK, lambda: (_round(round_), lines))


def post_result(match: Match) -> None:
    round_ = match.round

    def content() -> Content:
        fresh = round_.matches.with_details().get(pk=match.pk)

        def lines() -> Iterator[str]:
            result = fresh.result.score.describe(fresh.entries) if fresh.result else _("The table is back in play.")
            yield f"**{plain(round_.event.name)}** · {fresh} · {plain(result)}"

        return _round(round_) | {"match": _serializers().PublicMatch(fresh).data}, lines

    if round_.status == Round.Status.PUBLISHED:
        _post(round_.event, Topic.RESULT_CHANGED, content)


def _post(event: Event, topic: Topic, content: Callable[[], Content], *, in_chat: bool = True) -> None:
    """Queue a message for the webhooks that follow `topic`. `content` is called only if there is one."""
    if event.is_draft:
        return
    active = _active_webhooks(event.organisation_id)
    if not in_chat:
        active = [each for each in active if each.style != Webhook.Style.DISCORD]
    if listening := [each for each in active if topic in each.topics and (event.is_listed or each.includes_unlisted)]:
        data, lines = content()
        queue_message(listening, Message(topic.value, {"event": _serializers().EventName(event).data, **data}, lines))


@prepared
def _active_webhooks(organisation: int) -> QuerySet[Webhook]:
    return Webhook.objects.filter(organisation=organisation, is_active=True)


def _pairings(round_: Round, changed: Sequence[Match] | None) -> Content:
    tables = round_.matches.with_details()
    matches = list(tables if changed is None else tables.filter(pk__in=[match.pk for match in changed]))

    def lines() -> Iterator[str]:
        title = str(round_) if changed is None else f"{round_} · {Topic.PAIRINGS_CHANGED.label}"
        yield _heading(round_.event, title, reverse("tournaments:pairings", args=[round_.event.slug, round_.number]))
        mentions = _mentions(round_.event)
        for match in matches:
            names = " – ".join(" ".join([plain(entry.label), *mentions[entry.pk]]) for entry in match.entries)
            if match.table:
                yield f"`{match.table}` {names}"
            elif match.result:
                yield f"`–` {names} · {match.result.score.kind.label}"

    return _round(round_) | {"matches": _serializers().PublicMatch(matches, many=True).data}, lines


def _mentions(event: Event) -> defaultdict[int, list[str]]:
    """Return, by entry, the Discord mentions of the players who asked for them."""
    ids, by_entry = discord_ids(event.players.values("user")), defaultdict(list)
    for user, entry in event.players.filter(user__in=ids).values_list("user", "entry"):
        by_entry[entry].append(mention(ids[user]))
    return by_entry


def _serializers() -> ModuleType:
    """Import the serializers late: the REST framework is slow to load, and every command loads this module."""
    return import_module("tournaments.api.serializers")


def _round(round_: Round) -> dict[str, Any]:
    return {"round": {"id": round_.pk, "number": round_.number}}


def _heading(event: Event, title: str, path: str) -> str:
    return f"**{plain(event.name)} · {title}**\n<{absolute_url(path)}>"
