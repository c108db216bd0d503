"""Penalties stay in the event's record, under the alias, whether the person received or gave them."""

from typing import Any

from accounts.models import User
from judging.models import Call, Ruling
from tournaments.personal_data import Renaming
from tournaments.queries.history import players_of

HANDLED = frozenset({"judging.Ruling.judge"})


def export(user: User) -> dict[str, Any]:
    """Export what the player's own page shows: never a judge's notes."""
    ruling = ("penalty__event__name", "ruled_at", "infraction", "sanction", "is_rescinded")
    received = Ruling.objects.filter(penalty__player__in=players_of(user), is_current=True)
    calls = Call.objects.filter(entry__players__in=players_of(user))
    return {
        "penalties": list(received.values(*ruling, "penalty__appeal", "penalty__appeal_grounds")),
        "judge_calls": list(calls.values("event__name", "opened_at", "question")),
        "rulings_given": list(Ruling.objects.filter(judge=user).values(*ruling)),
    }


def erase(user: User, alias: str) -> None:
    Ruling.objects.filter(judge=user).update(judge_name=alias)


def erase_in_event(renaming: Renaming) -> None:
    event = renaming.event
    renaming.replace_in(Ruling.objects.filter(penalty__event=event), "reason", "notes")
    renaming.replace_in(event.penalties.all(), "appeal_grounds", "spectator_name")
    renaming.replace_in(event.calls.all(), "question")
    renaming.replace_in(event.deck_checks.all(), "notes")
