"""The audit log stores codes, field names and values. This turns them into sentences in the reader's language."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal, InvalidOperation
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
from tournaments.audit import KINDS
from tournaments.models import Event, LoggedChange
from tournaments.scores import Score, ScoreKind
from web.dates import format_date
from web.text import elide, format_money, localise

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
    "draws": _("Draws"),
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
    "goods": _("Goods"),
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
    "wins": _("Wins"),
}

CODES: dict[tuple[str, str], StrOrPromise] = {
    ("uneven", "smaller_pods"): _("Smaller pods, no byes"),
    ("uneven", "byes"): _("Byes"),
}
_AMOUNTS = ("amount", "cash", "credit", "entry_fee")
# An event file may come from a later release.
_UNKNOWN = _("%(actor)s made a change that this release does not know (%(code)s).")


@dataclass(frozen=True)
class Told:
    sentence: str
    details: list[str]
    """The values that the sentence leaves out, and the reason."""


def tell(entry: LoggedChange, event: Event) -> Told:
    """Word a log entry with its `Change`'s sentence.

    A sentence may name `actor`, `subject` (or `round` or `day`, when the subject is one), the whole of `before` or
    `after`, or one of their fields.
    """
    before, after = _worded(entry.before), _worded(entry.after)
    template, subject = _sentence_for(entry), describe_subject(entry, event)
    named = set(re.findall(r"%\((\w+)\)s", template))
    values = _fields(before) | _fields(after) | {"before": before, "after": after, "day": entry.subject}
    if "amount" in values:
        # The sentence says which way the money went.
        values["amount"] = str(values["amount"]).removeprefix("-")
    words = {name: describe_logged(values.get(name), event, name) or "–" for name in named}
    words |= {"actor": entry.actor_name or "Ronde", "code": entry.change}
    words["round"] = _round(subject.rpartition(" ")[2]).lower()
    # Only an invitation that nobody accepted has no name.
    sentence = elide(template % (words | {"subject": subject or gettext("an invited person")}), subject)
    details = []
    if entry.change not in KINDS or KINDS[entry.change].shows_values:
        details = _details(None if "before" in named else before, None if "after" in named else after, event, named)
    if entry.reason:
        details.append(_labelled(gettext("Reason"), entry.reason))
    return Told(sentence, details)


def _sentence_for(entry: LoggedChange) -> str:
    change = KINDS.get(entry.change)
    if change is None:
        return str(_UNKNOWN)
    if change.undone and not any(_fields(entry.after).values() or [entry.after]):
        return str(change.undone)
    return str(change.own if change.own and entry.subject == entry.actor_name else change.sentence)


def _details(before: Any, after: Any, event: Event, named: set[str]) -> list[str]:
    """Fields as "Places: 16 → 24" on one line. Any other value has a line of its own."""
    old, new = _described_fields(before, event), _described_fields(after, event)
    fields = []
    for name, value in (old | new).items():
        if old.get(name, value) != value:
            fields.append(_labelled(_label(name), f"{old[name]} → {value}"))
        elif name not in named:
            fields.append(_labelled(_label(name), value))
    was, now = ("" if isinstance(side, dict) else describe_logged(side, event) for side in (before, after))
    lines = [" · ".join(fields)] if fields else []
    if was and was != now:
        lines.append(_labelled(gettext("Before"), was))
    if now:
        # What an online table says of a judge's move is a sentence already.
        lines.append(now if now.endswith(".") else _labelled(gettext("After"), now))
    return lines


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _described_fields(value: Any, event: Event) -> dict[str, str]:
    return {name: describe_logged(inner, event, name) or "–" for name, inner in _fields(value).items()}


def _labelled(label: str, value: str) -> str:
    return gettext("%(field)s: %(value)s") % {"field": label, "value": value}


def _worded(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() == {"en", "fr"}:
        return localise(Text.from_json(value))
    return with_scores_worded(value)


def describe_logged(value: Any, event: Event, name: str = "") -> str:
    """A log entry's before or after, on one line."""
    value = _worded(value)
    if isinstance(value, dict):
        return " · ".join(
            _labelled(_label(key), describe_logged(inner, event, key) or "–") for key, inner in value.items()
        )
    if isinstance(value, list):
        return ", ".join(describe_logged(inner, event, name) for inner in value)
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    return "" if value is None else _describe_code(str(value), event, name)


def describe_subject(entry: LoggedChange, event: Event) -> str:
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
    if name in _AMOUNTS:
        with suppress(InvalidOperation):
            return format_money(Decimal(code), event.currency)
    if name in ("day", "end"):
        with suppress(ValueError):
            return format_date(date.fromisoformat(code))
    if name.endswith("_hour"):
        with suppress(ValueError):
            return format_date(time.fromisoformat(code), "H:i")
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
