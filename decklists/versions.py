"""Storing verdicts. The caller holds the event's lock."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import User
from decklists.models import Decklist
from decklists.queries.formats import Checker
from engine.decks.deck import MAIN, Deck
from engine.decks.problems import Problem, status_of
from engine.decks.rules import DeckRules
from engine.decks.verdict import Verdict
from tournaments.models import Player
from web.text import one_line, storable

_MOST_LEADERS = 2


def current_lists(checker: Checker) -> QuerySet[Decklist]:
    return lists_of_any_round(checker).filter(from_round=checker.from_round)


def lists_of_any_round(checker: Checker) -> QuerySet[Decklist]:
    return checker.event.decklists.filter(format_key=checker.format_key, from_stage=checker.from_stage, is_current=True)


def current_version(checker: Checker, player: Player) -> int:
    """0 when the player has no list yet."""
    return current_lists(checker).filter(player=player).values_list("version", flat=True).first() or 0


def team_lists(checker: Checker, player: Player) -> QuerySet[Decklist]:
    # By the players' keys: given a join, SQLite reads every list of the event.
    team = [player.pk] if checker.event.team_size == 1 else list(player.entry.players.values_list("pk", flat=True))
    lists = lists_of_any_round(checker).filter(player__in=team, from_round__lte=checker.from_round)
    return lists.exclude(Exists(lists.filter(player=OuterRef("player"), from_round__gt=OuterRef("from_round"))))


def add_version(
    checker: Checker, player: Player, verdict: Verdict, actor: User | None, origin: str, name: str, reason: str = ""
) -> Decklist:
    version = current_version(checker, player)
    current_lists(checker).filter(player=player).update(is_current=False)
    name = one_line(name)[:100]
    return Decklist.objects.create(
        event=checker.event,
        player=player,
        format_key=checker.format_key,
        from_stage=checker.from_stage,
        from_round=checker.from_round,
        version=version + 1,
        text=storable(verdict.text),
        cards=storable(verdict.deck.to_json()),
        name=name,
        archetype=one_line(_leaders(checker.decks, verdict.deck) or name)[:200],
        status=verdict.status.value,
        own_problems=stored(verdict.problems),
        submitted_by=actor,
        origin=origin,
        reason=one_line(reason)[:500],
    )


def settle_team(checker: Checker, player: Player) -> None:
    """Give each list of a team the problems that they have together."""
    if checker.event.team_size == 1 or not checker.decks.checks_lists:
        return
    lists = list(team_lists(checker, player))
    problems = stored(checker.check_team([decklist.deck for decklist in lists], player.pk))
    for decklist in lists:
        if decklist.from_round < checker.from_round and decklist.team_problems != problems:
            # A copy takes the new verdict, so that the earlier rounds keep theirs.
            decklist.pk, decklist.from_round, decklist.version = None, checker.from_round, 1
            decklist.save(force_insert=True)
        decklist.team_problems = problems
        save_verdict(decklist)


def save_verdict(decklist: Decklist) -> None:
    decklist.status = status_of(decklist.problems).value
    decklist.save(update_fields=["status", "own_problems", "team_problems"])


def stored(problems: Iterable[Problem]) -> Any:
    return storable([problem.to_json() for problem in problems])


def _leaders(decks: DeckRules, deck: Deck) -> str:
    """Name a deck's commander, legend or hero, which a game keeps in its first section."""
    first = decks.sections[0].key
    return " + ".join(sorted(deck.counts(first))) if first != MAIN and deck.size(first) <= _MOST_LEADERS else ""
