"""What the subcommands share: exit statuses, the reader's language, input files, output and progress bars."""

import argparse
import errno
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from engine.errors import InputError
from engine.text import Text
from ronde.startup import DISK_FULL

ALL_WELL = 0
NOT_LEGAL = 1
UNUSABLE = 2

if TYPE_CHECKING:
    from tqdm import tqdm

    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse._SubParsersAction

IN_FILE = Text("{name}: {cause}", "{name} : {cause}")
_TOO_LARGE = Text("The file is larger than {limit} kB.", "Le fichier dépasse {limit} ko.")
_READ_ONLY = Text(
    "{folder} is read-only. Choose a folder that can be written to; for Ronde’s own data, set RONDE_DATA_DIR.",
    "{folder} est en lecture seule. Choisissez un dossier accessible en écriture ; pour les données de Ronde, "
    "réglez RONDE_DATA_DIR.",
)
_FILE_ERRORS: dict[type[OSError], Text] = {
    FileNotFoundError: Text("{name}: no such file.", "{name} : fichier introuvable."),
    IsADirectoryError: Text("{name} is a folder, not a file.", "{name} est un dossier, pas un fichier."),
    FileExistsError: Text("{name} is a file, not a folder.", "{name} est un fichier, pas un dossier."),
    PermissionError: Text("{name}: permission denied.", "{name} : accès refusé."),
}


def language() -> str:
    for variable in ("RONDE_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return "fr" if value.lower().startswith("fr") else "en"
    return "en"


def say(text: Text) -> None:
    print(text.render(language()), flush=True)


def complain(text: Text) -> None:
    print(f"ronde: {text.render(language())}", file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def file_error(error: OSError) -> Text:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if error.errno == errno.EROFS:
        return _READ_ONLY.format(folder=Path(error.filename or ".").parent)
    known = _FILE_ERRORS.get(type(error))
    return known.format(name=error.filename) if known and error.filename else Text.same(str(error))


def read_file(path: Path, limit: int) -> bytes:
    """Read at most `limit` bytes, so that a huge file is refused without being loaded."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(_TOO_LARGE.format(limit=limit // 1024))
    return data


def print_columns(rows: Sequence[Sequence[str]], *, left: Sequence[int]) -> None:
    """Print rows in right-aligned columns, except those in `left`."""
    cells = [["".join(letter if letter.isprintable() else " " for letter in cell) for cell in row] for row in rows]
    widths = [min(60, max(map(len, column))) for column in zip(*cells, strict=True)]
    for row in cells:
        aligned = ((cell.ljust if index in left else cell.rjust)(widths[index]) for index, cell in enumerate(row))
        print("  ".join(aligned).rstrip())


def answer_each(names: Sequence[str], limit: int, answer: Callable[[str, bytes], None], *, as_json: bool) -> int:
    """Answer each file in turn. An unusable one is reported and keeps its JSON line, so that lines match files."""
    status = ALL_WELL
    for name in names:
        try:
            answer(name, read_file(Path(name), limit))
            continue
        except InputError as error:
            cause = IN_FILE.format(name=name, cause=error.text)
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = file_error(error)
        status = UNUSABLE
        complain(cause)
        if as_json and len(names) > 1:
            print_json({"file": name, "error": cause.render(language())})
    return status


class ProgressBars:
    """One bar for each step of a long job. A bar shows once its step begins, and ends when the next does."""

    def __init__(self) -> None:
        self._label: Text | None = None
        self._bar: tqdm[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def step(self, label: Text) -> Callable[[int, int], None]:
        from tqdm import tqdm

        def advance(done: int, total: int) -> None:
            if self._bar is None or self._label is not label:
                self.__exit__()
                layout = "{desc:<15}{percentage:3.0f}% |{bar:30}| {elapsed}"
                self._label, self._bar = label, tqdm(desc=label.render(language()), bar_format=layout, mininterval=0.5)
            self._bar.total = max(total, done, 1)
            self._bar.update(done - self._bar.n)

        return advance
