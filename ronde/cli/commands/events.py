"""The commands that read files and need no site: `ronde standings`, `ronde pair` and `ronde roster check`."""

import argparse
import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.text import Text, plural
from ronde.cli.console import Commands, answer_each, complain, language, print_columns, print_json, say

if TYPE_CHECKING:
    from engine.files.public_file import EventFile
    from engine.roster import Roster
    from engine.standings import Standing

_ALWAYS_GIVEN = ("omw", "gw", "ogw")
_HEADINGS = (Text("Rank", "Rang"), Text("Player", "Joueur"), Text.same("Points"), Text("W-L-D", "V-D-N"))
_NOBODY = Text(
    "Every player has dropped: nobody is left to pair.", "Tous les joueurs ont abandonné : personne à apparier."
)
_TITLE = Text("Round {round} (seed {seed})", "Ronde {round} (graine {seed})")
_REMATCH = Text(
    "{file}: {first} and {second} already met in round {round}.",
    "{file} : {first} et {second} se sont déjà rencontrés à la ronde {round}.",
)
_ONE_PLAYER = Text("{name}: {count} player", "{name} : {count} joueur")
_PLAYERS = Text("{name}: {count} players", "{name} : {count} joueurs")


def register(commands: Commands) -> None:
    _register_standings(commands)
    _register_pair(commands)
    _register_roster(commands)


def _add_event_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", help="scoring: standard or mtr; for pods, addendum or topdeck")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each file")
    parser.add_argument("files", nargs="+", metavar="EVENT.json")


def _answer_each_event(arguments: argparse.Namespace, answer: Callable[[str, "EventFile"], None]) -> int:
    from engine.files.public_file import MAX_BYTES, read_event

    def read_and_answer(name: str, data: bytes) -> None:
        event = read_event(data, preset=arguments.preset)
        if len(arguments.files) > 1 and not arguments.json:
            print(f"== {name}")
        answer(name, event)

    return answer_each(arguments.files, MAX_BYTES, read_and_answer, as_json=arguments.json)


def _register_standings(commands: Commands) -> None:
    parser = commands.add_parser("standings", help="rank the players of an event file")
    parser.add_argument("--floor", help="least percentage that counts, such as 1/3 (the default for duels) or 0.33")
    parser.add_argument("--unfloored-gw", action="store_true", help="do not floor a player's own game-win percentage")
    _add_event_arguments(parser)
    parser.set_defaults(run=rank_players)


def rank_players(arguments: argparse.Namespace) -> int:
    from engine.standings import compute_standings
    from engine.standings.scoring import parse_floor

    floor = None if arguments.floor is None else parse_floor(arguments.floor)

    def answer(name: str, event: "EventFile") -> None:
        own = event.scoring.tiebreakers
        scoring = replace(
            event.scoring,
            floor=event.scoring.floor if floor is None else floor,
            floor_own_gw=event.scoring.floor_own_gw and not arguments.unfloored_gw,
            tiebreakers=tuple(dict.fromkeys(own + _ALWAYS_GIVEN)),
        )
        standings = compute_standings(
            event.players, event.played, scoring, excluded=event.disqualified, adjustments=event.adjustments
        )
        if arguments.json:
            print_json({"standings": [_standing_to_json(row) for row in standings], "file": name})
        else:
            _print_standings(standings, own)

    return _answer_each_event(arguments, answer)


def _standing_to_json(row: "Standing") -> dict[str, object]:
    tiebreakers = {key: round(float(value), 9) for key, value in row.tiebreakers.items()}
    record = {"wins": row.wins, "losses": row.losses, "draws": row.draws}
    return {"rank": row.rank, "player": row.entry, "points": row.points, **tiebreakers, **record}


def _print_standings(standings: list["Standing"], keys: tuple[str, ...]) -> None:
    from engine.standings import TIEBREAKERS

    shown = [TIEBREAKERS[key] for key in keys]
    rows = [[heading.render(language()) for heading in (*_HEADINGS, *(column.short for column in shown))]]
    for row in standings:
        values = (column.show(row.tiebreakers[column.key]).render(language()) for column in shown)
        rows.append([str(row.rank), row.entry, str(row.points), f"{row.wins}-{row.losses}-{row.draws}", *values])
    print_columns(rows, left=[1])


