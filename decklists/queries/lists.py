"""An event's lists, and what was played among those that a viewer may see."""

from dataclasses import dataclass
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Exists, IntegerField, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import User
from decklists.models import Decklist
from engine.errors import InputError
from engine.folding import fold
from engine.games import Build, Game
from tournaments.models import Event, Player, Round, Stage

REUSABLE = 10
SHOWN = 12
_KEPT_SECONDS = 3600
LAST_ROUND = 30_000
AFTER_EVERY_ROUND = LAST_ROUND + 1


def list_stages(event: Event) -> list[Stage]:
    """The stages that take a list: the first of each format, and a later limited one once it is open."""
    stages: list[Stage] = []
    for stage in event.stages.all():
        is_first = all(stage.format_key != earlier.format_key for earlier in stages)
        if is_first or (stage.is_open and is_limited(stage)):
            stages.append(stage)
    return stages


def stage_in_play(stages: list[Stage]) -> Stage:
    """Return the stage of `list_stages` that is being played."""
    return next((stage for stage in reversed(stages) if stage.is_open), stages[0])


def is_limited(stage: Stage) -> bool:
    return stage.format.build is not Build.CONSTRUCTED


def from_stage(stage: Stage) -> int:
    """The `Decklist.from_stage` of a list submitted for this stage."""
    if is_limited(stage) and stage.event.stages.filter(format_key=stage.format_key, number__lt=stage.number).exists():
        return stage.number
    return 1


def lists_of_every_round(stage: Stage) -> QuerySet[Decklist]:
    """The current lists that serve this stage, with `until_round`, the first round that one no longer serves."""
    usable = Decklist.objects.filter(
        event_id=stage.event_id, format_key=stage.format_key, from_stage__lte=stage.number, is_current=True
    )
    own = usable.filter(player=OuterRef("player"))
    later = own.filter(from_stage=OuterRef("from_stage"), from_round__gt=OuterRef("from_round")).order_by("from_round")
    until = Coalesce(Subquery(later.values("from_round")[:1]), AFTER_EVERY_ROUND, output_field=IntegerField())
    return usable.exclude(Exists(own.filter(from_stage__gt=OuterRef("from_stage")))).alias(until_round=until)


def lists_in(stage: Stage, round_number: int | None = None) -> QuerySet[Decklist]:
    """The lists that a round of this stage is played with, one a player. It shows hidden ones: see `visible_lists`.

    By default the round is the last one published in the stage's format. Before there is one, the latest lists count.
    """
    played = Round.objects.published().filter(
        event=stage.event_id, stage__format_key=stage.format_key, stage__number__gte=stage.number
    )
    last = Subquery(played.order_by("-number").values("number")[:1])
    number = round_number or Coalesce(last, LAST_ROUND, output_field=IntegerField())
    return lists_of_every_round(stage).filter(Q(from_round__lte=number), Q(until_round__gt=number))


def list_of(player: Player, stage: Stage, round_number: int | None = None) -> Decklist | None:
    return lists_in(stage, round_number).filter(player=player).first()


def versions_of(decklist: Decklist) -> QuerySet[Decklist]:
    """Return the versions of a list, oldest first."""
    return rounds_of(decklist).filter(from_round=decklist.from_round)


def rounds_of(decklist: Decklist) -> QuerySet[Decklist]:
    """Return every version of what a player registered for each round of this list's format."""
    return Decklist.objects.filter(
        player_id=decklist.player_id, format_key=decklist.format_key, from_stage=decklist.from_stage
    )


def editable_text(decklist: Decklist) -> str:
    """Return a list's text for the editor. A deck code becomes one card a line."""
    if decklist.is_text:
        return decklist.text
    decks = decklist.event.game.decks
    try:
        return decklist.text if decks.read(decklist.text).lines else decks.exports[0].write(decklist.deck)
    except InputError:
        return decklist.text


