from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import validate_totp_code
from django.db.models import QuerySet
from rest_framework import serializers

from accounts.actions import second_factor
from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.proof import Proof, require_proof, wrong_code
from accounts.api.shapes import Output
from accounts.views.access import Audience

api = Endpoints("Account")
ROUTE = "me/second-factor/"


class Factor(Output):
    type = serializers.CharField()
    created_at = serializers.DateTimeField()
    last_used_at = serializers.DateTimeField(allow_null=True)


class NewFactor(Proof):
    secret = serializers.RegexField("^[A-Z2-7]{32}$", help_text="20 random bytes in base32, for TOTP (RFC 6238).")
    secret_code = serializers.CharField(max_length=20, help_text="The code that this secret gives now.")


class RecoveryCodeList(Output):
    recovery_codes = serializers.ListField(child=serializers.CharField())


@api.get(ROUTE, Audience.ACCOUNT, Factor, paged=True)
def list_my_second_factors(call: Call) -> QuerySet[Authenticator]:
    factors: QuerySet[Authenticator] = Authenticator.objects.filter(user=call.actor).order_by("pk")
    return factors


@api.put(ROUTE, Audience.ACCOUNT, RecoveryCodeList, body=NewFactor, confidential=True)
def set_second_factor(call: Call) -> dict[str, list[str]]:
    """It replaces any earlier one."""
    if not validate_totp_code(call.data["secret"], call.data["secret_code"]):
        raise wrong_code()
    return {"recovery_codes": second_factor.set_second_factor(require_proof(call), call.data["secret"])}


@api.post(f"{ROUTE}recovery-codes/", Audience.ACCOUNT, RecoveryCodeList, body=Proof, confidential=True)
def renew_recovery_codes(call: Call) -> dict[str, list[str]]:
    return {"recovery_codes": second_factor.renew_recovery_codes(require_proof(call))}


@api.post(f"{ROUTE}remove/", Audience.ACCOUNT, body=Proof, confidential=True)
def remove_second_factor(call: Call) -> None:
    second_factor.remove_second_factor(require_proof(call))
