from collections.abc import Iterable
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.actions.tokens import MOST_DAYS, USUAL_DAYS
from accounts.models import Organisation, Role, TokenScope, User
from accounts.models.user import validate_stored_email
from web.text import one_line
from web.time_zones import TimeZoneField
from web.versions import VersionedForm


class LineField(forms.CharField):
    """One line of text, such as a name."""

    def to_python(self, value: object) -> str:
        return one_line(super().to_python(value) or "")


class SignupNameForm(forms.Form):
    name = LineField(
        label=_("Name"),
        max_length=100,
        help_text=_("As it will appear on pairings."),
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    field_order = ["name"]

    def signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.language = get_language() or "en"
        user.save()


class SetupForm(SignupNameForm):
    email = forms.EmailField(label=_("Email"), validators=[validate_stored_email])
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    organisation = LineField(label=_("Your shop or club"), max_length=100)
    time_zone = TimeZoneField(from_browser=True, required=False)


class ProfileForm(forms.Form):
    name = LineField(
        label=_("Name"),
        max_length=100,
        help_text=_("A new name shows in the events that have not started. The others keep the old one."),
    )


class OrganisationForm(VersionedForm, forms.Form):
    name = LineField(label=_("Name"), max_length=100)
    time_zone = TimeZoneField(required=False, help_text=_("Proposed for each new event."))

    def __init__(self, data: Any, organisation: Organisation) -> None:
        known = {"name": organisation.name, "time_zone": organisation.time_zone}
        super().__init__(data, initial={name: value for name, value in known.items() if value})
        self.fields["time_zone"].widget.attrs["data-browser-zone"] = not organisation.time_zone


class InvitationForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), initial=Role.JUDGE)
    email = forms.EmailField(
        label=_("Email"), required=False, help_text=_("Leave it empty to hand over the link or its QR code yourself.")
    )

    def __init__(self, data: Any, *, roles: Iterable[Role]) -> None:
        super().__init__(data)
        cast(forms.ChoiceField, self.fields["role"]).choices = [(role.value, role.label) for role in roles]
        if not settings.MAIL_SERVER:
            self.fields["email"].help_text = _("This site sends no email: hand over the link or its QR code yourself.")


class NewAddressForm(forms.Form):
    email = forms.EmailField(label=_("Email"), validators=[validate_stored_email])


class TokenForm(forms.Form):
    name = LineField(label=_("Name"), max_length=100, help_text=_("The program that will use it."))
    scopes = forms.MultipleChoiceField(label=_("What it may do"), widget=forms.CheckboxSelectMultiple)
    is_read_only = forms.BooleanField(label=_("Read only"), required=False)
    days = forms.IntegerField(
        label=_("Days until it expires"),
        min_value=1,
        max_value=MOST_DAYS,
        required=False,
        help_text=_("Leave it empty for a token that never expires."),
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data, initial={"days": USUAL_DAYS})
        offered = [scope for scope in TokenScope if user.is_administrator or scope != TokenScope.ADMINISTER]
        cast(forms.ChoiceField, self.fields["scopes"]).choices = [
            (scope.value, f"{scope.label} ({scope.value})") for scope in offered
        ]
