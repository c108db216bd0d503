"""Card files on their way to a worker. They wait in the database, since the worker may be on another machine."""

import re
from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.core.files import File
from django.utils import timezone

from decklists.models import Catalogue, UploadPart

PART_SIZE = 4 * 1024 * 1024
ABANDONED_AFTER = timedelta(days=1)


def store_upload(upload: str, files: Iterable["File[Any]"]) -> None:
    """A part at a time, so that a large file holds up neither the memory nor SQLite's other writers."""
    for index, file in enumerate(files):
        name = re.sub(r"[^\w.-]", "_", file.name or "").strip(".")[-60:] or "cards"
        store = partial(UploadPart.objects.create, upload=upload, path=f"{index}/{name}")
        file.seek(0)
        store(content=file.read(PART_SIZE))
        while content := file.read(PART_SIZE):
            store(content=content)


def unpack_upload(upload: str, folder: Path) -> list[Path]:
    for pk in UploadPart.objects.filter(upload=upload).order_by("pk").values_list("pk", flat=True):
        part = UploadPart.objects.get(pk=pk)
        (folder / part.path).parent.mkdir(exist_ok=True)
        with (folder / part.path).open("ab") as file:
            file.write(part.content)
    return sorted(folder.glob("*/*"))


def discard_upload(upload: str) -> None:
    UploadPart.objects.filter(upload=upload).delete()


def discard_abandoned_uploads() -> None:
    """Those of a process that died before it had asked for their import."""
    old = UploadPart.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER)
    if (abandoned := old.exclude(upload__in=Catalogue.objects.values("job_upload"))).exists():
        abandoned.delete()
