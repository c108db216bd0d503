"""Mending a round. Each repair can be previewed; one that makes a rematch needs the preview's fingerprint."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, Number, Output, Reason
from accounts.errors import RefusedError
from tournaments.actions import latecomers, repairs
from tournaments.actions.latecomers import Missed
from tournaments.api.calls import EventCall
from tournaments.api.entries import DESK, DeskEntry, Newcomer, newcomer_given
from tournaments.api.rounds import ROUND, RUN, FlawSerializer
from tournaments.api.shapes import MOST_SEATS, EntryName
from tournaments.models import Entry, Match, Round
from tournaments.queries import proposals
from tournaments.queries.proposals import Proposal
from tournaments.queries.vacancies import propose_return

api = Endpoints("Repairs", EventCall)
MOST_TABLES = 500


class Confirmation(Reason):
    seen = serializers.CharField(max_length=16, default=None, allow_null=True, help_text="A preview's `fingerprint`.")
    preview = serializers.BooleanField(default=False, help_text="Change nothing, and answer with what would happen.")


class Swap(Confirmation):
    entries = serializers.ListField(child=Number(1), min_length=2, max_length=2)


class ByHand(Confirmation):
    tables = serializers.ListField(
        child=serializers.ListField(child=Number(1), min_length=1, max_length=MOST_SEATS),
        min_length=1,
        max_length=MOST_TABLES,
        help_text="Entry numbers. One alone gets a bye.",
    )


class RePair(Confirmation):
    tables = serializers.ListField(
        child=Number(1), max_length=MOST_TABLES, required=False, help_text="By default, all without a result."
    )


class CatchUp(Input):
    missed = serializers.ChoiceField([each.value for each in Missed], default=Missed.LOSSES.value)
    seat_now = serializers.BooleanField(default=True, help_text="Play the current round if a seat is free.")


class LateEntry(Newcomer, CatchUp):
    pass


class Readmission(CatchUp, Confirmation):
    pass


class Repair(Output):
    is_applied = serializers.BooleanField()
    fingerprint = serializers.CharField()
    tables = serializers.ListField(child=EntryName(many=True), help_text="Those that take the place of others.")
    flaws = FlawSerializer(many=True)


def _settle(call: EventCall, proposal: Proposal | None, apply: Callable[..., object]) -> dict[str, Any]:
    shown: dict[str, Any] = {"is_applied": not call.data["preview"], "fingerprint": "", "tables": [], "flaws": []}
    if proposal:
        shown |= {"fingerprint": proposal.fingerprint, "tables": proposal.tables, "flaws": proposal.flaws}
    if not call.data["preview"]:
        # Without flaws to accept, the fingerprint only makes sure that what is answered is what was done.
        seen = call.data["seen"] or (None if shown["flaws"] else shown["fingerprint"])
        apply(reason=call.data["reason"], seen=seen)
    return shown


def _catch_up(call: EventCall) -> dict[str, Any]:
    return {"missed": Missed(call.data["missed"]), "seat_now": call.data["seat_now"]}


def _matches_at(round_: Round, tables: list[int]) -> list[Match]:
    matches = list(round_.matches.filter(table__in=tables))
    if missing := set(tables) - {match.table for match in matches}:
        raise RefusedError(_("This round has no table %(table)s.") % {"table": min(missing)}, "no_table")
    return matches


@api.post(f"{ROUND}swap/", RUN, Repair, body=Swap)
def swap_entries(call: EventCall, round_id: int) -> dict[str, Any]:
    round_, (first, second) = call.round(round_id), call.entries(call.data["entries"])
    apply = partial(repairs.swap_entries, call.actor, round_, first, second)
    return _settle(call, proposals.propose_swap(round_, first, second), apply)


@api.post(f"{ROUND}pair-by-hand/", RUN, Repair, body=ByHand)
def pair_by_hand(call: EventCall, round_id: int) -> dict[str, Any]:
    round_, tables = call.round(round_id), [call.entries(table) for table in call.data["tables"]]
    apply = partial(repairs.pair_by_hand, call.actor, round_, tables)
    return _settle(call, proposals.propose_by_hand(round_, tables), apply)


@api.post(f"{ROUND}re-pair/", RUN, Repair, body=RePair)
def re_pair_tables(call: EventCall, round_id: int) -> dict[str, Any]:
    round_ = call.round(round_id)
    matches = _matches_at(round_, call.data["tables"]) if "tables" in call.data else None
    apply = partial(repairs.re_pair_tables, call.actor, round_, matches)
    return _settle(call, proposals.propose_re_pair(round_, matches), apply)


@api.post("late-entries/", DESK, DeskEntry, body=LateEntry, creates=True)
def add_late_entry(call: EventCall) -> Entry:
    return latecomers.add_late_entry(call.actor, call.event, newcomer_given(call.data), **_catch_up(call))


@api.post("entries/<int:entry>/admit-late/", DESK, DeskEntry, body=CatchUp)
def admit_late(call: EventCall, entry: int) -> Entry:
    """From the waiting list, once the event has started."""
    latecomers.admit_late(call.actor, found := call.entry(entry), **_catch_up(call))
    return found


@api.post("entries/<int:entry>/readmit/", DESK, Repair, body=Readmission)
def readmit_entry(call: EventCall, entry: int) -> dict[str, Any]:
    """Undo a drop, with the smallest change that seats the entry in the round."""
    found = call.entry(entry)
    proposal = propose_return(found)
    if proposal and not call.data["seat_now"] and proposal.round.status == Round.Status.PUBLISHED:
        proposal = None
    return _settle(call, proposal, partial(latecomers.readmit_entry, call.actor, found, **_catch_up(call)))
