"""The feature match, as staff and the stream see it."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser

from engine.results import Outcome
from tournaments.clock import Clock, clock_of
from tournaments.models import Entry, Event, LogEntry, Match, Player, Result, Seat, Weekend
from tournaments.queries.stages import current_round
from weekends.queries.schedule import events_shown


@dataclass(frozen=True)
class Side:
    entry: Entry
    players: list[Player]
    wins: int
    losses: int
    draws: int
    """These three are the matches of earlier rounds. A bye is a win."""
    games: int

    @property
    def record(self) -> str:
        return "–".join(map(str, (self.wins, self.losses, self.draws) if self.draws else (self.wins, self.losses)))


@dataclass(frozen=True)
class Feature:
    match: Match
    sides: list[Side]
    is_over: bool

    @property
    def is_agreed(self) -> bool:
        return all(player.stream_agreed_at for side in self.sides for player in side.players)

    @property
    def clock(self) -> Clock | None:
        return None if self.is_over else clock_of(self.match.round, self.match.extension)


def feature_of(event: Event) -> Feature | None:
    """For staff. A match of an earlier round is no longer featured."""
    round_ = current_round(event)
    match = round_.matches.filter(is_featured=True).with_details().first() if round_ else None
    if match is None:
        return None
    entries, result, outcomes = match.entries, match.result, _outcomes_before(match)
    games = result.wins if result else match.featured_wins
    players = list(event.players.filter(entry__in=entries))
    sides = []
    for entry, won in zip(entries, games if len(games) == len(entries) else [0] * len(entries), strict=True):
        own, past = [player for player in players if player.entry_id == entry.pk], outcomes[entry.pk]
        sides.append(
            Side(entry, own, past[Outcome.WIN] + past[Outcome.BYE], past[Outcome.LOSS], past[Outcome.DRAW], won)
        )
    return Feature(match, sides, result is not None)


def shown_feature(event: Event) -> Feature | None:
    """For the public: nothing, unless every player at the table agrees."""
    feature = feature_of(event)
    return feature if feature and feature.is_agreed else None


def streamed_event(weekend: Weekend) -> Event | None:
    """Return the event, among those of the public schedule, in which a feature match was last chosen."""
    choices = LogEntry.objects.filter(event__in=events_shown(weekend, AnonymousUser()), change="stream.match_chosen")
    last = choices.select_related("event").first()
    return last.event if last else None


def weekend_feature(weekend: Weekend) -> Feature | None:
    event = streamed_event(weekend)
    return shown_feature(event) if event else None


def _outcomes_before(match: Match) -> defaultdict[int, Counter[str]]:
    rounds = match.round.event.rounds.published().filter(number__lt=match.round.number)
    seats = Seat.objects.filter(round__in=rounds, entry__in=match.entries)
    results = dict(
        Result.objects.filter(match__in=seats.values("match"), is_current=True).values_list("match", "outcomes")
    )
    outcomes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for entry, played, position in seats.values_list("entry", "match", "position"):
        if played in results:
            outcomes[entry][results[played][position]] += 1
    return outcomes
