from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import MaxLengthValidator, validate_email
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

LONGEST_EMAIL = 254


def validate_stored_email(email: str) -> None:
    """Validate an address in lower case, as it is stored: lowering "İ" makes it longer, and invalid."""
    MaxLengthValidator(LONGEST_EMAIL)(email.lower())
    validate_email(email.lower())


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str | None, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower() if email else None, **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_administrator=True, **fields)


class User(AbstractBaseUser):
    """A person. A guest has no email or password: a private link or a join code signed them in."""

    email = models.EmailField(_("Email"), unique=True, null=True, blank=True)
    name = models.CharField(_("Name"), max_length=100)
    language = models.CharField(_("Language"), max_length=5, choices=settings.LANGUAGES, default="en")
    is_active = models.BooleanField(default=True)
    is_administrator = models.BooleanField(default=False)
    may_create_organisations = models.BooleanField(default=False)
    deletion_alias = models.CharField(max_length=100, blank=True, default="")
    """Set while the account is being deleted: the name under which its results stay."""
    joined_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    ceiling: frozenset[str] | None = None
    """While an API token acts for this user: the only permissions that their roles may give."""

    USERNAME_FIELD = "email"
    REQUIRED_FIELDS: ClassVar[list[str]] = ["name"]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        """A new password revokes the account's API tokens, since whoever knew the old one may have made some."""
        # Django sets `_password` for a new password, and not when it only strengthens the hash of the same one.
        revokes_tokens = getattr(self, "_password", None) is not None and not self._state.adding
        with transaction.atomic(savepoint=False):
            super().save(**options)
            if revokes_tokens:
                self.api_tokens.all().delete()

    @property
    def is_guest(self) -> bool:
        return not self.email

    @property
    def is_on_a_staff(self) -> bool:
        return self.membership_set.exists()


class SetupLink(models.Model):
    """The one-time link that creates the first administrator."""

    token_digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "set-up link"
