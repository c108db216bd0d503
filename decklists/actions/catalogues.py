"""Importing and adding cards, at once or as a worker's job. An actor of None is whoever runs the `ronde` command."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, require, require_administrator
from decklists.actions.rechecks import ask_recheck
from decklists.downloading import discard_abandoned_uploads, discard_upload, download, store_upload, unpack_upload
from decklists.editions import cards_of, current_edition, lock_catalogue, revise, write_edition
from decklists.models import MAX_KEY_LENGTH, AddedCard, Catalogue
from decklists.queries.catalogues import PublishedCards
from engine.cards.card import Card, name_key
from engine.errors import InputError
from engine.files.opening import Progress
from engine.games import Game, all_games, get_game
from engine.text import Text
from tournaments.models import Event
from web.disk import is_disk_full, scratch_folder
from web.errors import ActionRefusedError
from web.tasks import is_running, start_task
from web.text import storable

MAX_ADDED_BY_ORGANISATION = 5000
REFRESH_EVERY = timedelta(days=1)
_TASK = "decklists.tasks.tend_catalogues"
Job = Catalogue.Job

logger = logging.getLogger(__name__)

_INTERRUPTED = Text("The import was interrupted.", "L’import a été interrompu.")
_IGNORED = Text(
    "{file} is damaged, or holds no card of this game.", "{file} est abîmé, ou ne contient aucune carte de ce jeu."
)
_SKIPPED_SHOWN = 10
_DISK_FULL = Text("The server’s disk is full.", "Le disque du serveur est plein.")


@dataclass(frozen=True)
class Imported:
    read: int
    """Cards in the files."""
    total: int
    """Cards in the catalogue afterwards, added ones aside."""
    as_additions: bool
    ignored: tuple[str, ...]
    skipped: tuple[Text, ...] = ()
    """Why each optional part of a download is missing."""


def import_cards(
    game: Game,
    paths: Iterable[Path],
    *,
    replace: bool = False,
    reading: Progress | None = None,
    saving: Progress | None = None,
    skipped: Sequence[Text] = (),
) -> Imported:
    """Import card files: all of them, or none.

    Cards that the files leave out stay, unless `replace`; added cards always do. `skipped` says why each optional
    part of a download is missing.
    """
    others = [other.cards for other in all_games().values() if other.key != game.key]
    harvest = game.cards.read(paths, reading, others)
    if harvest.additions_only:
        add_cards(None, game, harvest.cards)
    else:
        store_cards(game, harvest.cards, replace=replace, progress=saving)
    left_out = [*skipped, *(_IGNORED.format(file=name) for name in harvest.ignored)][:_SKIPPED_SHOWN]
    Catalogue.objects.filter(game_key=game.key).update(skipped=[storable(each.to_json()) for each in left_out])
    total = edition.size if (edition := current_edition(game)) else 0
    return Imported(len(harvest.cards), total, harvest.additions_only, harvest.ignored, tuple(skipped))


def store_cards(game: Game, cards: Sequence[Card], *, replace: bool = False, progress: Progress | None = None) -> None:
    previous = current_edition(game)
    kept = None if replace else previous
    merged = _merged(game, cards_of(kept), cards) if kept else cards
    write_edition(game, merged, previous, max(len(cards), kept.size if kept else 0), progress)
    ask_recheck(Event.objects.filter(game_key=game.key))


def _merged(game: Game, stored: Iterable[Card], cards: Sequence[Card]) -> Iterator[Card]:
    new = {card.key: card for card in cards}
    for old in stored:
        yield game.cards.refresh(old, new.pop(old.key)) if old.key in new else old
    yield from new.values()


def add_cards(actor: User | None, game: Game, cards: Sequence[Card], organisation: Organisation | None = None) -> int:
    """Add cards, or replace earlier additions, for an organisation's events or for the whole site."""
    _require_keeper(actor, organisation)
    by_key = {storable(card.key)[:MAX_KEY_LENGTH]: card for card in cards}
    if not by_key:
        raise ActionRefusedError(_("The table of cards is empty."), "no_cards")
    for format_key in sorted({key for card in cards for key in card.legalities}):
        game.format(format_key)  # A misspelt format would leave the card illegal without a word.
    published = PublishedCards(game.key).find({name_key(card.name) for card in cards})
    known = {key for found in published.values() for card in found for key in (card.key, name_key(card.name))}
    rows = [
        AddedCard(
            game_key=game.key,
            organisation=organisation,
            key=key,
            data=storable(card.to_json()),
            is_correction=bool({card.key, name_key(card.name)} & known),
        )
        for key, card in by_key.items()
    ]
    with transaction.atomic():
        lock_catalogue(game)
        earlier = AddedCard.objects.filter(game_key=game.key, organisation=organisation)
        earlier.filter(pk__in=[pk for pk, key in earlier.values_list("pk", "key") if key in by_key]).delete()
        if organisation and earlier.count() + len(rows) > MAX_ADDED_BY_ORGANISATION:
            words = {"limit": MAX_ADDED_BY_ORGANISATION}
            raise ActionRefusedError(
                _("An organisation may add %(limit)s cards a game at most.") % words, "too_many_cards"
            )
        AddedCard.objects.bulk_create(rows, batch_size=500)
        _changed(game, organisation)
    return len(rows)


