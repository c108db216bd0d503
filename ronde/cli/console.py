"""What the subcommands share: exit statuses, the reader's language, input files and output."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from engine.errors import InputError
from engine.text import Text

ALL_WELL = 0
NOT_LEGAL = 1
UNUSABLE = 2

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse._SubParsersAction

_TOO_LARGE = Text("The file is larger than {limit} KB.", "Le fichier dépasse {limit} Ko.")
_FILE_ERRORS: dict[type[OSError], Text] = {
    FileNotFoundError: Text("{name}: no such file.", "{name} : fichier introuvable."),
    IsADirectoryError: Text("{name} is a folder, not a file.", "{name} est un dossier, pas un fichier."),
    PermissionError: Text("{name}: permission denied.", "{name} : accès refusé."),
}


def as_key(typed: str) -> str:
    """People type a game or a format as it is printed: “Modern”, “Mage Noir”."""
    return "-".join(typed.lower().replace("_", " ").split())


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
    known = _FILE_ERRORS.get(type(error))
    return known.format(name=error.filename) if known and error.filename else Text.same(str(error))


def read_file(path: Path, limit: int) -> bytes:
    """Read at most `limit` bytes, so that a huge file is refused without being loaded."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(_TOO_LARGE.format(limit=limit // 1024))
    return data
