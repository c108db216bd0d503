"""What `ronde standings` and `ronde pair` share: reading each event file and printing an answer for it."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.text import Text
from ronde.cli.console import ALL_WELL, UNUSABLE, complain, file_error, language, print_json, read_file

if TYPE_CHECKING:
    from engine.files.event_file import EventFile

_IN_FILE = Text("{name}: {cause}", "{name} : {cause}")


def add_event_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", help="scoring: standard or mtr; for pods, addendum or topdeck")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each file")
    parser.add_argument("files", nargs="+", metavar="EVENT.json")


def answer_each(arguments: argparse.Namespace, answer: Callable[[str, "EventFile"], None]) -> int:
    """An unusable file does not stop the others. Among several, it keeps its JSON line, so that lines match files."""
    from engine.files.event_file import MAX_BYTES, read_event

    status = ALL_WELL
    several = len(arguments.files) > 1
    for name in arguments.files:
        if several and not arguments.json:
            print(f"== {name}")
        try:
            answer(name, read_event(read_file(Path(name), MAX_BYTES), preset=arguments.preset))
            continue
        except InputError as error:
            cause = _IN_FILE.format(name=name, cause=error.text)
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = file_error(error)
        status = UNUSABLE
        complain(cause)
        if several and arguments.json:
            print_json({"file": name, "error": cause.render(language())})
    return status


def print_columns(rows: Sequence[Sequence[str]], *, left: Sequence[int]) -> None:
    """Columns are right-aligned, except those in `left`."""
    cells = [["".join(letter if letter.isprintable() else " " for letter in cell) for cell in row] for row in rows]
    widths = [min(60, max(map(len, column))) for column in zip(*cells, strict=True)]
    for row in cells:
        aligned = ((cell.ljust if index in left else cell.rjust)(widths[index]) for index, cell in enumerate(row))
        print("  ".join(aligned).rstrip())
