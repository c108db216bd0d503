import base64
import binascii
import gzip
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.forms import LineField
from accounts.models import User
from engine.files.opening import too_large, unpack
from engine.pairing.tables import LAST_TABLE
from engine.roster import MAX_BYTES, MAX_PLAYERS, people_in
from tournaments.actions.directory import entries_for
from tournaments.actions.registration import NewEntry, Person
from tournaments.forms.questions import AnswerFields, OwnAnswersForm, public_name_field, real_name_field
from tournaments.models import Entry, Event, Profile
from tournaments.models.stage import MAX_ROUNDS
from tournaments.names import MAX_NAME_LENGTH
from tournaments.queries.questions import asked_by, usual_names
from tournaments.roster_columns import PUBLIC_NAME, REAL_NAME, answer_role
from web.text import elide
from web.versions import VersionedForm

_BETWEEN_TEAMMATES = re.compile(r"[,;\t]| [&+/] ")


class WalkInForm(forms.Form):
    names = forms.CharField(
        label=_("Names"), max_length=50_000, help_text=_("One player a line."), widget=forms.Textarea({"rows": 3})
    )

    regulars = forms.MultipleChoiceField(
        label=_("Players of earlier events"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": _("%(value)s registered meanwhile.")},
    )

    def __init__(self, data: Any, event: Event, regulars: Mapping[str, Profile]) -> None:
        super().__init__(data)
        self.profiles = regulars
        cast(forms.ChoiceField, self.fields["regulars"]).choices = [(name, name) for name in regulars]
        self.offers_regulars = bool(regulars)
        self.fields["names"].required = not regulars
        self.in_teams = event.team_size > 1
        self.answer_fields = AnswerFields(self, () if self.in_teams else asked_by(event), by_staff=True)
        if self.in_teams:
            help_text = gettext("One team of %(size)s a line, its name optional: “Wolves: Ana, Bob”.")
            self.fields["names"].help_text = help_text % {"size": event.team_size}

    def clean(self) -> None:
        if not self.errors and not self.newcomers():
            self.add_error("names", self.fields["names"].error_messages["required"])
        elif not self.errors and self.answer_fields.answers() and len(self.newcomers()) > 1:
            self.add_error("names", gettext("Answers are for one player at a time."))

    def newcomers(self) -> list[NewEntry]:
        ticked = entries_for([self.profiles[name] for name in self.cleaned_data["regulars"]])
        entries = ticked + [self._entry(line) for line in self.cleaned_data["names"].splitlines() if line.strip()]
        if answers := self.answer_fields.answers():
            return [replace(each, people=[replace(each.people[0], answers=answers)]) for each in entries]
        return entries

    def _entry(self, line: str) -> NewEntry:
        team, _colon, names = line.rpartition(":") if self.in_teams else ("", "", line)
        parts = _BETWEEN_TEAMMATES.split(names) if self.in_teams else [names]
        people = [Person(*people_in(part.strip())[0]) for part in parts if part.strip()]
        return NewEntry(people, team, is_present=True)


class RegistrationForm(OwnAnswersForm):
    """Names, teammates and the organiser's questions. `user` is None for somebody who is not signed in."""

    def __init__(self, data: Any, event: Event, user: User | None) -> None:
        super().__init__(data)
        name, real_name = usual_names(user, event) if user else ("", "")
        self.fields["name"] = public_name_field(initial=name, required=user is None)
        if user is None:
            self.fields["name"].label = _("Your name")
            self.fields["name"].widget.attrs["autocomplete"] = "name"
        self.fields["real_name"] = real_name_field(initial=real_name)
        for position in range(2, event.team_size + 1):
            label = gettext("Player %(number)s") % {"number": position}
            self.fields[f"teammate_{position}"] = LineField(label=label, max_length=MAX_NAME_LENGTH)
        if event.team_size > 1:
            self.fields["team_name"] = LineField(label=_("Team name"), max_length=MAX_NAME_LENGTH, required=False)
        earlier = event.players.filter(user=user).first() if user else None
        self.answer_fields = AnswerFields(self, asked_by(event), earlier, by_staff=False)

    def details(self) -> dict[str, Any]:
        given = self.cleaned_data
        return {
            "name": given["name"],
            # The event's page registers in one click, under the usual names.
            "real_name": given["real_name"] if "real_name" in self.data else None,
            "teammates": [name for field, name in given.items() if field.startswith("teammate_")],
            "team_name": given.get("team_name", ""),
            "answers": self.answer_fields.answers(),
        }


class JoinCodeForm(forms.Form):
    code = forms.CharField(
        label=_("Join code"),
        max_length=30,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "autofocus": True}),
    )


