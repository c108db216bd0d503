"""A person's lists stay with their results, without a title. Their saved decks and plans go with the account."""

from functools import reduce
from operator import or_
from typing import Any

from django.db.models import F, Q

from accounts.models import User
from decklists.models import Decklist, Pool
from decklists.queries.catalogues import catalogue_of
from tournaments.personal_data import Renaming
from tournaments.queries.history import players_of

HANDLED = frozenset({"decklists.SideboardPlan.author", "decklists.SavedDeck.owner"})


def export(user: User) -> dict[str, Any]:
    fields = ("event__name", "format_key", "text", "submitted_at")
    players = players_of(user)
    return {
        "decklists": list(Decklist.objects.filter(player__in=players).values(*fields, "version", "name", "status")),
        "pools": list(Pool.objects.filter(player__in=players).values(*fields)),
        "saved_decks": list(user.saved_decks.values("game_key", "format_key", "name", "text", "updated_at")),
        "sideboard_plans": list(user.sideboard_plans.values("player__event__name", "name", "moves", "notes")),
    }


def card_names(renaming: Renaming) -> set[str]:
    """Cards whose names hold one of the person's: in the catalogue, in the event's lists, or accepted by its staff."""
    event = renaming.event
    catalogue = catalogue_of(event.game, event.organisation_id)
    names = {card for name in renaming.names for card in catalogue.names_holding(name)}
    names.update(event.accepted_cards.values_list("name", flat=True))
    mentions = reduce(or_, (Q(text__icontains=name) for name in renaming.names), Q(pk__in=[]))
    for rows in (event.decklists, event.pools):
        names.update(line.name for row in rows.filter(mentions).only("event", "cards") for line in row.deck.lines)
    return names


def erase_in_event(renaming: Renaming) -> None:
    event = renaming.event
    renaming.replace_in(event.decklists.exclude(reason=""), "reason")
    renaming.replace_in(event.accepted_cards.all(), "reason")
    if renaming.player is None:
        return
    lists = event.decklists.filter(player=renaming.player)
    lists.filter(archetype=F("name")).update(archetype="")
    lists.update(name="")
    for rows in (lists, event.pools.filter(player=renaming.player)):
        for row in rows:
            rows.filter(pk=row.pk).update(text=_without_name(row, renaming), cards=row.cards | {"title": ""})
    team = event.decklists.filter(player__entry=renaming.player.entry_id)
    renaming.replace_in(team.filter(archetype=F("name")), "archetype")
    renaming.replace_in(team, "name")


def _without_name(row: Decklist | Pool, renaming: Renaming) -> str:
    """The text with the name replaced in its title and comments. A line that is a known card stays, however spelt."""
    cards = {line.line for line in row.deck.lines if line.card}
    lines = enumerate(row.text.split("\n"), 1)
    return "\n".join(text if number in cards else renaming.replace(text) for number, text in lines)
