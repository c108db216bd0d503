"""Everything that decides a round apart from the results and the seed, as a value that can be stored and published."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from engine.pairing.bracket import Bracket
from engine.pairing.draft import pair_draft, playoff_order
from engine.pairing.elimination import double_elimination, single_elimination
from engine.pairing.pods import pair_pods
from engine.pairing.round_robin import pair_round_robin
from engine.pairing.swiss import pair_swiss
from engine.results import Played
from engine.standings import Scoring

System = Literal["swiss", "draft", "round_robin", "single_elimination", "double_elimination"]


@dataclass(frozen=True)
class Draw:
    system: System
    entries: Sequence[str]
    """Those still in."""
    scoring: Scoring
    rounds: Sequence[int]
    """The earlier rounds that count."""
    awarded_byes: Sequence[str] = ()
    ranking: Sequence[str] | None = None
    clubs: Mapping[str, str] | None = None
    pods: Sequence[Sequence[str]] = ()
    seeds: Sequence[str] = ()
    """Everyone who started a bracket or a round robin."""
    third_place: bool = False
    adjustments: Mapping[str, int] | None = None
    """Points that staff gave or took, by entry."""

    def tables(self, played: Iterable[Played], seed: int) -> list[tuple[str, ...]]:
        """Pair the round. `played` holds the matches of `rounds`."""
        if self.system == "swiss":
            pair = pair_swiss if self.scoring.pod_size == 2 else pair_pods
            byes, ranking, clubs = self.awarded_byes, self.ranking, self.clubs
            return pair(
                self.entries,
                played,
                self.scoring,
                seed,
                awarded_byes=byes,
                ranking=ranking,
                clubs=clubs,
                adjustments=self.adjustments,
            )
        if self.system == "draft":
            return pair_draft(
                self.pods,
                self.entries,
                played,
                self.scoring,
                seed,
                awarded_byes=self.awarded_byes,
                adjustments=self.adjustments,
            )
        if self.system == "round_robin":
            return self._round_robin()
        return self.bracket(played).next_tables

    def bracket(self, played: Iterable[Played]) -> Bracket:
        dropped = set(self.seeds).difference(self.entries)
        if self.system == "double_elimination":
            return double_elimination(self.seeds, played, dropped=dropped)
        size = self.scoring.pod_size
        by_seat = playoff_order(self.pods[0]) if len(self.pods) == 1 and size == 2 else None
        return single_elimination(
            by_seat or self.seeds,
            played,
            dropped=dropped,
            third_place=self.third_place,
            pod_size=size,
            ranking=self.seeds,
        )

    def to_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)} | {"scoring": self.scoring.to_json()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Draw":
        settings: dict[str, Any] = {field.name: data[field.name] for field in fields(cls) if field.name in data}
        settings["scoring"] = Scoring.from_json(data["scoring"])
        return cls(**settings)

    def _round_robin(self) -> list[tuple[str, ...]]:
        """The first latecomer takes the bye's place, if there is one. Any others can only meet each other."""
        started = set(self.seeds)
        late = [entry for entry in self.entries if entry not in started]
        room, number = len(started) % 2, len(self.rounds) + 1
        tables = pair_round_robin([*self.seeds, *late[:room]], number, dropped=started.difference(self.entries))
        return sorted(tables + pair_round_robin(late[room:], number), key=lambda table: len(table) == 1)
