"""One's own account, from sign-up to deletion, with its second factor and its tokens."""

from allauth.account.forms import AddEmailForm, ResetPasswordForm, SignupForm
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import validate_totp_code
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.actions import people, personal_data, tokens
from accounts.api.requests import ApiRequest, Proof, account_proved, count_attempt, require_proof, wrong_code
from accounts.models import ApiToken, TokenScope, User
from accounts.models.user import validate_stored_email
from accounts.queries import may_create_organisation
from accounts.views.people import account_file
from web.api.endpoints import Endpoints
from web.api.fields import Input, IntegerField, ModelOutput, NewPasswordField, Output, PasswordField, TextField
from web.errors import ActionRefusedError
from web.pages import Audience
from web.time_zones import validate_time_zone

api = Endpoints("Account", ApiRequest)
token_api = Endpoints("Tokens", ApiRequest)
SECOND_FACTOR = "me/second-factor/"


class AccountSerializer(ModelOutput):
    may_create_organisations = serializers.SerializerMethodField()

    class Meta:
        model = User
        fields = ["name", "email", "language", "is_administrator", "may_create_organisations"]

    def get_may_create_organisations(self, user: User) -> bool:
        return may_create_organisation(user)


class Address(Input):
    email = serializers.EmailField(max_length=254)


class NewAccount(Address):
    name = serializers.CharField(max_length=100)
    password = NewPasswordField()


class FirstAccount(NewAccount):
    email = serializers.EmailField(max_length=254, validators=[validate_stored_email])
    token = serializers.CharField(max_length=100, help_text="The last part of the link that the site printed.")
    organisation = serializers.CharField(max_length=100)
    time_zone = TextField(64, validators=[validate_time_zone])


class Profile(Input):
    name = serializers.CharField(max_length=100)
    language = serializers.ChoiceField(settings.LANGUAGES)


class PasswordChange(Proof):
    new_password = NewPasswordField()


class AddressChange(Proof, Address):
    pass


def _check(form: BaseForm) -> None:
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())


@api.post("setup/", Audience.PUBLIC, AccountSerializer, body=FirstAccount, creates=True)
def set_up_site(request: ApiRequest) -> User:
    """Create the first administrator and their organisation."""
    return people.create_first_administrator(**request.data)


@api.post("accounts/", Audience.PUBLIC, AccountSerializer, body=NewAccount, creates=True)
@transaction.atomic
def sign_up(request: ApiRequest) -> User:
    count_attempt(request, "signup")
    _check(form := SignupForm(request.data | {"password1": request.data["password"]}))
    user: User = form.save(request.http._request)
    if settings.MAIL_SERVER:
        EmailAddress.objects.get(user=user).send_confirmation(request.http._request, signup=True)
    return user


@api.post("password-resets/", Audience.PUBLIC, body=Address)
def ask_for_password_reset(request: ApiRequest) -> None:
    """Mail a link. The answer does not tell whether the address has an account."""
    if not settings.MAIL_SERVER:
        why = _("This site sends no email. Its administrator can give you a link to choose a new password.")
        raise ActionRefusedError(why, "no_mail_server")
    count_attempt(request, "reset_password", request.data["email"].lower())
    _check(form := ResetPasswordForm(request.data))
    form.save(request.http._request)


@api.get("me/", Audience.SIGNED_IN, AccountSerializer)
def get_my_account(request: ApiRequest) -> User:
    return request.actor


@api.patch("me/", Audience.SIGNED_IN, AccountSerializer, body=Profile)
def update_my_account(request: ApiRequest) -> User:
    people.update_profile(request.actor, **request.data)
    return request.actor


@api.put("me/password/", Audience.ACCOUNT, body=PasswordChange, confidential=True)
def change_my_password(request: ApiRequest) -> None:
    """Browsers are signed out, and every token is revoked, this one too."""
    people.change_password(require_proof(request), request.data["new_password"])


@api.put("me/email/", Audience.ACCOUNT, body=AddressChange, confidential=True)
def change_my_email(request: ApiRequest) -> None:
    """The new address takes over once the link mailed to it is opened, or at once on a site without a mail server."""
    count_attempt(request, "manage_email")
    _check(form := AddEmailForm(require_proof(request), request.data))
    if settings.MAIL_SERVER:
        people.propose_email(request.actor, form.cleaned_data["email"]).send_confirmation(request.http._request)
    else:
        people.change_email(request.actor, form.cleaned_data["email"])


