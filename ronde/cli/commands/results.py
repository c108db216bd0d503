"""`ronde results check`: the standings that another platform's file or a sheet holds. It needs no site."""

import argparse
from typing import TYPE_CHECKING

from engine.text import Text, plural
from ronde.cli.console import Commands, answer_each, language, print_columns, print_json, say

if TYPE_CHECKING:
    from engine.imported import ImportedStandings

_ONE = Text("{name}: {count} player", "{name} : {count} joueur")
_MANY = Text("{name}: {count} players", "{name} : {count} joueurs")
_HEADINGS = (Text("Rank", "Rang"), Text("Player", "Joueur"), Text.same("Points"))


def register(commands: Commands) -> None:
    parser = commands.add_parser("results", help="read the standings of events played elsewhere")
    check = parser.add_subparsers(metavar="ACTION", required=True).add_parser(
        "check", help="show the standings in a file from EventLink, Melee, Challonge or TopDeck, or in a sheet"
    )
    check.add_argument("--json", action="store_true", help="print one JSON line for each file")
    check.add_argument("files", nargs="+", metavar="FILE")
    check.set_defaults(run=check_results)


def check_results(arguments: argparse.Namespace) -> int:
    from engine.imported import MAX_BYTES, read_standings

    show = _print_json if arguments.json else _print
    return answer_each(
        arguments.files, MAX_BYTES, lambda name, data: show(name, read_standings(data)), as_json=arguments.json
    )


def _print_json(name: str, standings: "ImportedStandings") -> None:
    rows = [{"rank": row.rank, "player": row.player, "points": row.plain_points} for row in standings.rows]
    notes = [{"line": note.line or None, "message": note.text.render(language())} for note in standings.notes]
    print_json({"standings": rows, "notes": notes, "file": name})


def _print(name: str, standings: "ImportedStandings") -> None:
    count = len(standings.rows)
    say(plural(count, _ONE, _MANY).format(name=name, count=count))
    rows = [[str(row.rank), row.player, "–" if row.points is None else str(row.plain_points)] for row in standings.rows]
    print_columns([[heading.render(language()) for heading in _HEADINGS], *rows], left=[1])
    for note in standings.notes:
        say(note.message)
