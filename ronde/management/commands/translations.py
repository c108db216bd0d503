from typing import Any

import polib
from django.core.management.base import BaseCommand, CommandError, CommandParser

from ronde.translations.catalogue import read_source, source_files
from ronde.translations.extraction import Marked, marked_strings


class Command(BaseCommand):
    help = "Print the strings that have no French, as entries to add to a file of ronde/translations/fr/."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="*", help="only strings of files whose path holds one of these")
        parser.add_argument("--tidy", action="store_true", help="first remove unused and repeated entries")

    def handle(self, *args: Any, paths: list[str], tidy: bool, **options: Any) -> None:
        marked = list(marked_strings())
        if tidy:
            _tidy(marked)
        known = {(e.msgctxt, e.msgid) for path in source_files() for e in read_source(path).translated_entries()}
        wanted = (string for string in marked if not paths or any(path in string.file for path in paths))
        missing = {(s.context, s.singular): s for s in wanted if (s.context, s.singular) not in known}
        for string in missing.values():
            self.stdout.write(_blank_entry(string).__unicode__(0) + "\n")
        if missing:
            raise CommandError(f"{len(missing)} strings have no French.")


def _blank_entry(string: Marked) -> polib.POEntry:
    entry = polib.POEntry(msgctxt=string.context, msgid=string.singular)
    if string.plural:
        entry.msgid_plural = string.plural
        entry.msgstr_plural = {0: "", 1: ""}
    return entry


def _tidy(marked: list[Marked]) -> None:
    unplaced = {(string.context, string.singular) for string in marked}
    for path in source_files():
        catalogue = read_source(path)
        catalogue[:] = {(e.msgctxt, e.msgid): e for e in catalogue if (e.msgctxt, e.msgid) in unplaced}.values()
        unplaced -= {(entry.msgctxt, entry.msgid) for entry in catalogue}
        catalogue.save()
