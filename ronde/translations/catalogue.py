"""Compiles the .po files at start-up, in Python, so that nobody needs gettext."""

import hashlib
import os
from pathlib import Path

import polib

SOURCES = Path(__file__).parent / "fr"
METADATA = {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": "nplurals=2; plural=(n > 1);"}


def source_files() -> list[Path]:
    return sorted(SOURCES.glob("*.po"))


def read_source(path: Path) -> polib.POFile:
    return polib.pofile(str(path), encoding="utf-8", wrapwidth=0)


def compile_catalogue(cache: Path) -> Path:
    """Return a folder for `LOCALE_PATHS`, named after the sources' content and compiled if it is new."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in source_files())).hexdigest()[:16]
    folder = cache / f"locale-{digest}"
    target = folder / "fr" / "LC_MESSAGES" / "django.mo"
    if not target.exists():
        merged = polib.POFile(encoding="utf-8")
        merged.metadata = METADATA
        merged.extend({(e.msgctxt, e.msgid): e for path in source_files() for e in read_source(path)}.values())
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_suffix(f".{os.getpid()}")
        merged.save_as_mofile(str(partial))
        partial.replace(target)
    return folder
