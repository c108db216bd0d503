"""Coverage, the decks of a check, and what the sideboard rule says of a deck found in mid-match."""

import math
from dataclasses import dataclass

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from decklists.models import Decklist
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import check_presentation
from decklists.queries.lists import list_of
from decklists.queries.staff import Readiness, with_lists
from engine.decks.deck import DeckLine
from engine.decks.problems import Problem
from engine.decks.rules import EarlierGame, Presentation
from engine.penalties.deck_check import deck_as_found
from judging.models import DeckCheck
from judging.queries.penalties import effects_of
from tournaments.models import Event, Player, Round
from tournaments.queries.stages import current_stage

MOST_IN_DOUBT = 10


@dataclass(frozen=True)
class Coverage:
    checked: int
    decks: int
    aim_percent: int

    @property
    def aim(self) -> int:
        return math.ceil(self.decks * self.aim_percent / 100)

    @property
    def percent(self) -> int:
        return 100 * self.checked // self.decks if self.decks else 0


def coverage_of(event: Event) -> Coverage:
    """A deck that was checked twice counts once."""
    checked = event.deck_checks.exclude(finished_at=None).order_by().values("player").distinct().count()
    decks = event.players.filter(entry__in=event.entries.taking_part()).count()
    return Coverage(checked, decks, event.game.penalties.deck_check_percent)


def decks_in_doubt(round_: Round) -> list[Player]:
    """List unchecked players whose list is not legal, or is missing though required, with `readiness` and `table`."""
    owed = [Readiness.MISSING] if round_.event.lists == Event.Lists.REQUIRED else []
    playing = round_.seats.filter(match__in=round_.matches.outstanding())
    doubtful = with_lists(round_.stage).filter(readiness__in=[Readiness.ILLEGAL, Readiness.UNVERIFIED, *owed])
    unchecked = doubtful.filter(entry__in=playing.values("entry"), deck_checks=None).select_related("entry")
    table = round_.seats.filter(entry=OuterRef("entry")).values("match__table")[:1]
    return list(unchecked.annotate(table=Subquery(table))[:MOST_IN_DOUBT])


def taken_together(check: DeckCheck) -> QuerySet[DeckCheck]:
    return DeckCheck.objects.filter(event=check.event_id, match=check.match_id, started_at=check.started_at)


def minutes_owed(check: DeckCheck) -> int:
    """The check's duration and time to shuffle (MTR 2.6), less what the table's other decks already earned."""
    spent = math.ceil((timezone.now() - check.started_at).total_seconds() / 60)
    return max(0, spent + minutes_on_top(check))


def minutes_on_top(check: DeckCheck) -> int:
    """Return what `minutes_owed` adds to a check's duration. It may be negative."""
    granted = sum(other.extension_minutes for other in taken_together(check))
    return check.event.game.penalties.deck_check_extra_minutes - granted


def checked_list(check: DeckCheck) -> Decklist | None:
    if check.match:
        return list_of(check.player, check.match.round.stage, check.match.round.number)
    return list_of(check.player, current_stage(check.event))


def line_id(line: DeckLine) -> str:
    return f"{line.section}:{line.name}"


def judge_differences(check: DeckCheck, decklist: Decklist, game: int, added: str, missing: str) -> list[Problem]:
    """Check the deck that a judge found.

    `added` and `missing` are lists of cards, as typed. No problem means that the deck may be played in `game`.
    """
    (extra, doubts), (absent, more_doubts) = (_read(decklist.event, text) for text in (added, missing))
    deck = deck_as_found(decklist.deck, extra, absent)
    effects = effects_of(check.match, check.player.position) if check.match else None
    skipped = sum(effects.awarded) if effects and not effects.may_sideboard else 0
    earlier = tuple(EarlierGame(played=number >= skipped) for number in range(game - 1))
    listed = {line.name for line in decklist.deck.lines}
    unknown = [problem for problem in (*doubts, *more_doubts) if problem.card not in listed]
    return [*check_presentation(decklist, Presentation(deck, game, earlier)), *unknown]


def _read(event: Event, text: str) -> tuple[list[DeckLine], list[Problem]]:
    decks = event.game.decks
    lines = [line if line[0].isdigit() else f"1 {line}" for line in map(str.strip, text.splitlines()) if line]
    if not lines:
        return [], []
    return decks.resolve(decks.read("\n".join(lines)), catalogue_of(event.game, event.organisation_id))
