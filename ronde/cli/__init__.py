"""The `ronde` command."""

import argparse
import io
import sys
from collections.abc import Sequence

from engine.errors import InputError
from ronde.cli.commands import accounts, backup, cards, deck, events, play, results, rules, serve
from ronde.cli.console import UNUSABLE, complain, file_error

INTERRUPTED = 130


class _ShowVersion(argparse.Action):
    """Print the version. It is read only when asked for, since reading a package's metadata is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"ronde {version('ronde')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ronde", description="Run trading card game tournaments.")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (accounts, backup, cards, deck, events, play, results, rules, serve):
        command.register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Windows would otherwise write pipes in a code page that lacks most players' names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    try:
        return int(arguments.run(arguments))
    except InputError as error:
        complain(error.text)
    except BrokenPipeError:
        return 0
    except OSError as error:
        complain(file_error(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        # Imported late: most commands never load Django.
        from django.db import OperationalError

        from ronde.startup import database_fault, is_damage

        if not (isinstance(error, OperationalError) or is_damage(error)):
            raise
        complain(database_fault(error))
    return UNUSABLE