class EntryForm(VersionedForm, forms.Form):
    name = LineField(label=_("Name"), max_length=MAX_NAME_LENGTH)
    club = LineField(label=_("Club"), max_length=MAX_NAME_LENGTH, required=False)
    awarded_byes = forms.IntegerField(label=_("Awarded byes"), min_value=0, max_value=MAX_ROUNDS)
    fixed_table = forms.IntegerField(label=_("Fixed table"), min_value=1, max_value=LAST_TABLE, required=False)

    def __init__(self, data: Any, entry: Entry) -> None:
        super().__init__(data, initial={name: getattr(entry, name) for name in self.base_fields})
        questions, self.answer_fields = list(entry.event.questions.all()), {}
        for player in entry.players.all():
            if entry.event.team_size > 1:
                label = gettext("Player %(number)s") % {"number": player.position + 1}
                self.fields[f"name_{player.position}"] = LineField(
                    label=label, max_length=MAX_NAME_LENGTH, initial=player.name
                )
            self.fields[f"real_name_{player.position}"] = real_name_field(initial=player.real_name)
            self.answer_fields[player.pk] = AnswerFields(self, questions, player, by_staff=True)
            if not (player.user and player.user.email):
                label = elide(gettext("Email of %(name)s") % {"name": player.name}, player.name)
                self.fields[f"email_{player.position}"] = forms.EmailField(
                    label=label, max_length=254, required=False, initial=player.email
                )


class RelinkForm(forms.Form):
    """An account by its email, the account of another player of the event, or none."""

    email = forms.EmailField(required=False)
    of_player = forms.IntegerField(required=False, min_value=1, max_value=2**62)

    def account(self, event: Event) -> User | None:
        if not self.is_valid():
            raise forms.ValidationError(gettext("No account has this email address."))
        if player := self.cleaned_data["of_player"]:
            found = User.objects.filter(players__event=event, players=player)
        elif email := self.cleaned_data["email"]:
            found = User.objects.filter(email=email.lower())
        else:
            return None
        if account := found.filter(is_active=True).first():
            return account
        raise forms.ValidationError(gettext("No account has this email address."))


ROSTER_ROLES: dict[str, StrOrPromise] = {
    "": _("Not used"),
    "name": _("Name"),
    "first": _("First name"),
    "last": _("Last name"),
    "nickname": _("Nickname"),
    PUBLIC_NAME: _("Public name"),
    REAL_NAME: _("Real name"),
    "email": _("Email"),
    "club": _("Club"),
    "team": _("Team"),
    "status": _("Status"),
    "paid": _("Paid"),
}


class PreviewedFileForm(forms.Form):
    """A file or a paste that is shown in a preview before anything is added."""

    file = forms.FileField(label=_("CSV or xlsx file"), required=False, allow_empty_file=True)
    text = forms.CharField(
        label=_("Or paste names or cells"), required=False, strip=False, widget=forms.Textarea({"rows": 6})
    )
    previewed = forms.CharField(required=False, widget=forms.HiddenInput)
    """The preview's own copy, since a browser does not send a file twice."""

    def source(self) -> bytes:
        if self.cleaned_data["previewed"]:
            try:
                return unpack(base64.urlsafe_b64decode(self.cleaned_data["previewed"]), MAX_BYTES)
            except (binascii.Error, ValueError):
                raise forms.ValidationError(gettext("Choose a file, or paste the names.")) from None
        if upload := self.cleaned_data["file"]:
            return unpack(upload.read(MAX_BYTES + 1), MAX_BYTES)
        if not self.cleaned_data["text"].strip():
            raise forms.ValidationError(gettext("Choose a file, or paste the names."))
        return bytes(self.cleaned_data["text"].encode(errors="replace"))

    @staticmethod
    def pack(source: bytes) -> str:
        packed = base64.urlsafe_b64encode(gzip.compress(source)).decode()
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE - 20_000
        if len(packed) > limit:
            raise too_large(limit * 3 // 4)
        return packed


class RosterForm(PreviewedFileForm):
    """A roster to read or, from its preview, the columns and rows that a person chose."""

    read_as = forms.CharField(required=False)
    """The columns' roles in that preview, separated by commas."""
    role = forms.MultipleChoiceField(required=False)
    shown = forms.IntegerField(required=False, min_value=0, max_value=MAX_PLAYERS)

    def __init__(self, data: Any, files: Any, event: Event) -> None:
        super().__init__(data, files)
        self.roles = ROSTER_ROLES | {answer_role(each): each.label for each in event.questions.all()}
        cast(forms.ChoiceField, self.fields["role"]).choices = self.roles

    def previewed_roles(self) -> list[str]:
        roles = self.cleaned_data["read_as"].split(",")
        return roles if any(roles) and set(roles) <= self.roles.keys() else []

    def confirms_preview(self) -> bool:
        """False when a column was changed, since nobody has seen who would then be added."""
        return bool(self.cleaned_data["previewed"]) and self.cleaned_data["role"] == self.previewed_roles()

    def unticked(self) -> set[int]:
        ticked = set(cast(QueryDict, self.data).getlist("keep"))
        return {index for index in range(self.cleaned_data["shown"] or 0) if str(index) not in ticked}