def _register_pair(commands: Commands) -> None:
    parser = commands.add_parser("pair", help="pair the next round of an event file")
    parser.add_argument("--seed", type=int, help="the same seed gives the same round; drawn at random by default")
    parser.add_argument("--power", action="store_true", help="pair neighbours in the standings, for a last round")
    _add_event_arguments(parser)
    parser.set_defaults(run=pair_round)


def pair_round(arguments: argparse.Namespace) -> int:
    from engine.pairing.history import find_flaws

    seed = secrets.randbits(48) if arguments.seed is None else arguments.seed

    def answer(name: str, event: "EventFile") -> None:
        tables = _pair(event, seed, power=arguments.power)
        rematches = [flaw for flaw in find_flaws(tables, event.played) if flaw.kind == "rematch"]
        number = event.rounds + 1
        if arguments.json:
            matches = [_table_to_json(table, event.scoring.pod_size) for table in tables]
            repeated = [flaw.entries for flaw in rematches]
            print_json({"round": number, "seed": seed, "matches": matches, "rematches": repeated, "file": name})
            return
        say(_TITLE.format(round=number, seed=seed))
        rows = [[str(at) if len(table) > 1 else "bye", " – ".join(table)] for at, table in enumerate(tables, 1)]
        print_columns(rows, left=[1])
        for flaw in rematches:
            complain(_REMATCH.format(file=name, first=flaw.entries[0], second=flaw.entries[1], round=flaw.round))

    return _answer_each_event(arguments, answer)


def _pair(event: "EventFile", seed: int, *, power: bool) -> list[tuple[str, ...]]:
    from engine.pairing import pair_pods, pair_swiss
    from engine.standings import compute_standings

    if not event.active:
        raise InputError(_NOBODY)
    adjusted = event.adjustments
    standings = compute_standings(event.active, event.played, event.scoring, adjustments=adjusted) if power else []
    ranking = [row.entry for row in standings] or None
    pair = pair_swiss if event.scoring.pod_size == 2 else pair_pods
    return pair(event.active, event.played, event.scoring, seed, ranking=ranking, adjustments=adjusted)


def _table_to_json(table: tuple[str, ...], pod_size: int) -> dict[str, object]:
    return {"pod": table} if pod_size > 2 else {"a": table[0], "b": table[1] if len(table) > 1 else None}


def _register_roster(commands: Commands) -> None:
    parser = commands.add_parser("roster", help="read lists of players")
    check = parser.add_subparsers(metavar="ACTION", required=True).add_parser(
        "check", help="show the players that a CSV, xlsx or text file holds"
    )
    check.add_argument("--json", action="store_true", help="print one JSON line for each file")
    check.add_argument("files", nargs="+", metavar="FILE")
    check.set_defaults(run=check_roster)


def check_roster(arguments: argparse.Namespace) -> int:
    from engine.roster import MAX_BYTES, read_roster

    show = _print_roster_json if arguments.json else _print_roster
    return answer_each(
        arguments.files, MAX_BYTES, lambda name, data: show(name, read_roster(data)), as_json=arguments.json
    )


def _print_roster_json(name: str, roster: "Roster") -> None:
    players = [{"name": player.name, "email": player.email} for player in roster.players]
    notes = [{"line": note.line or None, "message": note.text.render(language())} for note in roster.notes]
    print_json({"players": players, "notes": notes, "file": name})


def _print_roster(name: str, roster: "Roster") -> None:
    count = len(roster.players)
    say(plural(count, _ONE_PLAYER, _PLAYERS).format(name=name, count=count))
    rows = [[str(at), one.name, one.email, one.team, one.club] for at, one in enumerate(roster.players, 1)]
    print_columns(rows, left=[1, 2, 3, 4])
    for note in roster.notes:
        say(note.message)
