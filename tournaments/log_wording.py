"""The audit log stores field names, codes and scores; this says them in the reader's language."""

from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import Model
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.text import capfirst
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from engine.results import Outcome
from engine.standings import TIEBREAKERS
from engine.text import Text
from tournaments.models import Event, LogEntry
from tournaments.scores import Score, ScoreKind
from web.dates import format_date
from web.text import localise

NAMES: dict[str, StrOrPromise] = {
    "account": _("Account"),
    "answer_changed": _("New answer"),
    "building_ends_at": _("End of deck building"),
    "bye": _("Points for a bye"),
    "bye_games": _("Games won by a bye"),
    "bye_opponents": _("Opponents counted for a bye"),
    "cards": _("Cards"),
    "checked_in": _("Checked in"),
    "count": _("Players"),
    "dates": _("Dates"),
    "draw": _("Points for a draw"),
    "email_changed": _("New email"),
    "end": _("Until"),
    "finding": _("Finding"),
    "floor": pgettext_lazy("tiebreaker", "Floor"),
    "floor_own_gw": _("Floor a player’s own game-win percentage too"),
    "format": _("Format"),
    "format_key": _("Format"),
    "from": _("Copied from"),
    "from_round": _("From round"),
    "game": _("Game"),
    "known": _("Came before"),
    "loss": _("Points for a loss"),
    "match_at": _("Time of the match"),
    "number": _("Number"),
    "offered_at": _("Match times"),
    "paid": _("Paid"),
    "phantom_seats": _("Empty seats count as opponents"),
    "players": _("Players"),
    "pod_size": _("Players in a pod"),
    "pods": _("Pods"),
    "random": _("At random"),
    "real_name_changed": _("New real name"),
    "role": _("Role"),
    "scoring_settings": _("Scoring"),
    "seed": _("Random seed"),
    "status": _("Status"),
    "table": _("Table"),
    "tables": _("Tables"),
    "tiebreakers": _("Tiebreakers"),
    "uneven": _("When pods do not come out even"),
    "version": _("Version"),
    "win": _("Points for a win"),
}

CODES: dict[tuple[str, str], StrOrPromise] = {
    ("uneven", "smaller_pods"): _("Smaller pods, no byes"),
    ("uneven", "byes"): _("Byes"),
}


def describe_logged(value: Any, event: Event, name: str = "") -> str:
    """A log entry's before or after, on one line."""
    value = with_scores_worded(value)
    if isinstance(value, dict) and value.keys() == {"en", "fr"}:
        return localise(Text.from_json(value))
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


def describe_subject(entry: LogEntry, event: Event) -> str:
    """The stored subject is in its author's language, so its first part is worded anew from `about`."""
    first, separator, rest = entry.subject.partition(" · ")
    match entry.about:
        case {"round": number, "table": int(table), **more}:
            first = gettext("Round %(round)s, table %(table)s") % {"round": number, "table": table}
            first = gettext("%(match)s, seat %(board)s") % {"match": first, **more} if "board" in more else first
        case {"round": number}:
            first = _round(number)
        case {"system": system}:
            first = _describe_code(system, event, "system")
        case _:
            first = _describe_code(first, event, "format")
    return first + separator + rest


def with_scores_worded(value: Any) -> Any:
    """A logged score as a sentence, and missed rounds by their names. Other values stay as they are."""
    match value:
        case {"score": {"wins": wins, "draws": draws, "outcomes": outcomes, "kind": kind}, "names": names}:
            return Score(tuple(wins), draws, tuple(map(Outcome, outcomes)), ScoreKind(kind)).describe(names)
        case {"missed": dict(kinds)}:
            return {_round(number): str(ScoreKind(kind).label) for number, kind in kinds.items()}
    return value


def _round(number: object) -> str:
    return gettext("Round %(number)s") % {"number": number}


def _describe_code(code: str, event: Event, name: str) -> str:
    if name == "game" and code == event.game_key:
        return event.game.name
    if name in ("format", "format_key"):
        return next((localise(each.name) for each in event.game.formats if each.key == code), code)
    if name == "tiebreakers" and code in TIEBREAKERS:
        return localise(TIEBREAKERS[code].short)
    if name.endswith(("_at", "_deadline")):
        with suppress(ValueError):
            return format_date(timezone.localtime(datetime.fromisoformat(code), event.zone), "j M Y, H:i")
    return str(CODES.get((name, code)) or _model_wording().get((name, code), code))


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
