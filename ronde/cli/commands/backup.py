import argparse
import os
import subprocess
import sys
from pathlib import Path

from engine.errors import InputError
from engine.text import Text
from ronde.cli.console import ALL_WELL, Commands, complain, print_json, say
from ronde.startup import start_django

_EXISTS = Text(
    "{file} already exists. Choose another name, or add --replace.",
    "{file} existe déjà. Choisissez un autre nom, ou ajoutez --replace.",
)
_NO_FOLDER = Text("The folder {folder} does not exist.", "Le dossier {folder} n’existe pas.")
_ONLY_DEMO = Text(
    "This site holds nothing but the demo, so that is what is backed up.",
    "Ce site ne contient que la démo : c’est donc elle qui est sauvegardée.",
)
_SAVED = Text("Saved {rows} rows in {file}.", "{rows} lignes sauvegardées dans {file}.")
_RESTORED = Text("Restored {rows} rows.", "{rows} lignes restaurées.")
_KEPT = Text("What was there before is kept in {file}.", "Les données précédentes sont gardées dans {file}.")


def register(commands: Commands) -> None:
    for name, run, purpose, replaced in (
        ("backup", back_up, "save the whole site in one file, even while an event runs", "an existing file"),
        ("restore", restore, "load a backup into an empty site", "the site's data, keeping a backup of it"),
    ):
        parser = commands.add_parser(name, help=purpose)
        parser.add_argument("--json", action="store_true", help="print the number of rows of each table as JSON")
        parser.add_argument("--replace", action="store_true", help=f"replace {replaced}")
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.set_defaults(run=run)


def back_up(arguments: argparse.Namespace) -> int:
    file: Path = arguments.file
    if file.is_dir() or (file.exists() and file.stat().st_size and not arguments.replace):
        raise InputError(_EXISTS.format(file=file))
    if not file.parent.is_dir():
        raise InputError(_NO_FOLDER.format(folder=file.parent))
    start_django()
    from ronde.backups.writing import write_backup

    if _holds_only_the_demo():
        complain(_ONLY_DEMO)
        again = [sys.executable, "-m", "ronde", "backup", "--replace", *["--json"] * arguments.json, "--", str(file)]
        return subprocess.run(again, env=os.environ | {"RONDE_DEMO": "1"}, check=False).returncode
    rows = write_backup(file)
    if arguments.json:
        print_json({"rows": rows})
    else:
        say(_SAVED.format(rows=sum(rows.values()), file=file))
    return ALL_WELL


def restore(arguments: argparse.Namespace) -> int:
    # The backup may hold games, which are kept even if this site has the online table off.
    os.environ["RONDE_ONLINE"] = "1"
    start_django()
    from ronde.backups.restoring import restore_backup

    rows, kept = restore_backup(arguments.file, replace=arguments.replace)
    if arguments.json:
        print_json({"rows": rows, "replaced_data": str(kept) if kept else None})
    else:
        say(_RESTORED.format(rows=sum(rows.values())))
        if kept:
            say(_KEPT.format(file=kept))
    return ALL_WELL


def _holds_only_the_demo() -> bool:
    from django.conf import settings

    from ronde.backups.restoring import holds_data
    from ronde.data_folder import DATABASE_FILE, DEMO_FOLDER

    return (settings.DATA_DIR / DEMO_FOLDER / DATABASE_FILE).exists() and not holds_data()
