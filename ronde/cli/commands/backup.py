"""`ronde backup` and `ronde restore`."""

import argparse
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from engine.errors import InputError
from engine.text import Text
from ronde.cli.console import ALL_WELL, Commands, complain, print_json, say
from ronde.startup import is_site_running, load_django, prepare_database, start_django, start_lock

_EXISTS = Text(
    "{file} already exists. Choose another name, or add --replace.",
    "{file} existe déjà. Choisissez un autre nom, ou ajoutez --replace.",
)
_NOT_A_FILE = Text(
    "{file} is a folder, a pipe or a device. Give the name of a file.",
    "{file} est un dossier, un tube ou un périphérique. Indiquez le nom d’un fichier.",
)
_IN_USE = Text(
    "{file} is one of the site’s own files. Choose another name.",
    "{file} est un fichier du site lui-même. Choisissez un autre nom.",
)
_EMPTY = Text(
    "This site holds no data. If it should, check RONDE_DATA_DIR and DATABASE_URL.",
    "Ce site ne contient aucune donnée. S’il le devrait, vérifiez RONDE_DATA_DIR et DATABASE_URL.",
)
_OTHER_KEY = Text(
    "The backup was made with another secret key. Until this site has that key (the file secret_key, or "
    "RONDE_SECRET_KEY), everyone is signed out, and private links and webhook secrets differ.",
    "La sauvegarde a été faite avec une autre clé secrète. Tant que ce site n’a pas cette clé (le fichier secret_key, "
    "ou RONDE_SECRET_KEY), tout le monde est déconnecté, et les liens privés et les secrets des webhooks diffèrent.",
)
_STRIPE_KEYS = Text(
    "A backup holds no Stripe key. The owner of {organisation} must enter them again, under Money > Online payment.",
    "Une sauvegarde ne contient aucune clé Stripe. Le propriétaire de {organisation} doit les saisir à nouveau, "
    "sous Caisse > Paiement en ligne.",
)
_RUNNING = Text(
    "Ronde is running on this data, so nothing was restored: what people save meanwhile would be lost. "
    "Stop it, its workers too, then restore.",
    "Ronde tourne sur ces données : rien n’a été restauré, car ce qui serait saisi pendant ce temps serait perdu. "
    "Arrêtez-le, ses workers aussi, puis restaurez.",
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
    file = _ordinary_file(arguments.file)
    if file.exists() and file.stat().st_size and not arguments.replace:
        raise InputError(_EXISTS.format(file=file))
    if not file.parent.is_dir():
        raise InputError(_NO_FOLDER.format(folder=file.parent))
    start_django()
    from ronde.backups.restoring import holds_data
    from ronde.backups.writing import write_backup

    if _is_the_sites_own(file):
        raise InputError(_IN_USE.format(file=file))
    if (is_empty := not holds_data()) and _has_a_demo():
        complain(_ONLY_DEMO)
        again = [sys.executable, "-m", "ronde", "backup", "--replace", *["--json"] * arguments.json, "--", str(file)]
        return subprocess.run(again, env=os.environ | {"RONDE_DEMO": "1"}, check=False).returncode
    if is_empty:
        complain(_EMPTY)
    rows = write_backup(file)
    if arguments.json:
        print_json({"rows": rows})
    else:
        say(_SAVED.format(rows=sum(rows.values()), file=file))
    return ALL_WELL


def restore(arguments: argparse.Namespace) -> int:
    file = _ordinary_file(arguments.file)
    load_django()
    from payments.models import StripeAccount
    from ronde.backups.restoring import restore_backup, unusable_file_set_aside, was_made_with_another_key

    has_other_key = was_made_with_another_key(file)
    with start_lock(), ExitStack() as stack:
        set_aside = None
        if arguments.replace:
            if is_site_running():
                raise InputError(_RUNNING)
            set_aside = stack.enter_context(unusable_file_set_aside())
        prepare_database()
        rows, kept = restore_backup(file, replace=arguments.replace)
    kept = kept or set_aside
    if has_other_key:
        complain(_OTHER_KEY)
    for account in StripeAccount.objects.select_related("organisation"):
        complain(_STRIPE_KEYS.format(organisation=account.organisation.name))
    if arguments.json:
        print_json({"rows": rows, "replaced_data": str(kept) if kept else None})
    else:
        say(_RESTORED.format(rows=sum(rows.values())))
        if kept:
            say(_KEPT.format(file=kept))
    return ALL_WELL


def _ordinary_file(path: Path) -> Path:
    if path.exists() and not path.is_file():
        raise InputError(_NOT_A_FILE.format(file=path))
    return path


def _is_the_sites_own(file: Path) -> bool:
    from django.conf import settings

    from ronde.environment import KEY_FILE

    database = settings.DATABASES["default"]["NAME"]
    own = (Path(database), Path(f"{database}-wal"), settings.DATA_DIR / KEY_FILE)
    return file.resolve() in (each.resolve() for each in own)


def _has_a_demo() -> bool:
    from django.conf import settings

    from ronde.environment import DATABASE_FILE, DEMO_FOLDER

    return bool((settings.DATA_DIR / DEMO_FOLDER / DATABASE_FILE).exists())
