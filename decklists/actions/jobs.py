"""Downloads and uploads of catalogues: asked for in a page, carried out by Celery, followed on the `Catalogue` row."""

import logging
import time
from collections.abc import Iterable
from dataclasses import replace as changed
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.outbox import start_task
from accounts.permissions import require_administrator
from decklists.actions.catalogue import Imported, import_cards
from decklists.downloading import download
from decklists.editions import lock_catalogue
from decklists.models import Catalogue
from decklists.storable import storable
from decklists.uploads import discard_abandoned_uploads, discard_upload, store_upload, unpack_upload
from engine.errors import InputError
from engine.files.opening import Progress
from engine.games import Game, get_game
from engine.text import Text

REFRESH_EVERY = timedelta(days=1)
SILENT_FOR = timedelta(minutes=30)
Job = Catalogue.Job

logger = logging.getLogger(__name__)

_INTERRUPTED = Text("The import was interrupted.", "L’import a été interrompu.")


def sync_cards(
    game: Game,
    *,
    replace: bool = False,
    downloading: Progress | None = None,
    reading: Progress | None = None,
    saving: Progress | None = None,
) -> Imported:
    """Download and import now, and every day from then on."""
    with TemporaryDirectory(prefix="cards-", dir=settings.DATA_DIR) as name:
        folder = Path(name) / "download"
        folder.mkdir()
        skipped = download(game.cards, folder, downloading)
        imported = import_cards(game, [folder], replace=replace, reading=reading, saving=saving)
    Catalogue.objects.filter(game_key=game.key).update(refreshes_daily=True, asked_at=timezone.now())
    return changed(imported, skipped=tuple(skipped))


def ask_download(actor: User, game: Game) -> None:
    require_administrator(actor)
    _ask(game, job_upload="", job_replaces=False, asked_at=timezone.now())


def ask_import(actor: User, game: Game, files: Iterable["File[Any]"], *, replace: bool = False) -> None:
    require_administrator(actor)
    upload = uuid4().hex
    try:
        store_upload(upload, files)
        _ask(game, job_upload=upload, job_replaces=replace)
    except RefusedError:
        discard_upload(upload)
        raise


def stop_refreshing(actor: User, game: Game) -> None:
    require_administrator(actor)
    Catalogue.objects.filter(game_key=game.key).update(refreshes_daily=False)


def run_due_jobs() -> None:
    now = timezone.now()
    for silent in Catalogue.objects.exclude(job__in=[Job.NONE, Job.WAITING]).filter(job_seen_at__lt=now - SILENT_FOR):
        _end(silent, _INTERRUPTED)
    discard_abandoned_uploads()
    stale = Catalogue.objects.filter(job=Job.NONE, refreshes_daily=True, asked_at__lte=now - REFRESH_EVERY)
    if stale.exists():
        stale.update(job=Job.WAITING, job_upload="", job_replaces=False, asked_at=now)
    while catalogue := Catalogue.objects.filter(job=Job.WAITING).first():
        claim = Catalogue.objects.filter(pk=catalogue.pk, job=Job.WAITING)
        if claim.update(job=Job.READING, job_percent=0, job_seen_at=timezone.now()):
            _end(catalogue, _run(catalogue))


@transaction.atomic
def _ask(game: Game, **job: Any) -> None:
    catalogue = lock_catalogue(game)
    if catalogue.is_busy:
        raise RefusedError(_("An import of this game is already under way."), "import_running")
    Catalogue.objects.filter(pk=catalogue.pk).update(job=Job.WAITING, job_percent=0, job_error=None, **job)
    start_task("decklists.tasks.tend_catalogues")


def _run(catalogue: Catalogue) -> Text | None:
    """Returns what went wrong."""
    game, replace = get_game(catalogue.game_key), catalogue.job_replaces
    downloading, reading, saving = (_reporter(catalogue, job) for job in (Job.DOWNLOADING, Job.READING, Job.SAVING))
    try:
        if catalogue.job_upload:
            with TemporaryDirectory(prefix="cards-", dir=settings.DATA_DIR) as folder:
                files = unpack_upload(catalogue.job_upload, Path(folder))
                import_cards(game, files, replace=replace, reading=reading, saving=saving)
        else:
            sync_cards(game, downloading=downloading, reading=reading, saving=saving)
    except InputError as error:
        return error.text
    except Exception:
        logger.exception("The import of %s failed", game.key)
        return _INTERRUPTED
    return None


def _reporter(catalogue: Catalogue, job: Catalogue.Job) -> Progress:
    last = 0.0

    def report(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= 1:
            last, percent = time.monotonic(), min(100, done * 100 // max(total, 1))
            Catalogue.objects.filter(pk=catalogue.pk).update(job=job, job_percent=percent, job_seen_at=timezone.now())

    return report


def _end(catalogue: Catalogue, error: Text | None) -> None:
    if catalogue.job_upload:
        discard_upload(catalogue.job_upload)
    stored = storable(error.to_json()) if error else None
    Catalogue.objects.filter(pk=catalogue.pk).update(job=Job.NONE, job_upload="", job_error=stored)