def answers_for(user: User, player: Player) -> bool:
    """Whether a player may edit this list: their own, or that of a teammate who has no account."""
    if player.user_id is not None:
        return player.user_id == user.pk
    return Player.objects.filter(entry_id=player.entry_id, user=user).exists()


def is_locked(stage: Stage) -> bool:
    """Whether only staff may still enter this stage's lists."""
    event = stage.event
    if event.is_over:
        return True
    if event.lists_each_round and event.has_started:
        # A change then counts from a later round: see `open_round`.
        return False
    if stage.number > 1 and is_limited(stage):
        # Its cards are opened during the event.
        return event.rounds.published().filter(stage__number__gte=stage.number).exists()
    return event.has_started or (event.list_deadline is not None and event.list_deadline <= timezone.now())


def earlier_lists(user: User, event: Event) -> list[Decklist]:
    """Return what this person registered elsewhere for the same game, latest first."""
    own = Decklist.objects.filter(player__user=user, event__game_key=event.game_key, is_current=True)
    own = own.filter(event__game_name__iexact=event.game_name)
    elsewhere = own.exclude(event=event, format_key__in=event.stages.values("format_key"))
    return list(elsewhere.select_related("event").defer("cards").order_by("-submitted_at")[:REUSABLE])


class Share(NamedTuple):
    name: str
    lists: int
    percent: int


@dataclass(frozen=True)
class Played:
    total: int
    archetypes: list[Share]
    cards: list[Share]


@dataclass(slots=True)
class _Tally:
    """How many lists hold a card or an archetype. Being cached, it points to the name in a list, and holds none."""

    decklist: int
    line: int = 0
    lists: int = 0


def what_was_played(game: Game, lists: QuerySet[Decklist]) -> Played | None:
    """Count the cards that were played.

    None when the publisher forbids play rates, or when there is nothing to compare.
    """
    if not game.allows_play_rates:
        return None
    # Versions never change, so the same rows always give the same chart.
    mark = lists.aggregate(total=Count("pk"), keys=Sum("pk"), latest=Max("submitted_at"))
    if mark["total"] < 2:
        return None
    key = f"most-played:{mark['total']}:{mark['keys']}:{mark['latest'].timestamp()}"
    archetypes, cards = cache.get_or_set(key, lambda: _count(lists), _KEPT_SECONDS) or ([], [])
    sources = lists.filter(pk__in=[tally.decklist for tally in (*archetypes, *cards)])
    found = {pk: (archetype, deck["lines"]) for pk, archetype, deck in sources.values_list("pk", "archetype", "cards")}

    def share(name: str, tally: _Tally) -> Share:
        return Share(name, tally.lists, round(100 * tally.lists / mark["total"]))

    return Played(
        mark["total"],
        [share(found[each.decklist][0], each) for each in archetypes if each.decklist in found],
        [share(found[each.decklist][1][each.line]["name"], each) for each in cards if each.decklist in found],
    )


def _count(lists: QuerySet[Decklist]) -> tuple[list[_Tally], list[_Tally]]:
    archetypes: dict[str, _Tally] = {}
    cards: dict[str, _Tally] = {}
    for pk, archetype, deck in lists.values_list("pk", "archetype", "cards").iterator(200):
        if archetype:
            archetypes.setdefault(fold(archetype), _Tally(pk)).lists += 1
        # Cards without a cost, such as lands and runes, would fill the chart and say nothing.
        lines = {line["name"]: number for number, line in enumerate(deck["lines"]) if _has_cost(line["card"] or {})}
        for name, number in lines.items():
            cards.setdefault(name, _Tally(pk, number)).lists += 1
    return _most_played(archetypes), _most_played(cards)


def _has_cost(card: dict[str, object]) -> bool:
    return bool(card.get("cost") or card.get("cost_text"))


def _most_played(tallies: dict[str, _Tally]) -> list[_Tally]:
    return [tallies[name] for name in sorted(tallies, key=lambda name: (-tallies[name].lists, name))[:SHOWN]]
