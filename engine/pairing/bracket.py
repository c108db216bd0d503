"""A bracket: its fixed shape, filled in from the seeds and the matches so far."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from engine.results import Outcome, Played


class Side(StrEnum):
    WINNERS = "winners"
    """All of a single elimination, but for its third-place match."""
    LOSERS = "losers"
    GRAND_FINAL = "grand_final"
    THIRD_PLACE = "third_place"


class Source(NamedTuple):
    """The winner, or the loser, of the slot with this index."""

    slot: int
    loser: bool = False


@dataclass(frozen=True, slots=True)
class Slot:
    """A place for a match. A source that is a plain number is a seed, counted from 1."""

    side: Side
    round: int
    position: int
    sources: tuple[int | Source, ...]
    is_reset: bool = False
    """The second grand final, played only if the first gave the unbeaten entry its first loss."""


@dataclass(frozen=True, slots=True)
class BracketMatch:
    side: Side
    round: int
    """From 1, within the bracket."""
    position: int
    """From 0, top to bottom within its side and round."""
    entries: tuple[str | None, ...]
    """None stands for an entry that is not known yet. One entry alone has a bye; nobody at all means no match."""
    seeds: tuple[int | None, ...]
    winner: str | None = None
    played: Played | None = None


@dataclass(frozen=True, slots=True)
class Bracket:
    matches: tuple[BracketMatch, ...]
    """The whole bracket, round by round."""
    next_matches: tuple[BracketMatch, ...]
    """The round to create now, byes last. Empty while results are missing, and at the end."""
    finished: bool
    placings: tuple[str, ...]
    """Those who went furthest first, then by seed."""
    champion: str | None

    @property
    def next_tables(self) -> list[tuple[str, ...]]:
        return [tuple(entry for entry in match.entries if entry is not None) for match in self.next_matches]


def rounds_of(played: Iterable[Played]) -> list[list[Played]]:
    by_round = defaultdict(list)
    for match in played:
        by_round[match.round].append(match)
    return [by_round[number] for number in sorted(by_round)]


def fill_bracket(
    slots: Sequence[Slot],
    seeds: Sequence[str],
    rounds: list[list[Played]],
    dropped: Collection[str],
    ranking: Sequence[str] = (),
) -> Bracket:
    """`slots` are in round order. Recorded matches prevail over what the shape expects, so corrections are safe."""
    progress = _Progress(slots, seeds, set(dropped), ranking or seeds)
    recorded = deque(rounds)
    upcoming: list[BracketMatch] = []
    waiting = False
    for _, group in groupby(range(len(slots)), lambda index: slots[index].round):
        expected = {index: progress.expect(slots[index]) for index in group}
        placed = _place(recorded[0], expected, progress.dropped) if recorded else {}
        if placed:
            recorded.popleft()
        for index, entries in expected.items():
            progress.settle(index, [] if placed and index not in placed else entries, placed.get(index))
        if not waiting and any(index in progress.undecided for index in expected):
            waiting = True
            upcoming = [] if placed else [progress.matches[index] for index in expected]
    upcoming = sorted((match for match in upcoming if match.entries), key=_table_order)
    placings = progress.placings()
    finals = [match for match in progress.matches if match.side != Side.THIRD_PLACE and match.entries]
    champion = placings[0] if placings and not waiting and (not finals or finals[-1].winner) else None
    return Bracket(tuple(progress.matches), tuple(upcoming), not waiting, placings, champion)


def _table_order(match: BracketMatch) -> tuple[bool, int, int]:
    return len(match.entries) == 1, list(Side).index(match.side), min(seed or 0 for seed in match.seeds)


def _place(matches: list[Played], expected: dict[int, list[str | None]], dropped: set[str]) -> dict[int, Played]:
    """Give each match the slot that expected most of its entries; a substitute's match takes a slot left over."""
    slot_of = {entry: index for index, entries in expected.items() for entry in entries if entry is not None}
    overlaps: defaultdict[tuple[int, int], int] = defaultdict(int)
    for number, match in enumerate(matches):
        for entry in match.entries:
            if entry in slot_of:
                overlaps[number, slot_of[entry]] += 1
    if not overlaps and dropped.issuperset(slot_of) and not any(None in entries for entries in expected.values()):
        return {}
    placed: dict[int, Played] = {}
    left = dict(enumerate(matches))
    for number, index in sorted(overlaps, key=overlaps.__getitem__, reverse=True):
        if number in left and index not in placed:
            placed[index] = left.pop(number)
    free = [index for index, entries in expected.items() if entries and index not in placed]
    return placed | dict(zip(free, left.values(), strict=False))


class _Progress:
    def __init__(self, slots: Sequence[Slot], seeds: Sequence[str], dropped: set[str], ranking: Sequence[str]) -> None:
        self.slots = slots
        self.seeds = seeds
        self.dropped = dropped
        self.seed_of = {entry: seed for seed, entry in enumerate(dict.fromkeys([*ranking, *seeds]), 1)}
        self.matches: list[BracketMatch] = []
        self.undecided: set[int] = set()
        self.sent: dict[Source, list[str | None]] = {}
        self.reach = dict.fromkeys(seeds, (0, 0))
        self.beaten: set[str | None] = set()

    def expect(self, slot: Slot) -> list[str | None]:
        entries: list[str | None] = []
        for source in slot.sources:
            entries += self.sent[source] if isinstance(source, Source) else self.seeds[source - 1 : source]
        if slot.is_reset and (len(entries) < 2 or (None not in entries and not self.beaten.issuperset(entries))):
            return []
        return entries

    def settle(self, index: int, expected: list[str | None], played: Played | None) -> None:
        slot = self.slots[index]
        for entry in played.entries if played else expected:
            if entry is not None:
                self.seed_of.setdefault(entry, len(self.seed_of) + 1)
                if slot.side != Side.THIRD_PLACE:
                    self.reach[entry] = (slot.round, 0)
        present = [entry for entry in expected if entry not in self.dropped]
        entries: list[str | None] = list(played.entries) if played else present
        if not played and len(entries) > 2:
            entries.sort(key=lambda entry: self.seed_of.get(entry or "", len(self.seed_of) + 1))
        winner = self._send_on(index, entries, played)
        if winner is not None:
            self.reach[winner] = (self.reach.get(winner, (0, 0))[0], 1 if slot.side == Side.THIRD_PLACE else 2)
        seeds = tuple(None if entry is None else self.seed_of[entry] for entry in entries)
        self.matches.append(BracketMatch(slot.side, slot.round, slot.position, tuple(entries), seeds, winner, played))

    def placings(self) -> tuple[str, ...]:
        by_seed = sorted(self.reach, key=self.seed_of.__getitem__)
        return tuple(sorted(by_seed, key=self.reach.__getitem__, reverse=True))

    def _send_on(self, index: int, entries: list[str | None], played: Played | None) -> str | None:
        if not (played and played.outcomes):
            if entries:
                self.undecided.add(index)
            self.sent[Source(index)] = entries if len(entries) < 2 else [None]
            self.sent[Source(index, loser=True)] = [] if len(entries) < 2 else [None]
            return None
        # A draw goes to the better seed. When every seat loses, nobody goes on.
        standing = (
            entry for entry, outcome in zip(played.entries, played.outcomes, strict=True) if outcome != Outcome.LOSS
        )
        winner = min(standing, key=self.seed_of.__getitem__, default=None)
        losers = [entry for entry in entries if entry != winner]
        self.beaten.update(losers)
        self.sent[Source(index)] = [] if winner is None else [winner]
        self.sent[Source(index, loser=True)] = [] if winner is None else losers[:1]
        return winner
