"""The audit log. Every action records what it changed, which also refreshes the open pages that show it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils.translation import gettext
from django_stubs_ext import StrOrPromise

from accounts.models import User
from engine.text import Text
from tournaments import live
from tournaments.models import Entry, Event, LogEntry, Match, Round, Stage, Weekend
from tournaments.scores import Score
from web.errors import ActionRefusedError
from web.text import one_line

KINDS: dict[str, "Change"] = {}


@dataclass(frozen=True)
class Change:
    """A kind of change, declared beside its action. The code is stored and sent to webhooks, so it never changes."""

    code: str
    sentence: StrOrPromise
    """How the log tells it. See `tournaments.log_wording.tell` for its placeholders."""
    own: StrOrPromise = ""
    """The sentence when the actor is the subject: "Ada registered."."""
    undone: StrOrPromise = ""
    """The sentence when `after` is empty or false."""
    shows_values: bool = True
    """Whether the log lists the rest of `before` and `after` under the sentence."""
    for_everyone: bool = False
    """Whether every open page of the event must refresh, not only those of staff and of the entries concerned."""
    is_score: bool = False
    """Whether it changes nothing but a table's reports or result. See `Event.version_without_scores`."""

    def __post_init__(self) -> None:
        KINDS[self.code] = self


def record(
    event: Event,
    actor: User | None,
    change: Change,
    subject: object = "",
    *,
    detail: str = "",
    before: Any = None,
    after: Any = None,
    reason: str = "",
    entries: Iterable[Entry] = (),
) -> LogEntry:
    """Log a change, and refresh the pages of staff and of `entries`.

    Desk staff read the log, so it never holds a judge's notes, a hidden list or an email address.
    """
    entry = LogEntry.objects.create(
        event=event,
        actor=actor,
        actor_name=actor.name if actor else "",
        change=change.code,
        subject=(f"{subject} · {detail}" if detail else str(subject))[:500],
        about=_about(subject),
        before=_plain(before),
        after=_plain(after),
        reason=one_line(reason)[:500],
    )
    live.refresh(event, entries=entries, everyone=change.for_everyone, is_score=change.is_score)
    return entry


def record_in_weekend(
    weekend: Weekend,
    actor: User | None,
    change: Change,
    subject: object = "",
    *,
    person: User | None = None,
    before: Any = None,
    after: Any = None,
) -> None:
    """Log a change that is no single event's, and refresh the weekend's pages. `subject` may name `person`."""
    weekend.log.create(
        actor=actor,
        actor_name=actor.name if actor else "",
        change=change.code,
        subject=str(subject),
        person=person,
        before=_plain(before),
        after=_plain(after),
    )
    live.refresh_weekend(weekend.pk)


def logged_score(score: Score, names: Iterable[object]) -> dict[str, Any]:
    """For `before` and `after`: it is worded when the log is read."""
    return {"score": score.as_fields(), "names": list(map(str, names))}


def refuse_without_reason(reason: str) -> None:
    if not reason.strip():
        raise ActionRefusedError(gettext("Give a reason: it goes in the log."), "reason_needed")


def update_fields(row: models.Model, values: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Validate and save new values. Returns `before` and `after` for `record`, or nothing if none differs."""
    after = {name: value for name, value in values.items() if getattr(row, name) != value}
    before = {name: getattr(row, name) for name in after}
    for name, value in after.items():
        setattr(row, name, value)
    row.full_clean()
    row.save(update_fields=after)
    return {"before": before, "after": after} if after else {}


def _about(subject: object) -> dict[str, Any] | None:
    """A judge call and an online room go by the name of their match."""
    if isinstance(subject, Stage):
        return {"system": subject.system}
    if isinstance(subject, Round):
        return {"round": subject.number}
    match = subject if isinstance(subject, Match) else getattr(subject, "match", None)
    if match is None or not str(subject).startswith(str(match)):
        return None
    board = {"board": letter} if (letter := getattr(subject, "board", "")) else {}
    return {"round": match.round.number, "table": match.table, **board}


def _plain(value: Any) -> Any:
    """The engine's wording keeps both its languages, for the reader to choose."""
    return value.to_json() if isinstance(value, Text) else json.loads(json.dumps(value, cls=DjangoJSONEncoder))
