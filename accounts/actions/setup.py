"""The first administrator."""

from django.db import transaction
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.actions.organisations import create_organisation
from accounts.errors import RefusedError
from accounts.links import absolute_url, digest, new_token
from accounts.models import SetupLink, User
from accounts.wording import one_line


@transaction.atomic
def issue_setup_link() -> str | None:
    """A new link, replacing any earlier one, for as long as the site has no administrator who can sign in."""
    SetupLink.objects.all().delete()
    if any(user.has_usable_password() for user in User.objects.filter(is_administrator=True, is_active=True)):
        return None
    token = new_token()
    SetupLink.objects.create(token_digest=digest(token))
    return absolute_url(reverse("accounts:setup", args=[token]))


@transaction.atomic
def create_first_administrator(token: str, *, name: str, email: str, password: str, organisation: str) -> User:
    used, _by_model = SetupLink.objects.filter(token_digest=digest(token)).delete()
    if not used:
        raise RefusedError(_("This link has already been used."), "link_used")
    if User.objects.filter(email__iexact=email.lower()).exists():
        raise RefusedError(_("An account already uses this email address."), "email_taken")
    user = User.objects.create_superuser(email, password, name=one_line(name), language=get_language() or "en")
    create_organisation(user, organisation)
    return user
