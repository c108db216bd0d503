"""allauth's hooks for second factors: stored encrypted, and refused in Ronde's words."""

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.totp.internal.auth import generate_totp_secret
from django.utils.translation import gettext_lazy as _

from web import encryption


class MfaAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "add_email_blocked": _("Turn the second factor off while you change your address."),
        "cannot_generate_recovery_codes": _("This account has no second factor."),
        "incorrect_code": _("This code is wrong, or has been used."),
        "unverified_email": _("First confirm your address, with the link that Ronde sent you."),
    }

    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        """A seed that another key encrypted becomes a random one, which no code matches."""
        text = encryption.decrypt(encrypted_text)
        return str(generate_totp_secret()) if encryption.is_encrypted(text) else text
