"""`ronde deck check`: judge decklists."""

import argparse
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.folding import as_key
from engine.text import Text
from ronde.cli.console import (
    ALL_WELL,
    IN_FILE,
    NOT_LEGAL,
    UNUSABLE,
    Commands,
    complain,
    file_error,
    language,
    print_json,
)

if TYPE_CHECKING:
    from engine.decks.verdict import Verdict
    from engine.games import Game

_STATUSES = {
    "legal": Text("legal", "légal"),
    "illegal": Text("illegal", "illégal"),
    "unverified": Text("unverified", "à vérifier"),
    "unreadable": Text("unreadable", "illisible"),
}
_LINE = Text("line {line}: ", "ligne {line} : ")


def register(commands: Commands) -> None:
    actions = commands.add_parser("deck", help="check decklists").add_subparsers(required=True)
    parser = actions.add_parser("check", help="say whether decklists are legal, and why not")
    parser.add_argument("--game", required=True, type=as_key)
    parser.add_argument("--format", required=True, type=as_key)
    parser.add_argument("--date", type=_day, metavar="YYYY-MM-DD", help="whose bans and sets apply (default: today)")
    parser.add_argument("--pool", type=Path, metavar="FILE", help="the sealed or draft pool that the lists come from")
    parser.add_argument("--json", action="store_true", help="print one line of JSON a file")
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.set_defaults(run=run)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2026-05-08") from None


def run(arguments: argparse.Namespace) -> int:
    from engine.games import get_game
    from ronde.startup import start_django

    game = get_game(arguments.game)
    format_key = _format_key(game, arguments.format)
    day = arguments.date or datetime.now().astimezone().date()
    start_django()
    from decklists.queries.catalogues import catalogue_of
    from decklists.queries.formats import rules_of
    from engine.decks.problems import Status
    from engine.decks.verdict import judge, read_pool, unreadable

    rules, catalogue = rules_of(game, format_key), catalogue_of(game)
    pool = read_pool(game.decks, _read(arguments.pool), catalogue) if arguments.pool else None
    if pool and pool.status is Status.UNREADABLE:
        raise InputError(IN_FILE.format(name=arguments.pool, cause=pool.problems[0].message))
    exit_status = ALL_WELL
    for name in arguments.files:
        try:
            verdict = judge(game.decks, _read(Path(name)), rules, catalogue, day, pool.deck if pool else None)
        except OSError as error:
            # The file still gets its line of output, so that lines match files.
            complain(file_error(error))
            verdict = unreadable(file_error(error))
            exit_status = UNUSABLE
        if verdict.status is not Status.LEGAL:
            exit_status = max(exit_status, NOT_LEGAL)
        if arguments.json:
            print_json({"file": name, **verdict.to_json(language())})
        else:
            _print(game, name, verdict)
    return exit_status


def _format_key(game: "Game", typed: str) -> str:
    """A format's printed name does as well as its key."""
    named = (one.key for one in game.formats if typed in (one.key, as_key(one.name.en), as_key(one.name.fr)))
    return game.format(next(named, typed)).key


def _read(path: Path) -> bytes:
    """Read up to one byte more than the limit, which is enough for the verdict to refuse the file."""
    from engine.decks.verdict import MAX_BYTES

    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _print(game: "Game", name: str, verdict: "Verdict") -> None:
    sizes = ((section.label.render(language()), verdict.deck.size(section.key)) for section in game.decks.sections)
    held = ", ".join(f"{label} {size}" for label, size in sizes if size)
    print(
        IN_FILE.format(name=name, cause=_STATUSES[verdict.status]).render(language()) + (f" ({held})" if held else "")
    )
    for problem in verdict.problems:
        line = _LINE.format(line=problem.line).render(language()) if problem.line else ""
        rule = f" [{', '.join(filter(None, (problem.rule, problem.edition)))}]" if problem.rule else ""
        print(f"  {line}{problem.message.render(language())}{rule}")
