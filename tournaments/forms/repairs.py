from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from tournaments.actions.repairs import pair_by_hand, re_pair_tables, swap_entries
from tournaments.forms.fields import EntryField, TablesField
from tournaments.models import Entry, Match, Round
from tournaments.queries.proposals import Proposal, propose_by_hand, propose_re_pair, propose_swap


class RepairForm(forms.Form):
    """First shows its proposal, then applies it."""

    title: StrOrPromise
    explanation: StrOrPromise
    reason = forms.CharField(label=_("Reason"), max_length=500, help_text=_("It goes in the log."))

    def __init__(self, data: Any, round_: Round) -> None:
        super().__init__(data)
        self.round = round_
        self.fields = self.own_fields() | self.fields

    def own_fields(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    def propose(self) -> Proposal:
        raise NotImplementedError

    def apply(self, actor: User, seen: str) -> None:
        raise NotImplementedError


class SwapForm(RepairForm):
    title = _("Swap two players")
    explanation = _("Each takes the other’s seat. One of them may have the bye.")

    def own_fields(self) -> dict[str, forms.Field]:
        event = self.round.event
        return {"first": EntryField(event, label=_("Player")), "second": EntryField(event, label=_("Other player"))}

    def propose(self) -> Proposal:
        return propose_swap(self.round, self.cleaned_data["first"], self.cleaned_data["second"])

    def apply(self, actor: User, seen: str) -> None:
        swap_entries(actor, self.round, seen=seen, **self.cleaned_data)


class ByHandForm(RepairForm):
    title = _("Pair by hand")
    explanation = _("These players meet; one alone gets a bye. Their former opponents are paired among themselves.")

    def own_fields(self) -> dict[str, forms.Field]:
        return {
            f"seat{seat}": EntryField(self.round.event, label=_("Seat %(seat)s") % {"seat": seat}, required=seat == 1)
            for seat in range(1, self.round.stage.scoring.pod_size + 1)
        }

    def propose(self) -> Proposal:
        return propose_by_hand(self.round, [self._table()])

    def apply(self, actor: User, seen: str) -> None:
        pair_by_hand(actor, self.round, [self._table()], self.cleaned_data["reason"], seen=seen)

    def _table(self) -> list[Entry]:
        return [value for value in self.cleaned_data.values() if isinstance(value, Entry)]


class RePairForm(RepairForm):
    title = _("Pair tables again")
    explanation = _("On today’s results, without those who have dropped. A table with a result is never touched.")

    def own_fields(self) -> dict[str, forms.Field]:
        help_text = _("For example 3, 7-9. Empty means every table without a result.")
        return {"tables": TablesField(label=_("Tables"), help_text=help_text, max_length=500, required=False)}

    def clean_tables(self) -> list[Match] | None:
        ranges = self.cleaned_data["tables"]
        if not ranges:
            return None
        matches = {match.table: match for match in self.round.matches.all() if match.table}
        for first, last in ranges:
            if not any(first <= table <= last for table in matches):
                raise ValidationError(gettext("This round has no table %(table)s.") % {"table": first})
        return [match for table, match in matches.items() if any(first <= table <= last for first, last in ranges)]

    def propose(self) -> Proposal:
        return propose_re_pair(self.round, self.cleaned_data["tables"])

    def apply(self, actor: User, seen: str) -> None:
        re_pair_tables(actor, self.round, self.cleaned_data["tables"], self.cleaned_data["reason"], seen=seen)


REPAIR_FORMS: dict[str, type[RepairForm]] = {"swap": SwapForm, "by-hand": ByHandForm, "re-pair": RePairForm}