@transaction.atomic
def remove_added_card(actor: User, added: AddedCard) -> None:
    _require_keeper(actor, added.organisation)
    added.delete()
    _changed(get_game(added.game_key), added.organisation)


def _require_keeper(actor: User | None, organisation: Organisation | None) -> None:
    if actor and organisation:
        require(actor, Permission.CREATE_EVENTS, organisation)
    elif actor:
        require_administrator(actor)


def _changed(game: Game, organisation: Organisation | None) -> None:
    revise(game)
    ask_recheck((organisation.events if organisation else Event.objects).filter(game_key=game.key))


def sync_cards(
    game: Game,
    *,
    replace: bool = False,
    downloading: Progress | None = None,
    reading: Progress | None = None,
    saving: Progress | None = None,
) -> Imported:
    """Download and import now, and every day from then on."""
    with scratch_folder(settings.DATA_DIR, "cards") as folder:
        skipped = download(game.cards, folder, downloading)
        imported = import_cards(game, [folder], replace=replace, reading=reading, saving=saving, skipped=skipped)
    Catalogue.objects.filter(game_key=game.key).update(refreshes_daily=True, asked_at=timezone.now())
    return imported


def ask_download(actor: User, game: Game) -> None:
    require_administrator(actor)
    _ask(game, job_upload="", job_replaces=False, asked_at=timezone.now())


def ask_import(actor: User, game: Game, files: Iterable["File[Any]"], *, replace: bool = False) -> None:
    require_administrator(actor)
    upload = uuid4().hex
    try:
        store_upload(upload, files)
        _ask(game, job_upload=upload, job_replaces=replace)
    except ActionRefusedError:
        discard_upload(upload)
        raise


def stop_refreshing(actor: User, game: Game) -> None:
    require_administrator(actor)
    Catalogue.objects.filter(game_key=game.key).update(refreshes_daily=False)


def run_due_jobs() -> None:
    """Run the imports that wait. This task runs once at a time, so one that is under way at its start was killed."""
    now = timezone.now()
    for killed in Catalogue.objects.exclude(job__in=[Job.NONE, Job.WAITING]):
        _end(killed, _INTERRUPTED)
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
    if catalogue.job == Job.WAITING or (catalogue.is_busy and is_running(_TASK)):
        raise ActionRefusedError(_("An import of this game is already under way."), "import_running")
    if catalogue.is_busy:
        _end(catalogue, _INTERRUPTED)
    Catalogue.objects.filter(pk=catalogue.pk).update(job=Job.WAITING, job_percent=0, job_error=None, **job)
    start_task(_TASK)


def _run(catalogue: Catalogue) -> Text | None:
    """Returns what went wrong."""
    game, replace = get_game(catalogue.game_key), catalogue.job_replaces
    downloading, reading, saving = (_reporter(catalogue, job) for job in (Job.DOWNLOADING, Job.READING, Job.SAVING))
    try:
        if catalogue.job_upload:
            with scratch_folder(settings.DATA_DIR, "cards") as folder:
                files = unpack_upload(catalogue.job_upload, folder)
                import_cards(game, files, replace=replace, reading=reading, saving=saving)
        else:
            sync_cards(game, downloading=downloading, reading=reading, saving=saving)
    except InputError as error:
        return error.text
    except Exception as error:
        logger.exception("The import of %s failed", game.key)
        return _DISK_FULL if is_disk_full(error) else _INTERRUPTED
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
