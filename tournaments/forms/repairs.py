"""Forms that mend a round, admit a latecomer or arrange the hall."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from engine.errors import InputError
from engine.folding import fold
from engine.pairing.tables import LAST_TABLE, parse_ranges
from tournaments.actions.latecomers import Missed
from tournaments.actions.registration import NewEntry, Person
from tournaments.actions.repairs import pair_by_hand, re_pair_tables, swap_entries
from tournaments.forms.questions import AnswerFields
from tournaments.models import Entry, Event, Match, Round
from tournaments.names import MAX_NAME_LENGTH, folded
from tournaments.queries.questions import asked_by
from tournaments.queries.repairs import Proposal, propose_by_hand, propose_re_pair, propose_swap
from web.errors import ActionRefusedError
from web.text import localise, one_line
from web.versions import VersionedForm


class EntryField(forms.CharField):
    """A name, or enough of one: a list to choose from would be useless among thousands."""

    def __init__(self, event: Event, **options: Any) -> None:
        super().__init__(max_length=120, widget=forms.TextInput({"list": "names", "autocomplete": "off"}), **options)
        self.event = event

    def clean(self, value: Any) -> Entry | None:
        typed = one_line(super().clean(value))
        if not typed:
            return None
        entries = self.event.entries.taking_part().only("event", "number", "name", "namesake", "status")
        exact = [entry for entry in entries if typed == entry.label]
        found = exact or [entry for entry in entries if fold(typed) in fold(entry.label)]
        found = [entry for entry in found if fold(entry.label) == fold(typed)] or found
        if not found:
            raise ValidationError(gettext("No player is called “%(name)s”.") % {"name": typed})
        if len(found) > 1:
            names = ", ".join(entry.label for entry in found[:5])
            raise ValidationError(gettext("Several players match: %(names)s.") % {"names": names})
        return self.event.entries.get(pk=found[0].pk)


class TablesField(forms.CharField):
    """Such as "3, 7-9"."""

    def clean(self, value: Any) -> tuple[tuple[int, int], ...]:
        try:
            return parse_ranges(super().clean(value))
        except InputError as error:
            raise ValidationError(localise(error.text)) from None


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


class MissedChoices(models.TextChoices):
    LOSSES = Missed.LOSSES.value, _("Losses")
    BYES = Missed.BYES.value, _("Byes")


class CatchUpForm(forms.Form):
    missed = forms.TypedChoiceField(
        label=_("Missed rounds count as"),
        choices=MissedChoices,
        coerce=Missed,
        initial=Missed.LOSSES.value,
        widget=forms.RadioSelect,
    )
    seat_now = forms.BooleanField(label=_("Play the current round if possible"), initial=True, required=False)


class ReadmitForm(CatchUpForm):
    reason = forms.CharField(label=_("Reason"), max_length=500, required=False)


class LateEntryForm(CatchUpForm):
    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        self.places = range(1, event.team_size + 1)
        fields: dict[str, forms.Field] = {}
        if event.team_size > 1:
            fields["team"] = forms.CharField(label=_("Team name"), max_length=MAX_NAME_LENGTH, required=False)
        for place in self.places:
            label = _("Player %(number)s") % {"number": place} if event.team_size > 1 else _("Name")
            fields[f"name{place}"] = forms.CharField(label=label, max_length=MAX_NAME_LENGTH)
        self.fields = fields | self.fields
        self.answer_fields = AnswerFields(self, asked_by(event) if event.team_size == 1 else (), by_staff=True)
        self.event = event

    def refuse_if_known(self) -> None:
        """A form that is sent again after a network cut must not seat a player against their own double."""
        known = self.event.entries.filter(folded_name=folded(self.newcomer().name)).first()
        if known and "is_namesake" not in self.data:
            self.fields["is_namesake"] = forms.BooleanField(
                label=_("This is somebody else of the same name"), required=False
            )
            raise ActionRefusedError(gettext("%(name)s is already in this event.") % {"name": known}, "namesake")

    def newcomer(self) -> NewEntry:
        answers = self.answer_fields.answers()
        people = [Person(self.cleaned_data[f"name{place}"], answers=answers) for place in self.places]
        return NewEntry(people, self.cleaned_data.get("team", ""), is_present=True)


class HallForm(VersionedForm, forms.Form):
    table_ranges = forms.CharField(
        label=_("Tables to use"),
        help_text=_("For example 1-40, 101-120. Empty means from 1 up."),
        max_length=500,
        required=False,
    )
    mails_players = forms.BooleanField(label=_("Email players their table"), required=False)


class FixedTableForm(forms.Form):
    table = forms.IntegerField(label=_("Table"), min_value=1, max_value=LAST_TABLE)

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        self.fields = {"entry": EntryField(event, label=_("Player")), **self.fields}
