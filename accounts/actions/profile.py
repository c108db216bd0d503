from django.contrib.auth.password_validation import validate_password
from django.utils.translation import get_language

from accounts.models import User
from accounts.wording import one_line


def create_guest(name: str) -> User:
    """An account without email or password, for a player who came by private link or join code."""
    return User.objects.create_user(None, name=one_line(name), language=get_language() or "en")


def update_profile(actor: User, *, name: str | None = None, language: str | None = None) -> None:
    actor.name = one_line(name or "") or actor.name
    actor.language = language or actor.language
    actor.save(update_fields=["name", "language"])


def change_password(actor: User, password: str) -> None:
    """This signs every browser out."""
    validate_password(password, actor)
    actor.set_password(password)
    actor.save(update_fields=["password"])
