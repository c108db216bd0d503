"""One's own account, from sign-up to deletion."""

from allauth.account.forms import AddEmailForm, ResetPasswordForm, SignupForm
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpResponse
from rest_framework import serializers

from accounts.actions import personal_data, profile, setup
from accounts.addresses import validate_stored_email
from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.proof import Proof, count_attempt, require_proof
from accounts.api.shapes import Input, ModelOutput, NewPassword
from accounts.models import User
from accounts.views.access import Audience
from accounts.views.personal_data import account_file

api = Endpoints("Account")


class AccountSerializer(ModelOutput):
    class Meta:
        model = User
        fields = ["name", "email", "language", "is_administrator"]


class Address(Input):
    email = serializers.EmailField(max_length=254)


class NewAccount(Address):
    name = serializers.CharField(max_length=100)
    password = NewPassword()


class FirstAccount(NewAccount):
    email = serializers.EmailField(max_length=254, validators=[validate_stored_email])
    token = serializers.CharField(max_length=100, help_text="The last part of the link that the site printed.")
    organisation = serializers.CharField(max_length=100)


class Profile(Input):
    name = serializers.CharField(max_length=100)
    language = serializers.ChoiceField(settings.LANGUAGES)


class PasswordChange(Proof):
    new_password = NewPassword()


class AddressChange(Proof, Address):
    pass


def _check(form: BaseForm) -> None:
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())


@api.post("setup/", Audience.PUBLIC, AccountSerializer, body=FirstAccount, creates=True)
def set_up_site(call: Call) -> User:
    """Create the first administrator and their organisation."""
    return setup.create_first_administrator(**call.data)


@api.post("accounts/", Audience.PUBLIC, AccountSerializer, body=NewAccount, creates=True)
@transaction.atomic
def sign_up(call: Call) -> User:
    count_attempt(call, "signup")
    _check(form := SignupForm(call.data | {"password1": call.data["password"]}))
    user: User = form.save(call.request._request)
    if settings.MAIL_SERVER:
        EmailAddress.objects.get(user=user).send_confirmation(call.request._request, signup=True)
    return user


@api.post("password-resets/", Audience.PUBLIC, body=Address)
def ask_for_password_reset(call: Call) -> None:
    """Mail a link. The answer does not tell whether the address has an account."""
    count_attempt(call, "reset_password", call.data["email"].lower())
    _check(form := ResetPasswordForm(call.data))
    form.save(call.request._request)


@api.get("me/", Audience.SIGNED_IN, AccountSerializer)
def get_my_account(call: Call) -> User:
    return call.actor


@api.patch("me/", Audience.SIGNED_IN, AccountSerializer, body=Profile)
def update_my_account(call: Call) -> User:
    profile.update_profile(call.actor, **call.data)
    return call.actor


@api.put("me/password/", Audience.ACCOUNT, body=PasswordChange, confidential=True)
def change_my_password(call: Call) -> None:
    """Browsers are signed out. Tokens work on until they are revoked."""
    profile.change_password(require_proof(call), call.data["new_password"])


@api.put("me/email/", Audience.ACCOUNT, body=AddressChange, confidential=True)
def change_my_email(call: Call) -> None:
    """The new address takes over once the link mailed to it is opened."""
    count_attempt(call, "manage_email")
    _check(form := AddEmailForm(require_proof(call), call.data))
    form.save(call.request._request)


@api.post("me/export/", Audience.SIGNED_IN, body=Proof, media_types=("application/json",), confidential=True)
def export_my_account(call: Call) -> HttpResponse:
    return account_file(personal_data.export_account(require_proof(call)))


@api.post("me/delete/", Audience.SIGNED_IN, body=Proof, confidential=True)
def delete_my_account(call: Call) -> None:
    """For good. Results stay, under a made-up name."""
    personal_data.delete_account(require_proof(call))