@api.post("me/export/", Audience.SIGNED_IN, body=Proof, media_types=("application/json",), confidential=True)
def export_my_account(request: ApiRequest) -> HttpResponse:
    return account_file(personal_data.export_account(require_proof(request)))


@api.post("me/delete/", Audience.SIGNED_IN, body=Proof, confidential=True)
def delete_my_account(request: ApiRequest) -> None:
    """This cannot be undone. Results stay, under a made-up name."""
    personal_data.delete_account(require_proof(request))


class Factor(Output):
    type = serializers.CharField()
    created_at = serializers.DateTimeField()
    last_used_at = serializers.DateTimeField(allow_null=True)


class NewFactor(Proof):
    secret = serializers.RegexField("^[A-Z2-7]{32}$", help_text="20 random bytes in base32, for TOTP (RFC 6238).")
    secret_code = serializers.CharField(max_length=20, help_text="The code that this secret gives now.")


class RecoveryCodeList(Output):
    recovery_codes = serializers.ListField(child=serializers.CharField())


@api.get(SECOND_FACTOR, Audience.ACCOUNT, Factor, paged=True)
def list_my_second_factors(request: ApiRequest) -> QuerySet[Authenticator]:
    factors: QuerySet[Authenticator] = Authenticator.objects.filter(user=request.actor).order_by("pk")
    return factors


@api.put(SECOND_FACTOR, Audience.ACCOUNT, RecoveryCodeList, body=NewFactor, confidential=True)
def set_second_factor(request: ApiRequest) -> dict[str, list[str]]:
    """It replaces any earlier one."""
    if not validate_totp_code(request.data["secret"], request.data["secret_code"]):
        raise wrong_code()
    return {"recovery_codes": people.set_second_factor(require_proof(request), request.data["secret"])}


@api.post(f"{SECOND_FACTOR}recovery-codes/", Audience.ACCOUNT, RecoveryCodeList, body=Proof, confidential=True)
def renew_recovery_codes(request: ApiRequest) -> dict[str, list[str]]:
    return {"recovery_codes": people.renew_recovery_codes(require_proof(request))}


@api.post(f"{SECOND_FACTOR}remove/", Audience.ACCOUNT, body=Proof, confidential=True)
def remove_second_factor(request: ApiRequest) -> None:
    people.remove_second_factor(require_proof(request))


class TokenSerializer(ModelOutput):
    scopes = serializers.ListField(child=serializers.ChoiceField(TokenScope.values))

    class Meta:
        model = ApiToken
        fields = ["id", "name", "ending", "scopes", "is_read_only", "created_at", "expires_at", "used_at"]


class TokenRequest(Proof):
    email = serializers.EmailField(max_length=254)
    password = PasswordField()
    name = serializers.CharField(max_length=100, help_text="The program that will use it.")
    scopes = serializers.ListField(child=serializers.ChoiceField(TokenScope.values), min_length=1, max_length=20)
    is_read_only = serializers.BooleanField(default=False)
    days = IntegerField(
        1, tokens.MOST_DAYS, default=tokens.USUAL_DAYS, allow_null=True, help_text="Null never expires."
    )


class NewToken(Output):
    token = serializers.CharField(help_text="It cannot be shown again.")


@token_api.post("tokens/", Audience.PUBLIC, NewToken, body=TokenRequest, creates=True)
def create_token(request: ApiRequest) -> dict[str, str]:
    """It takes the password: a token cannot make another."""
    count_attempt(request, "login")
    user = account_proved(request, request.data["email"])
    wanted = {name: request.data[name] for name in ("name", "scopes", "is_read_only", "days")}
    return {"token": tokens.create_token(user, **wanted)}


@token_api.get("me/tokens/", Audience.ACCOUNT, TokenSerializer, paged=True)
def list_my_tokens(request: ApiRequest) -> QuerySet[ApiToken]:
    return request.actor.api_tokens.all()


@token_api.delete("me/tokens/<int:token_id>/", Audience.ACCOUNT)
def revoke_token(request: ApiRequest, token_id: int) -> None:
    tokens.revoke_token(request.actor, get_object_or_404(list_my_tokens(request), pk=token_id))


@token_api.get("me/token/", Audience.SIGNED_IN, TokenSerializer, scopes=())
def get_this_token(request: ApiRequest) -> ApiToken:
    return request.own_token


@token_api.delete("me/token/", Audience.SIGNED_IN, scopes=())
def revoke_this_token(request: ApiRequest) -> None:
    tokens.revoke_token(request.actor, request.own_token)
