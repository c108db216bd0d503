"""The audit log stores field names and codes; this says them in the reader's language."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db.models import Model
from django.utils import formats, timezone, translation
from django.utils.functional import Promise
from django.utils.text import capfirst
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.wording import localise
from tournaments.models import Event

NAMES: dict[str, StrOrPromise] = {
    "account": _("Account"),
    "cards": _("Cards"),
    "checked_in": _("Checked in"),
    "count": _("Players"),
    "finding": _("Finding"),
    "format": _("Format"),
    "format_key": _("Format"),
    "from": _("Copied from"),
    "game": _("Game"),
    "number": _("Number"),
    "paid": _("Paid"),
    "players": _("Players"),
    "pods": _("Pods"),
    "random": _("At random"),
    "role": _("Role"),
    "seed": _("Seed"),
    "status": _("Status"),
    "table": _("Table"),
    "tables": _("Tables"),
}

PHRASES = (
    gettext_noop("Round %(round)s, table %(table)s"),
    gettext_noop("Round %(number)s"),
    gettext_noop("%(name)s wins %(score)s"),
    gettext_noop("Draw %(score)s"),
)
"""Most lines hold one of these, in the language of whoever made the change."""


def describe_logged(value: Any, event: Event, name: str = "") -> str:
    """A log entry's before or after, on one line."""
    if isinstance(value, dict):
        return " · ".join(
            gettext("%(field)s: %(value)s") % {"field": _label(key), "value": describe_logged(inner, event, key) or "–"}
            for key, inner in value.items()
        )
    if isinstance(value, list):
        return ", ".join(describe_logged(inner, event, name) for inner in value)
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    return "" if value is None else _describe_code(str(value), event, name)


def _describe_code(code: str, event: Event, name: str) -> str:
    if name == "game" and code == event.game_key:
        return event.game.name
    if name in ("format", "format_key"):
        return next((localise(each.name) for each in event.game.formats if each.key == code), code)
    if name.endswith(("_at", "_deadline")):
        with suppress(ValueError):
            return formats.date_format(timezone.localtime(datetime.fromisoformat(code), event.zone), "j M Y, H:i")
    if name:
        return str(_model_wording().get((name, code), code))
    first, separator, rest = code.partition(" · ")
    for pattern, phrase in _phrase_patterns():
        if found := pattern.fullmatch(first):
            return gettext(phrase) % found.groupdict() + separator + rest
    return code


@cache
def _phrase_patterns() -> list[tuple[re.Pattern[str], str]]:
    patterns = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            for phrase in PHRASES:
                pattern = re.escape(gettext(phrase)).replace(r"%\(name\)s", "(?P<name>.+)")
                patterns.append((re.compile(re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>[0-9–]+)", pattern)), phrase))
    return patterns


def _label(name: str) -> str:
    return capfirst(str(NAMES.get(name) or _model_wording().get((name, None)) or name.replace("_", " ")))


@cache
def _model_wording() -> dict[tuple[str, str | None], object]:
    """Each field's label, and each of its choices' labels. This app's fields come before others of the same name."""
    wording: dict[tuple[str, str | None], object] = {}
    models: list[type[Model]] = [Event, *apps.get_app_config("tournaments").get_models(), *apps.get_models()]
    for model in models:
        for field in model._meta.fields:
            if isinstance(field.verbose_name, Promise):
                wording.setdefault((field.name, None), field.verbose_name)
            for code, label in field.flatchoices:
                wording.setdefault((field.name, str(code)), label)
    return wording
